// The colour bar: a visualMap of ECharts, which measures shares of the scale, with ticks beside it.
import { textShape } from './shapes.js';
import { formatNumber, shareOf, ticksOf, valueAt } from './ticks.js';
import { largest, textStyle, textWidth } from './util.js';

const barGap = 12;
const barWidth = 12;

/** @type {(d: Drawing) => Axis} */
export const scaleAxis = ({ extras }) => ({ min: extras.scale?.lo ?? 0, max: extras.scale?.hi ?? 1, ticks: null });

/** @type {(d: Drawing, height: number) => Tick[]} */
const barTicks = (d, height) => ticksOf(scaleAxis(d), height / (5 * d.extras.font.size));

/**
 * Returns the room that the bar needs beside a plot of the given height.
 * @type {(d: Drawing, height: number) => number}
 */
export const colorBarWidth = (d, height) => {
  const labels = largest(barTicks(d, height).map(tick => textWidth(tick.label, d.extras.font)));
  return barGap + barWidth + 12 + Math.max(labels, 2 * d.extras.font.size);
};

/** @type {(d: Drawing, plot: Box) => { visualMap: Options, labels: Options[] }} */
export const colorBar = (d, plot) => {
  const { scale, theme, layers, font } = d.extras;
  const axis = scaleAxis(d);
  const left = plot.x + plot.width + barGap;
  const color = scale?.ramp.map(colors => colors[d.dark]);
  const draggable = Object.values(layers).some(layer => layer.cells);
  const visualMap = {
    min: 0,
    range: d.state.range,
    precision: 6,
    calculable: draggable,
    // It colours no series itself: cells.js reads its range.
    seriesIndex: [],
    hoverLink: false,
    inRange: { color },
    outOfRange: { color, opacity: 0.15 },
    // ECharts places the bar together with its handles, which stand out by this much.
    left: left - (draggable ? 2 : 0),
    top: plot.y - (draggable ? 4.5 : 0),
    padding: 0,
    align: 'left',
    itemWidth: barWidth,
    itemHeight: plot.height,
    handleIcon: 'path://M0 0H15V7H0Z',
    handleSize: 15,
    handleStyle: { borderColor: theme.muted[d.dark], borderWidth: 0.5 },
    formatter: () => '',
    textStyle: { fontSize: 1 },
  };

  // A handle that has been moved shows its value, in the place of any tick near it.
  const moved = d.state.range.filter(share => share > 0 && share < 1);
  /** @type {(text: string, share: number, color: keyof Theme) => Options} */
  const label = (text, share, color) => {
    const at = [left + barWidth + 6, plot.y + plot.height * (1 - share)];
    return textShape(text, at, { ...textStyle(d, color), align: 'left' });
  };
  const labels = moved.map(share => {
    return label(formatNumber(valueAt(axis, share), axis.max / 50 - axis.min / 50), share, 'ink');
  });
  for (const tick of barTicks(d, plot.height)) {
    const share = shareOf(axis, tick.value);
    const isClear = moved.every(handle => Math.abs(handle - share) * plot.height > font.size);
    if (isClear) labels.push(label(tick.label, share, 'muted'));
  }
  return { visualMap, labels };
};
