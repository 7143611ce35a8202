// The marks for which ECharts has no series on value axes, as the elements of a custom series.
import { cellShapes } from './cells.js';
import { toPixel } from './layout.js';
import { clamp, shorten, textStyle, textWidth } from './util.js';

/** @type {(paths: Point[][], closed: boolean, style: Options) => Options} */
export const pathShape = (paths, closed, style) => {
  const outlines = paths.filter(path => path.length > 0).map(path => {
    const points = path.map(([x, y]) => `${x.toFixed(2)} ${y.toFixed(2)}`);
    return `M${points.join('L')}${closed ? 'Z' : ''}`;
  });
  return {
    type: 'path',
    shape: { pathData: outlines.join('') || 'M0 0' },
    style: { fill: 'none', lineJoin: 'round', ...style },
  };
};

/**
 * Returns text that is centred on a point.
 * @type {(text: string, at: Point, look: Options) => Options}
 */
export const textShape = (text, [x, y], { color, ...look }) => (
  { type: 'text', x, y, style: { text, fill: color, align: 'center', verticalAlign: 'middle', ...look } }
);

/** @type {(style: Style, dark: number) => Options} */
export const paintOf = (style, dark) => ({
  fill: style.fill[dark],
  stroke: style.width ? style.stroke[dark] : 'none',
  lineWidth: style.width,
  lineDash: style.dash,
});

/** @type {(corners: Point[]) => Point[]} */
export const rectangle = ([[x0, y0], [x1, y1]]) => [[x0, y0], [x1, y0], [x1, y1], [x0, y1]];

/** @type {(ends: Point[], paint: Options) => Options[]} */
const arrowShapes = ([from, to], paint) => {
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  /** @type {(back: number, aside: number) => Point} */
  const nearTip = (back, aside) => [
    to[0] - back * Math.cos(angle) - aside * Math.sin(angle),
    to[1] - back * Math.sin(angle) + aside * Math.cos(angle),
  ];
  return [
    pathShape([[from, nearTip(8, 0)]], false, { ...paint, fill: 'none' }),
    pathShape([[to, nearTip(10, 4), nearTip(10, -4)]], true, { fill: paint.stroke }),
  ];
};

/** @type {(d: Drawing, plot: Box, layer: Layer, at: Point) => Options[]} */
const labelShapes = (d, plot, layer, [x, y]) => {
  if (!inBox(plot, [x, y])) return [];
  const { font, theme } = d.extras;
  const text = shorten(layer.text ?? '', plot.width - 6, font);
  const half = textWidth(text, font) / 2 + 3;
  const halfHeight = text.split('\n').length * font.size / 2;
  const at = [
    clamp(x, plot.x + half, plot.x + plot.width - half),
    Math.max(y - halfHeight - 5, plot.y + halfHeight + 1),
  ];
  const look = { ...textStyle(d, 'ink'), color: layer.style.fill[d.dark], stroke: theme.paper[d.dark], lineWidth: 3 };
  return [textShape(text, at, look)];
};

/** @type {(box: Box, at: Point) => boolean} */
export const inBox = (box, [x, y]) => (
  x >= box.x - 0.5 && x <= box.x + box.width + 0.5 && y >= box.y - 0.5 && y <= box.y + box.height + 0.5
);

/** @type {(d: Drawing, layout: Layout, layer: Layer, yAxis: number) => Options[]} */
export const layerShapes = (d, layout, layer, yAxis) => {
  const paths = layer.paths.map(path => path.map(point => toPixel(layout, point, yAxis)));
  const paint = paintOf(layer.style, d.dark);
  switch (layer.kind) {
    case 'area':
      return [pathShape(paths, true, paint)];
    case 'bars':
      return [pathShape(paths.map(rectangle), true, paint)];
    case 'errorBars': {
      const caps = paths.flat().map(([x, y]) => [[x - 4, y], [x + 4, y]]);
      return [pathShape([...paths, ...caps], false, { ...paint, fill: 'none' })];
    }
    case 'arrow':
      return paths.flatMap(path => arrowShapes(path, paint));
    case 'label':
      return paths.flat().flatMap(at => labelShapes(d, layout.plot, layer, at));
    default:
      return layer.cells ? cellShapes(d, layout, layer.cells) : [];
  }
};

/**
 * Returns the options that make a custom series draw the shapes, in order.
 * @type {(shapes: () => Options[]) => Options}
 */
export const customSeries = shapes => ({
  type: 'custom',
  data: [[0, 0]],
  silent: true,
  renderItem: () => ({ type: 'group', children: shapes().map((shape, z2) => ({ ...shape, z2 })) }),
});
