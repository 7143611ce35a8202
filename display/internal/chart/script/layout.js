// Finds the rectangle within a panel's axes. ECharts can neither keep its aspect nor make room for a legend.
import { colorBarWidth } from './colorbar.js';
import { legendHeight } from './legend.js';
import { shareOf, thinTicks, ticksOf, valueAt } from './ticks.js';
import { clamp, largest, textWidth, wrap } from './util.js';

export const titleScale = 14 / 12;
export const nameScale = 13 / 12;

/**
 * Returns the lines of the panel's title.
 * @type {(option: Options, width: number) => string[]}
 */
export const titleLines = (option, width) => {
  const { title, kernelbook: { font } } = option;
  return title?.text ? wrap(title.text, line => textWidth(line, font, titleScale, 'bold') <= width - 12) : [];
};

/**
 * Returns the room that the title and the legend need above the plot.
 * @type {(option: Options, width: number) => number}
 */
export const headHeight = (option, width) => {
  const lines = titleLines(option, width).length + (option.title?.subtext ? 1.3 : 0);
  return 10 + Math.ceil(lines * 1.5 * option.kernelbook.font.size) + legendHeight(option, 'top', width);
};

/**
 * Returns the whole axes, with any changes that a user has made to their options.
 * @type {(d: Drawing) => Axis[]}
 */
const wholeAxes = ({ option, extras }) => {
  /** @type {Axis[]} */
  const axes = [option.xAxis[0], option.yAxis[0]].map((given, i) => {
    const own = extras.axes[i];
    return {
      ...own,
      label: given.name ?? own.label,
      min: typeof given.min === 'number' ? given.min : own.min,
      max: typeof given.max === 'number' ? given.max : own.max,
      log: given.type ? given.type === 'log' : own.log,
      down: given.inverse ?? own.down,
    };
  });
  // A curve that reaches 0% or 100% must not hide behind the frame.
  if (extras.shares) axes.push({ min: -0.03, max: 1.03, ticks: null });
  return axes;
};

/**
 * Returns the visible part of each axis. A zoom from another frame of a slider may lie partly or wholly outside.
 * @type {(whole: Axis[], state: State) => Axis[]}
 */
const visibleAxes = (whole, state) => whole.map((axis, i) => {
  const [lo, hi] = state.windows[i] ?? [axis.min, axis.max];
  const min = Math.max(lo, axis.min);
  const max = Math.min(hi, axis.max);
  return min < max ? { ...axis, min, max } : axis;
});

/** @type {(ticks: Tick[]) => number} */
const mostLines = ticks => largest(ticks.map(tick => tick.label.split('\n').length));

/** @type {(ticks: Tick[], width: number, font: Font) => Tick[]} */
const wrapTicks = (ticks, width, font) => ticks.map(({ value, label }) => (
  { value, label: wrap(label, line => textWidth(line, font) <= width).join('\n') }
));

/**
 * Returns the ticks of y and of the shares. Names that are wider than the room are wrapped, if their rows allow.
 * @type {(axes: Axis[], height: number, room: number, font: Font) => Tick[][]}
 */
const uprightTicks = (axes, height, room, font) => axes.slice(1).map((axis, i) => {
  const ticks = thinTicks(ticksOf(axis, height / (4.4 * font.size)), axis, height, () => font.size);
  if (i > 0) return ticks.map(({ value }) => ({ value, label: `${Number((100 * value).toFixed(4))}%` }));
  const wrapped = wrapTicks(ticks, room, font);
  const apart = thinTicks(wrapped, axis, height, (a, b) => mostLines([a, b]) * font.size + 2);
  return apart.length === ticks.length ? wrapped : ticks;
});

/**
 * Returns the ticks of x. Numbers are thinned until they fit, but each name matters: names are wrapped,
 * or else slanted.
 * @type {(axis: Axis, width: number, font: Font) => { ticks: Tick[], slanted: boolean }}
 */
const levelTicks = (axis, width, font) => {
  const all = ticksOf(axis, width / (6.2 * font.size));
  /** @type {(a: Tick, b: Tick) => number} */
  const gap = (a, b) => (textWidth(a.label, font) + textWidth(b.label, font)) / 2 + 5;
  const level = thinTicks(all, axis, width, gap);
  if (level.length < all.length) {
    const wrapped = wrapTicks(all, width / all.length - 5, font);
    const fits = mostLines(wrapped) <= 4 && thinTicks(wrapped, axis, width, gap).length === all.length;
    if (fits) return { ticks: wrapped, slanted: false };
  }
  const slanted = !!axis.ticks && level.length < all.length && all.some(tick => tick.label.length > 3);
  return { ticks: slanted ? thinTicks(all, axis, width, () => 1.3 * font.size) : level, slanted };
};

