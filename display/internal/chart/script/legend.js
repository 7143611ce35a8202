// The legend's entries, size and place.
import { largest, shorten, textStyle, textWidth } from './util.js';

const keyWidth = 18;
const keyHeight = 12;
const entryGap = 10;

/** The markers as SVG paths, 9 pixels wide in the middle of a key, in the order of scene.Symbol. All run clockwise. */
const keyMarkers = [
  'M4.5 6A4.5 4.5 0 1 1 13.5 6A4.5 4.5 0 1 1 4.5 6Z',
  'M9 1.5L13.5 10.5H4.5Z',
  'M5 2H13V10H5Z',
  'M9 1L14 6L9 11L4 6Z',
  'M9 10.5L4.5 1.5H13.5Z',
];

/** @type {(entry: Entry, dark: number) => Options} */
const keyOf = ({ kind, style, line }, dark) => {
  // ECharts scales a path to fill the key, so two moves mark the key's corners.
  const corners = `path://M0 0M${keyWidth} ${keyHeight}`;
  if (kind === 'line') {
    const path = style.dash ? 'M0 5H7V7H0ZM11 5H18V7H11Z' : 'M0 5H18V7H0Z';
    return { icon: corners + path, itemStyle: { color: style.stroke[dark], borderWidth: 0, opacity: 1 } };
  }
  if (line) {
    // A key has one colour, so the marker does without its rim.
    const path = line.dash ? 'M0 5H3V7H0ZM15 5H18V7H15Z' : 'M0 5H18V7H0Z';
    const itemStyle = { color: style.fill[dark], borderWidth: 0, opacity: 1 };
    return { icon: corners + path + keyMarkers[style.symbol], itemStyle };
  }
  const borderWidth = Math.min(style.width, 1.5);
  return {
    icon: corners + (kind === 'points' ? keyMarkers[style.symbol] : 'M1 1H17V11H1Z'),
    itemStyle: { color: style.fill[dark], borderColor: style.stroke[dark], borderWidth, opacity: 1 },
    inactiveBorderWidth: borderWidth,
  };
};

/**
 * Returns the names in the legend: the panel's own, and those of any series that a user has added.
 * @type {(option: Options) => string[]}
 */
export const legendNames = option => {
  if (option.legend?.show === false) return [];
  /** @type {Extras} */
  const { legend, layers } = option.kernelbook;
  /** @type {Options[]} */
  const series = option.series ?? [];
  const added = series.filter(s => s.name && !layers[s.id]);
  return [...new Set([...legend, ...added].map(entry => entry.name))];
};

/** @type {(name: string, width: number, font: Font) => string} */
const entryText = (name, width, font) => shorten(name.replaceAll('\n', ' '), width - keyWidth - 30, font);

/**
 * Returns the height of the legend if it stands at the given side, wrapping its entries as ECharts does.
 * @type {(option: Options, side: string, width: number) => number}
 */
export const legendHeight = (option, side, width) => {
  const { font, legendPlace } = option.kernelbook;
  const names = legendNames(option);
  if (names.length === 0 || (legendPlace || 'top') !== side) return 0;
  let lines = 1;
  let x = 0;
  for (const name of names) {
    const entry = keyWidth + 6 + textWidth(entryText(name, width, font), font);
    if (x > 0 && x + entry > width - 16) {
      lines++;
      x = 0;
    }
    x += entry + entryGap;
  }
  return lines * (Math.max(keyHeight, font.size) + entryGap + 1) - 2;
};

/** @type {(d: Drawing, layout: Layout) => Options} */
const legendPlace = (d, { plot, height }) => {
  const { option, extras, width } = d;
  const [side, corner] = (extras.legendPlace || 'top').split(' ');
  if (corner) {
    const inset = 6;
    return {
      orient: 'vertical',
      align: 'left',
      height: plot.height - 4 * inset,
      [side]: inset + (side === 'top' ? plot.y : height - plot.y - plot.height),
      [corner]: inset + (corner === 'left' ? plot.x : width - plot.x - plot.width),
      padding: 6,
      itemGap: 6,
      backgroundColor: extras.theme.paper[d.dark] + 'd9',
      borderColor: extras.theme.rule[d.dark],
      borderWidth: 1,
    };
  }
  // It is centred on the plot, as far as the chart's edges allow.
  const widths = legendNames(option).map(name => keyWidth + 6 + entryGap + textWidth(name, extras.font));
  const total = widths.reduce((a, b) => a + b, -entryGap);
  const left = Math.min(plot.x + (plot.width - total) / 2, width - 8 - total);
  const size = legendHeight(option, side, width);
  return {
    left: total > width - 16 ? 'center' : largest([8, left]),
    top: side === 'top' ? plot.y - size - 1 : height - size + 2,
    width: width - 16,
    padding: 0,
  };
};

/** @type {(d: Drawing, layout: Layout) => Options} */
export const legendOption = (d, layout) => {
  const { font, theme, legend } = d.extras;
  const names = legendNames(d.option);
  const room = d.extras.legendPlace.includes(' ') ? layout.plot.width : d.width;
  return {
    data: names.map(name => {
      const entry = legend.find(e => e.name === name);
      return entry ? { name, ...keyOf(entry, d.dark) } : { name };
    }),
    selected: Object.fromEntries(names.map(name => [name, !d.state.hidden.has(name)])),
    formatter: (/** @type {string} */ name) => entryText(name, room, font),
    itemWidth: keyWidth,
    itemHeight: keyHeight,
    itemGap: entryGap,
    symbolRotate: 0,
    textStyle: textStyle(d, 'ink'),
    inactiveColor: theme.frame[d.dark] + '99',
    inactiveBorderColor: theme.frame[d.dark] + '99',
    z: 1e5,
    ...legendPlace(d, layout),
  };
};
