// The three-dimensional view: its projection, its walls and its labels.
import { nameScale } from './layout.js';
import { customSeries, paintOf, pathShape, textShape } from './shapes.js';
import { clamp, largest, shorten, textStyle, textWidth } from './util.js';

/** @type {(d: Drawing) => number[]} */
export const angleOf = ({ state, extras }) => state.angle ?? [extras.cube?.yaw ?? 0, extras.cube?.pitch ?? 0];

/**
 * Returns scene.Cube's Project, scaled to the plot: it gives a pixel, and the distance towards the viewer.
 * @type {(d: Drawing, plot: Box) => (point: Point) => Point}
 */
export const projector = (d, plot) => {
  const [yaw, pitch] = angleOf(d);
  const { size } = d.extras.font;
  // The scale suits every yaw, so that the box does not swell and shrink as it spins.
  const halfHeight = Math.abs(Math.cos(pitch)) + Math.SQRT2 * Math.abs(Math.sin(pitch));
  const fitting = Math.min((plot.width - 8 * size) / 2 / Math.SQRT2, (plot.height - 4 * size) / 2 / halfHeight);
  const scale = Math.max(10, fitting);
  return ([x, y, z]) => {
    const right = x * Math.cos(yaw) - y * Math.sin(yaw);
    const away = x * Math.sin(yaw) + y * Math.cos(yaw);
    return [
      plot.x + plot.width / 2 + size + scale * right,
      plot.y + plot.height / 2 - 1.7 * size - scale * (z * Math.cos(pitch) + away * Math.sin(pitch)),
      z * Math.sin(pitch) - away * Math.cos(pitch),
    ];
  };
};

/**
 * Returns the point with the given coordinate on one axis, and a and b on the next two.
 * @type {(axis: number, value: number, a: number, b: number) => Point}
 */
const cubePoint = (axis, value, a, b) => [0, 1, 2].map(i => [value, a, b][(i - axis + 3) % 3]);

const squareCorners = [[-1, -1], [1, -1], [1, 1], [-1, 1]];

/**
 * Returns the three walls that are behind the points, ruled at the ticks.
 * @type {(d: Drawing, project: (point: Point) => Point) => Options[]}
 */
const wallShapes = (d, project) => {
  const { axes, theme } = d.extras;
  const walls = [];
  const rules = [];
  for (const axis of [0, 1, 2]) {
    const far = project(cubePoint(axis, 1, 0, 0))[2] > 0 ? -1 : 1;
    /** @type {(a: number, b: number) => Point} */
    const onWall = (a, b) => project(cubePoint(axis, far, a, b));
    walls.push(squareCorners.map(([a, b]) => onWall(a, b)));
    for (const { value } of axes[(axis + 1) % 3].ticks ?? []) rules.push([onWall(value, -1), onWall(value, 1)]);
    for (const { value } of axes[(axis + 2) % 3].ticks ?? []) rules.push([onWall(-1, value), onWall(1, value)]);
  }
  return [
    pathShape(rules, false, { stroke: theme.rule[d.dark], lineWidth: 1 }),
    pathShape(walls, true, { stroke: theme.frame[d.dark], lineWidth: 1 }),
  ];
};

/**
 * Chooses the edge on which to label an axis: the one on the outline that is lowest, or for z furthest left.
 * It returns the pixel at each value along that edge, and the direction that leads away from the box.
 * @type {(axis: number, project: (point: Point) => Point) => { at: (value: number) => Point, out: Point }}
 */
const labelledEdge = (axis, project) => {
  const from = project([0, 0, 0]);
  const to = project(cubePoint(axis, 1, 0, 0));
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
  let out = length < 1e-6 ? [0, 1] : [(from[1] - to[1]) / length, (to[0] - from[0]) / length];
  if (axis === 2) out = [-1, 0];
  else if (out[1] + 1e-6 * out[0] < 0) out = [-out[0], -out[1]];
  /** @type {(corner: Point) => number} */
  const reach = ([a, b]) => {
    const [x, y, nearness] = project(cubePoint(axis, 0, a, b));
    return x * out[0] + y * out[1] + 1e-3 * nearness;
  };
  const [a, b] = squareCorners.reduce((best, corner) => reach(corner) > reach(best) ? corner : best);
  return { at: value => project(cubePoint(axis, value, a, b)), out };
};