/** @type {(d: Drawing) => Layout} */
export const layOut = d => {
  const { option, extras, width } = d;
  const { font, aspect } = extras;
  const top = Math.max(d.head, headHeight(option, width));
  const foot = legendHeight(option, 'bottom', width) + (option.dataZoom ? 44 : 0);
  const plot = { x: 0, y: top, width, height: d.height - top - foot };
  /** @type {Layout} */
  const layout = {
    plot, height: d.height, whole: [], axes: [], ticks: [], labelWidths: [], nameGaps: [], slanted: false,
  };
  if (extras.cube) return layout;

  layout.whole = wholeAxes(d);
  layout.axes = visibleAxes(layout.whole, d.state);
  const [x, y] = layout.axes;
  /** @type {(ticks: Tick[] | undefined) => number} */
  const widest = ticks => largest(ticks?.map(tick => textWidth(tick.label, font)) ?? []);
  const nameRoom = 1.5 * font.size;
  // The margins depend on the ticks, and the ticks on the room within the margins. A few rounds settle both.
  // Margins only grow, and suit the whole axes too, so that zooming seldom moves the plot.
  const margin = { left: 8, right: 12, bottom: 24 };
  for (let round = 0; round < 3; round++) {
    const level = levelTicks(x, plot.width, font);
    const wholeLevel = levelTicks(layout.whole[0], plot.width, font);
    const upright = uprightTicks(layout.axes, plot.height, 0.27 * width, font);
    const wholeUpright = uprightTicks(layout.whole, plot.height, 0.27 * width, font);
    layout.ticks = [level.ticks, ...upright];
    layout.slanted = level.slanted;
    const labels = [
      Math.min(widest([...level.ticks, ...wholeLevel.ticks]), 0.4 * d.height),
      Math.min(Math.max(widest(upright[0]), widest(wholeUpright[0])), 0.36 * width),
    ];
    const slanted = level.slanted || wholeLevel.slanted;
    const lines = Math.max(1, mostLines([...level.ticks, ...wholeLevel.ticks]));
    const labelHeight = slanted ? 0.71 * (labels[0] + font.size) : lines * font.size;
    layout.labelWidths = [level.slanted ? labels[0] : width, labels[1]];
    layout.nameGaps = [x.hidden ? 6 : labelHeight + 14, y.hidden ? 6 : labels[1] + 14];

    // The labels at the ends of x reach past the plot.
    const reach = wholeLevel.ticks.map(tick => ({
      size: slanted ? 0.71 * Math.min(labels[0], widest([tick])) : widest([tick]) / 2,
      at: plot.width * shareOf(layout.whole[0], tick.value),
    }));
    const pastLeft = largest(reach.map(({ size, at }) => size - at + 4));
    const pastRight = slanted ? 0 : largest(reach.map(({ size, at }) => size + at - plot.width + 4));
    const beside = (extras.shares ? widest(upright[1]) + 14 : 0) + (extras.scale ? colorBarWidth(d, plot.height) : 0);
    margin.left = Math.max(margin.left, pastLeft, layout.nameGaps[1] + (y.label ? nameRoom : 0));
    margin.right = Math.max(margin.right, pastRight, beside);
    // The buttons stand beside the name of x, or below it if it is long.
    const buttonRoom = x.label && textWidth(x.label, font, nameScale) > plot.width - 96 ? 18 : 0;
    margin.bottom = Math.max(24, x.hidden && !x.label ? 0 : layout.nameGaps[0] + nameRoom + 2 + buttonRoom);

    plot.width = Math.max(20, width - margin.left - margin.right);
    plot.height = Math.max(60, d.height - top - foot - margin.bottom);
    if (aspect) {
      plot.width = Math.min(plot.width, plot.height * aspect);
      plot.height = plot.width / aspect;
    }
  }
  plot.x = Math.round((margin.left + width - margin.right - plot.width) / 2);
  plot.width = Math.max(1, Math.round(plot.width));
  plot.height = Math.max(1, Math.round(plot.height));
  layout.height = Math.round(top + plot.height + margin.bottom + foot);
  return layout;
};

/**
 * Returns where a point of the data appears. Its y is on the given axis: 1, or 2 for the shares.
 * @type {(layout: Layout, point: Point, yAxis?: number) => Point}
 */
export const toPixel = ({ plot, axes }, point, yAxis = 1) => {
  const across = shareOf(axes[0], point[0]);
  const up = shareOf(axes[yAxis], point[1]);
  return [
    plot.x + plot.width * (axes[0].down ? 1 - across : across),
    plot.y + plot.height * (axes[yAxis].down ? up : 1 - up),
  ];
};

/**
 * Returns how far along the visible part of an axis a pixel lies.
 * @type {(layout: Layout, at: Point, axis: number) => number}
 */
export const shareAt = ({ plot, axes }, at, axis) => {
  const share = axis === 0 ? (at[0] - plot.x) / plot.width : 1 - (at[1] - plot.y) / plot.height;
  return axes[axis].down ? 1 - share : share;
};

/**
 * Returns the zoom at which what is now at the pixel "from" is at the pixel "to", and larger by the factor.
 * @type {(layout: Layout, factor: number, from: Point, to: Point) => State['windows']}
 */
export const movedWindows = (layout, factor, from, to) => layout.whole.map((whole, i) => {
  const lo = shareOf(whole, layout.axes[i].min);
  const span = shareOf(whole, layout.axes[i].max) - lo;
  const newSpan = clamp(span / factor, 1e-3, 1);
  if (newSpan > 0.9999) return null;
  const newLo = clamp(lo + span * shareAt(layout, from, i) - newSpan * shareAt(layout, to, i), 0, 1 - newSpan);
  return [valueAt(whole, newLo), valueAt(whole, newLo + newSpan)];
});
