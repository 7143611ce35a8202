// Finds what to say about the place that is pointed at.
import { cellCentres, cellTip } from './cells.js';
import { projector } from './cube.js';
import { shareAt, toPixel } from './layout.js';
import { inBox, rectangle } from './shapes.js';
import { formatNumber, shareOf, valueAt } from './ticks.js';
import { clamp } from './util.js';

/** @typedef {{ distance: number, text: string }} Hit */

/**
 * Writes the coordinates of a pixel, about as exactly as a pixel gives them.
 * @type {(layout: Layout, at: Point, yAxis?: number) => string}
 */
const coordinates = (layout, at, yAxis = 1) => [0, yAxis].map(i => {
  const axis = layout.axes[i];
  const share = shareAt(layout, at, i);
  const value = valueAt(axis, share);
  const step = Math.abs(valueAt(axis, share + 0.002) - value);
  if (i === 2) return `${formatNumber(100 * value, 100 * step)}%`;
  const tick = axis.ticks?.find(t => Math.abs(shareOf(axis, t.value) - share) < 0.01);
  return `${axis.label || 'xy'[i]}: ${tick?.label ?? formatNumber(value, step)}`;
}).join('\n');

/**
 * Returns the point of a path that is nearest to a pixel. Where the path has a gap, its points are NaN.
 * @type {(path: Point[], at: Point) => { distance: number, point: Point }}
 */
const nearestOnPath = (path, [x, y]) => {
  let best = { distance: Infinity, point: [x, y] };
  for (let i = 1; i < path.length; i++) {
    const [x0, y0] = path[i - 1];
    const dx = path[i][0] - x0;
    const dy = path[i][1] - y0;
    const along = clamp(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1), 0, 1);
    const point = [x0 + along * dx, y0 + along * dy];
    const distance = Math.hypot(point[0] - x, point[1] - y);
    if (distance < best.distance) best = { distance, point };
  }
  return best;
};

/**
 * Reports whether the polygons cover a pixel, by the non-zero rule.
 * @type {(polygons: Point[][], at: Point) => boolean}
 */
const covers = (polygons, [x, y]) => {
  let winding = 0;
  for (const polygon of polygons) {
    polygon.forEach(([x0, y0], i) => {
      const [x1, y1] = polygon[(i + 1) % polygon.length];
      const crosses = y0 <= y !== y1 <= y && x < x0 + (y - y0) * (x1 - x0) / (y1 - y0);
      if (crosses) winding += Math.sign(y1 - y0);
    });
  }
  return winding !== 0;
};

/** How near, in pixels, the pointer must be to a marker or a line. Fills count as being this far away. */
const pointingReach = 10;

/**
 * Returns a series in pixels.
 * @type {(d: Drawing, layout: Layout, series: Options) =>
 *   { kind: string, layer: Layer, yAxis: number, points: Point[], paths: Point[][] }}
 */
const marksOf = (d, layout, series) => {
  const layer = d.extras.layers[series.id];
  const yAxis = Math.min(1 + (series.yAxisIndex ?? 0), layout.axes.length - 1);
  /** @type {(point: Point) => Point} */
  const place = d.extras.cube ? projector(d, layout.plot) : point => toPixel(layout, point, yAxis);
  /** @type {Point[]} */
  const points = (series.data ?? []).map((/** @type {Options} */ item) => place(item?.value ?? item ?? []));
  const paths = layer?.paths.map(path => path.map(place)) ?? [];
  const kind = layer?.kind ?? (series.type === 'line' ? 'line' : 'points');
  return { kind, layer, yAxis, points, paths };
};

/** @type {(d: Drawing, layout: Layout, series: Options, at: Point) => Hit | undefined} */
const probeSeries = (d, layout, series, at) => {
  const { kind, layer, yAxis, points, paths } = marksOf(d, layout, series);
  /** @type {(point: Point) => string} */
  const valueText = point => [series.name, coordinates(layout, point, yAxis)].filter(Boolean).join('\n');

  switch (kind) {
    case 'points': {
      if (layer ? !layer.tips : d.extras.cube) return undefined;
      const distances = points.map(([x, y]) => Math.hypot(x - at[0], y - at[1]));
      const i = distances.reduce((best, distance, n) => distance <= distances[best] ? n : best, 0);
      if (!(distances[i] < Math.max(pointingReach, (layer?.style.size ?? 0) / 2))) return undefined;
      // A marker comes before the line that it lies on.
      return { distance: distances[i] - 2 * pointingReach, text: layer?.tips?.[i] || valueText(points[i]) };
    }
    case 'line': {
      const { distance, point } = nearestOnPath(points, at);
      return distance < pointingReach ? { distance, text: valueText(point) } : undefined;
    }
    case 'bars': {
      const text = layer.tips?.[paths.findIndex(path => covers([rectangle(path)], at))];
      return text ? { distance: pointingReach, text } : undefined;
    }
    case 'area': {
      const text = layer.tips?.[0];
      if (!text || !covers(paths, at)) return undefined;
      return { distance: pointingReach, text: `${text}\n${coordinates(layout, at)}` };
    }
    default:
      return layer.cells && { distance: pointingReach, text: cellTip(layout, layer.cells, at) };
  }
};

/**
 * Returns the value of a line straight above or below a pixel. It comes after any mark at the pixel itself.
 * @type {(d: Drawing, layout: Layout, series: Options, at: Point) => Hit | undefined}
 */
const probeUpright = (d, layout, series, [x, y]) => {
  const { kind, yAxis, points } = marksOf(d, layout, series);
  const end = points.findIndex((point, i) => i > 0 && (points[i - 1][0] - x) * (point[0] - x) <= 0);
  if (kind !== 'line' || end < 0) return undefined;
  const [[x0, y0], [x1, y1]] = points.slice(end - 1);
  const height = y0 + (y1 - y0) * ((x - x0) / (x1 - x0) || 0);
  const text = [series.name, coordinates(layout, [x, height], yAxis)].filter(Boolean).join('\n');
  return { distance: 2 * pointingReach + Math.abs(height - y), text };
};

/**
 * Returns the text for a pixel: that of the nearest and topmost mark, or else the pointer's own place.
 * @type {(d: Drawing, layout: Layout, at: Point) => string}
 */
export const probe = (d, layout, at) => {
  /** @type {Hit} */
  let best = { distance: Infinity, text: d.extras.cube ? '' : `pointer\n${coordinates(layout, at)}` };
  for (const series of d.option.series ?? []) {
    if (d.state.hidden.has(series.name)) continue;
    const hit = probeSeries(d, layout, series, at) ?? probeUpright(d, layout, series, at);
    if (hit && hit.distance <= best.distance) best = hit;
  }
  return best.text;
};

/**
 * Returns the pixels at which the keys read values: a list, from left to right, for each series or row of cells.
 * @type {(d: Drawing, layout: Layout) => Point[][]}
 */
export const stops = (d, layout) => {
  /** @type {(series: Options) => Point[][]} */
  const listsOf = series => {
    const { kind, layer, points, paths } = marksOf(d, layout, series);
    if (kind === 'line' || kind === 'points' && (!layer || layer.tips)) return [points];
    if (kind === 'bars') return [paths.map(([from, to]) => [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2])];
    return layer.cells ? cellCentres(layout, layer.cells) : [];
  };
  /** @type {Options[]} */
  const series = d.option.series ?? [];
  return series.filter(s => !d.state.hidden.has(s.name))
    .flatMap(listsOf)
    .map(list => list.filter(at => inBox(layout.plot, at)).sort((a, b) => a[0] - b[0]))
    .filter(list => list.length > 0);
};