/**
 * Returns the names of the axes, and as many ticks' labels as fit without touching.
 * @type {(d: Drawing, plot: Box, project: (point: Point) => Point) => Options[]}
 */
const cubeLabels = (d, plot, project) => {
  const { axes, font } = d.extras;
  /** @type {{ x: number, y: number, width: number, height: number, shape: Options }[]} */
  const placed = [];
  /**
   * Puts text a gap away from a point, if it is free there, and reports whether it did.
   * @type {(text: string, from: Point, out: Point, gap: number, isName: boolean) => boolean}
   */
  const place = (text, from, out, gap, isName) => {
    const scale = isName ? nameScale : 11 / 12;
    // A name beside an upright edge runs along it, which needs less room.
    const upright = isName && Math.abs(out[0]) > 0.9 && text.length > 3;
    const size = [textWidth(text, font, scale) + 4, font.size * scale + 1];
    const [width, height] = upright ? size.reverse() : size;
    const distance = gap + (Math.abs(out[0]) * width + Math.abs(out[1]) * height) / 2;
    const x = clamp(from[0] + out[0] * distance, width / 2, plot.width - width / 2);
    const y = clamp(from[1] + out[1] * distance, plot.y + height / 2, plot.y + plot.height - 18 - height / 2);
    const touches = placed.some(other => (
      2 * Math.abs(other.x - x) < other.width + width && 2 * Math.abs(other.y - y) < other.height + height
    ));
    if (touches) return false;
    const shape = textShape(text, [x, y], textStyle(d, isName ? 'ink' : 'muted', scale));
    placed.push({ x, y, width, height, shape: { ...shape, rotation: upright ? Math.PI / 2 : 0 } });
    return true;
  };

  const edges = [0, 1, 2].map(axis => labelledEdge(axis, project));
  const lengths = edges.map(({ at }) => Math.hypot(at(1)[0] - at(-1)[0], at(1)[1] - at(-1)[1]));
  edges.forEach(({ at, out }, i) => {
    // An axis that points at the viewer has no name.
    if (lengths[i] < 2) return;
    const tickWidth = largest(axes[i].ticks?.map(tick => textWidth(tick.label, font)) ?? []);
    const gap = 9 + Math.abs(out[0]) * tickWidth + Math.abs(out[1]) * font.size;
    const name = shorten(axes[i].label ?? '', 0.4 * plot.width, font, nameScale);
    [0, 0.5, -0.5, 1, -1].some(value => place(name, at(value), out, gap, true));
  });
  edges.forEach(({ at, out }, i) => {
    const isEndOn = lengths[i] < 2 * font.size;
    if (!isEndOn) axes[i].ticks?.forEach(tick => place(tick.label, at(tick.value), out, 4, false));
  });
  return placed.map(label => label.shape);
};

/**
 * Returns the series of a cube: the walls, the points behind the plane, the plane, the other points, the labels.
 * @type {(d: Drawing, plot: Box, points: Options[]) => Options[]}
 */
export const cubeSeries = (d, plot, points) => {
  const { cube, layers } = d.extras;
  const project = projector(d, plot);
  const [yaw, pitch] = angleOf(d).map(angle => Math.round(angle * 180 / Math.PI));
  const corner = [8, plot.y + plot.height - 10];
  const view = textShape(`View(${yaw}, ${pitch})`, corner, { ...textStyle(d, 'muted', 11 / 12), align: 'left' });
  const plane = cube ? [pathShape([cube.plane.map(project)], true, paintOf(cube.planeStyle, d.dark))] : [];
  const projected = points.map(series => {
    const isBehind = project(layers[series.id]?.side ?? [0, 0, 0])[2] < 0;
    const data = series.data?.map((/** @type {Options} */ item) => project(item.value ?? item).slice(0, 2));
    return { ...series, data, z: series.z + (isBehind ? 0 : 2000) };
  });
  return [
    ...projected,
    { ...customSeries(() => wallShapes(d, project)), id: 'walls', z: 1 },
    { ...customSeries(() => plane), id: 'plane', z: 1000 },
    { ...customSeries(() => [...cubeLabels(d, plot, project), view]), id: 'labels', z: 4000 },
  ];
};
