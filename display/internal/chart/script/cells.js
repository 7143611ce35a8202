// A heat map as one image. ECharts' own series needs category axes, and makes a shape of each cell,
// which is slow and leaves seams.
import { scaleAxis } from './colorbar.js';
import { shareAt, toPixel } from './layout.js';
import { inBox, textShape } from './shapes.js';
import { formatNumber, shareOf, valueAt } from './ticks.js';
import { clamp, largest, textStyle, textWidth } from './util.js';

/** @type {(width: number, height: number) => CanvasRenderingContext2D} */
const newPen = (width, height) => {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
};

/**
 * Returns an image with a pixel for each cell. Cells outside the chosen range are faint.
 * @type {(d: Drawing, cells: Cells) => ImageData}
 */
const cellPixels = (d, cells) => {
  const axis = scaleAxis(d);
  const stops = d.extras.scale?.ramp ?? [];
  const ramp = stops.map(colors => [1, 3, 5].map(i => parseInt(colors[d.dark].slice(i, i + 2), 16)));
  const [lo, hi] = d.state.range;
  const image = new ImageData(cells.cols, cells.rows);
  cells.values.forEach((value, n) => {
    if (value === null) return;
    const share = clamp(shareOf(axis, value), 0, 1);
    const along = share * (ramp.length - 1);
    const stop = Math.min(Math.floor(along), ramp.length - 2);
    for (let c = 0; c < 3; c++) {
      image.data[4 * n + c] = ramp[stop][c] + (along - stop) * (ramp[stop + 1][c] - ramp[stop][c]);
    }
    image.data[4 * n + 3] = share >= lo && share <= hi ? 255 : 38;
  });
  return image;
};

/**
 * Returns the rectangle of all the cells, which reaches past the plot when it is zoomed.
 * @type {(layout: Layout) => Box}
 */
const cellBox = layout => {
  const [x, y] = layout.whole;
  const [x0, y0] = toPixel(layout, [x.min, y.min]);
  const [x1, y1] = toPixel(layout, [x.max, y.max]);
  return { x: Math.min(x0, x1), y: Math.min(y0, y1), width: Math.abs(x1 - x0), height: Math.abs(y1 - y0) };
};

/** @type {(d: Drawing, layout: Layout, cells: Cells, pixels: ImageData) => Options[]} */
const cellLabels = (d, layout, { rows, cols, values, labels }, pixels) => {
  const { font } = d.extras;
  const box = cellBox(layout);
  const width = box.width / cols;
  const height = box.height / rows;
  // A matrix whose numbers do not fit comes without labels. A zoom may make room for them.
  const isZoomed = d.state.windows.some(Boolean);
  if (height < 11 || !labels && !isZoomed) return [];
  const visible = cellCentres(layout, { rows, cols, values }).flat().flatMap((at, n) => {
    if (!inBox(layout.plot, at)) return [];
    const value = values[n];
    return { at, n, label: labels?.[n] ?? (value === null ? '' : formatNumber(value, Math.abs(value) / 100)) };
  });
  const widest = largest(visible.map(({ label }) => textWidth(label, font)));
  const scale = Math.min(1, (width - 4) / widest, (height - 2) / font.size);
  if (scale * font.size < Math.min(9, font.size)) return [];

  return visible.map(({ at, n, label }) => {
    // This is scene.Color's Contrast.
    const [red, green, blue, alpha] = [...pixels.data.subarray(4 * n, 4 * n + 4)].map(v => (v / 255) ** 2.2);
    const look = textStyle(d, 'ink', scale);
    if (alpha === 1) look.color = 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.19 ? '#111' : '#fff';
    return textShape(label, at, look);
  });
};

/** @type {(d: Drawing, layout: Layout, cells: Cells) => Options[]} */
export const cellShapes = (d, layout, cells) => {
  const pixels = cellPixels(d, cells);
  const small = newPen(cells.cols, cells.rows);
  small.putImageData(pixels, 0, 0);

  // ECharts would blur the cells in enlarging them, so they are enlarged here.
  const { plot } = layout;
  const box = cellBox(layout);
  const density = Math.max(2, devicePixelRatio);
  const large = newPen(Math.ceil(plot.width * density), Math.ceil(plot.height * density));
  large.imageSmoothingEnabled = false;
  large.scale(density, density);
  large.drawImage(small.canvas, box.x - plot.x, box.y - plot.y, box.width, box.height);
  return [{ type: 'image', style: { image: large.canvas, ...plot } }, ...cellLabels(d, layout, cells, pixels)];
};

/**
 * Returns the names and the value of the cell at a pixel.
 * @type {(layout: Layout, cells: Cells, at: Point) => string}
 */
export const cellTip = (layout, cells, at) => {
  const [across, down] = [0, 1].map(i => {
    const share = shareOf(layout.whole[i], valueAt(layout.axes[i], shareAt(layout, at, i)));
    const runsBackwards = !!layout.whole[i].down === (i === 0);
    return runsBackwards ? 1 - share : share;
  });
  const row = clamp(Math.floor(down * cells.rows), 0, cells.rows - 1);
  const col = clamp(Math.floor(across * cells.cols), 0, cells.cols - 1);
  const n = row * cells.cols + col;
  const value = cells.values[n];
  const text = value === null ? cells.labels?.[n] || 'no value' : formatNumber(value, Math.abs(value) * 1e-14);
  return [cells.rowNames?.[row], cells.colNames?.[col], text].filter(Boolean).join('\n');
};

/**
 * Returns the pixel in the middle of each cell, row by row.
 * @type {(layout: Layout, cells: Cells) => Point[][]}
 */
export const cellCentres = (layout, { rows, cols }) => {
  const box = cellBox(layout);
  return Array.from({ length: rows }, (_, row) => Array.from({ length: cols }, (_, col) => (
    [box.x + (col + 0.5) * box.width / cols, box.y + (row + 0.5) * box.height / rows]
  )));
};
