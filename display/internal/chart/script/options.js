// Completes a panel's options for the present theme, room and zoom. What Go or a user has set comes first.
import { colorBar } from './colorbar.js';
import { cubeSeries } from './cube.js';
import { nameScale, titleLines, titleScale } from './layout.js';
import { legendHeight, legendOption } from './legend.js';
import { customSeries, layerShapes, pathShape, rectangle } from './shapes.js';
import { shareOf } from './ticks.js';
import { clamp, merge, shorten, textStyle, textWidth } from './util.js';

/** ECharts' names for the markers, in the order of scene.Symbol. The last is a triangle turned over. */
const symbolNames = ['circle', 'triangle', 'rect', 'diamond', 'triangle'];

/**
 * Reports whether a dataZoom can zoom the axis. It rounds its window to a fixed number of decimals,
 * which ruins a logarithmic or a very short axis. Those are zoomed by moving their ends.
 * @type {(axis: Axis) => boolean}
 */
const suitsDataZoom = axis => !axis.log && axis.max - axis.min > 1e-6 && axis.max - axis.min < 1e15;

/** @type {(d: Drawing, layout: Layout, i: number, given: Options) => Options} */
const axisOption = (d, layout, i, given) => {
  const { theme, font, layers } = d.extras;
  const axis = layout.axes[i];
  const ticks = layout.ticks[i];
  const customValues = ticks.map(tick => tick.value);
  const lineStyle = { color: theme.frame[d.dark] };
  const hasCells = Object.values(layers).some(layer => layer.cells);
  // A long name is set smaller, and only then shortened.
  const { plot } = layout;
  const nameRoom = i === 0 ? plot.width + 2 * Math.min(plot.x, d.width - plot.x - plot.width) - 4 : plot.height + 16;
  const scale = clamp(nameRoom / textWidth(axis.label ?? '', font) - 0.02, 10 / 12, nameScale);
  const defaults = {
    type: axis.log ? 'log' : 'value',
    inverse: !!axis.down,
    position: ['bottom', 'left', 'right'][i],
    nameLocation: 'middle',
    nameGap: layout.nameGaps[i],
    nameTextStyle: textStyle(d, 'ink', scale),
    axisLine: { show: false, onZero: false },
    axisTick: { show: !axis.hidden, length: 4, customValues, lineStyle },
    splitLine: { show: i < 2 && !axis.hidden && !hasCells, lineStyle: { color: theme.rule[d.dark] } },
    axisLabel: {
      ...textStyle(d, 'muted'),
      show: !axis.hidden,
      customValues,
      margin: 7,
      rotate: i === 0 && layout.slanted ? 45 : 0,
      showMinLabel: true,
      showMaxLabel: true,
      formatter: (/** @type {number} */ value) => {
        const label = ticks.find(tick => tick.value === value)?.label ?? '';
        return shorten(label, layout.labelWidths[i] ?? d.width, font);
      },
    },
  };
  const { min, max } = suitsDataZoom(layout.whole[i]) ? layout.whole[i] : axis;
  return { ...merge(defaults, given), min, max, name: shorten(axis.label ?? '', nameRoom, font, scale) };
};

/** @type {(d: Drawing, layout: Layout) => Options} */
const axesOptions = (d, layout) => {
  const { xAxis, yAxis, dataZoom = [] } = d.option;
  if (d.extras.cube) {
    // The axes of a cube measure the chart's pixels.
    return {
      grid: { left: 0, top: 0, right: 0, bottom: 0 },
      xAxis: { type: 'value', show: false, min: 0, max: d.width },
      yAxis: { type: 'value', show: false, min: 0, max: layout.height, inverse: true },
    };
  }
  const { plot, whole, axes } = layout;
  const windows = whole.map((axis, i) => {
    const ends = suitsDataZoom(axis) ? [shareOf(axis, axes[i].min), shareOf(axis, axes[i].max)] : [0, 1];
    return {
      type: 'inside',
      // Its own gestures would trap the page's scrolling, so gestures.js stands in for them.
      disabled: true,
      filterMode: 'none',
      ...i === 0 ? { xAxisIndex: 0 } : { yAxisIndex: i - 1 },
      start: 100 * ends[0],
      end: 100 * ends[1],
    };
  });
  const added = dataZoom.map((/** @type {Options} */ zoom) => {
    const { start, end } = windows[zoom.yAxisIndex === undefined && zoom.orient !== 'vertical' ? 0 : 1];
    return { filterMode: 'none', ...zoom, start, end };
  });
  return {
    grid: { left: plot.x, top: plot.y, width: plot.width, height: plot.height },
    xAxis: [axisOption(d, layout, 0, xAxis[0]), ...xAxis.slice(1)],
    yAxis: yAxis.map((/** @type {Options} */ y, /** @type {number} */ i) => (
      axes[i + 1] ? axisOption(d, layout, i + 1, y) : y
    )),
    dataZoom: [...windows, ...added],
  };
};

/** @type {(d: Drawing, layout: Layout, given: Options, index: number) => Options} */
const seriesOption = (d, layout, given, index) => {
  const layer = d.extras.layers[given.id];
  const shared = { z: 3 + index, progressive: 0, clip: true };
  if (!layer) return { ...shared, ...given };
  const { style } = layer;
  const series = merge({ ...shared, silent: true, legendHoverLink: false, emphasis: { disabled: true } }, given);
  /**
   * Go gives the light colour. It follows the theme unless a user has changed it.
   * @type {(color: string | undefined, own: Colors) => string | undefined}
   */
  const themed = (color, own) => color === own[0] ? own[d.dark] : color;
  if (layer.owner && d.state.hidden.has(layer.owner)) series.data = [];
  if (given.type === 'line') {
    const color = themed(given.lineStyle?.color, style.stroke);
    series.lineStyle = { type: style.dash, join: 'round', ...given.lineStyle, color };
  } else if (given.type === 'scatter') {
    const color = themed(given.itemStyle?.color, style.fill);
    const borderColor = themed(given.itemStyle?.borderColor, style.stroke);
    series.itemStyle = { ...given.itemStyle, color, borderColor };
    series.symbol ??= symbolNames[style.symbol];
    series.symbolRotate = style.symbol === 4 ? 180 : 0;
    // The fast mode for many markers cannot turn them, and is only needed for very many.
    series.large = given.data?.length > 4000 && style.symbol !== 4;
  } else {
    Object.assign(series, customSeries(() => layerShapes(d, layout, layer, 1 + (given.yAxisIndex ?? 0))));
  }
  return series;
};

/** @type {(d: Drawing, layout: Layout) => Options} */
const titleOption = (d, { plot }) => {
  const { font } = d.extras;
  const text = titleLines(d.option, d.width).join('\n');
  const half = textWidth(text, font, titleScale, 'bold') / 2 + 4;
  const centred = { left: clamp(plot.x + plot.width / 2, half, d.width - half), textAlign: 'center' };
  const defaults = {
    ...d.option.title?.left || d.option.title?.right ? {} : centred,
    top: 3,
    padding: 0,
    itemGap: 4,
    textStyle: { ...textStyle(d, 'ink', titleScale), lineHeight: 1.5 * font.size },
    subtextStyle: textStyle(d, 'muted'),
  };
  return { ...merge(defaults, d.option.title), text };
};

/** @type {(d: Drawing, layout: Layout, controls: Controls) => Options} */
const toolboxOption = (d, { plot }, controls) => {
  const { theme } = d.extras;
  const resetIcon = 'path://M2 2V8H8M2.5 8A8.5 8.5 0 1 1 2.5 13';
  const saveIcon = 'path://M10 1V13M5 8L10 13L15 8M2 14V19H18V14';
  return {
    right: Math.max(2, d.width - plot.x - plot.width - 4),
    bottom: legendHeight(d.option, 'bottom', d.width),
    padding: 4,
    itemSize: 12,
    itemGap: 12,
    iconStyle: { borderColor: theme.frame[d.dark], borderWidth: 1.3 },
    emphasis: {
      iconStyle: {
        borderColor: theme.ink[d.dark],
        textFill: theme.ink[d.dark],
        textBackgroundColor: theme.paper[d.dark],
        textPadding: 3,
        textPosition: 'left',
      },
    },
    z: 1e5,
    feature: {
      myReset: { title: 'Reset', icon: resetIcon, onclick: controls.reset },
      mySave: { title: 'Save as PNG', icon: saveIcon, onclick: controls.save },
    },
  };
};

/** @type {(d: Drawing, layout: Layout, controls: Controls) => Options} */
export const panelOptions = (d, layout, controls) => {
  const { option, extras } = d;
  const { plot } = layout;
  const { theme } = extras;
  /** @type {Options[]} */
  let series = (option.series ?? []).map((/** @type {Options} */ given, /** @type {number} */ i) => (
    seriesOption(d, layout, given, i)
  ));
  /** @type {Options[]} */
  const trimmings = [];
  if (extras.cube) {
    series = cubeSeries(d, plot, series);
  } else if (!layout.axes[0].hidden || !layout.axes[1].hidden) {
    const frame = rectangle([[plot.x, plot.y], [plot.x + plot.width, plot.y + plot.height]]);
    trimmings.push(pathShape([frame], true, { stroke: theme.frame[d.dark], lineWidth: 1 }));
  }
  const visualMap = [...option.visualMap ?? []];
  if (extras.scale && visualMap.length > 0) {
    const bar = colorBar(d, plot);
    visualMap[0] = merge(bar.visualMap, visualMap[0]);
    trimmings.push(...bar.labels);
  }
  series.push({ ...customSeries(() => trimmings), id: 'trimmings', z: 5000 });
  // ECharts leaves out an entry of the legend that no series is named for.
  for (const { name } of extras.legend) {
    if (!series.some(s => s.name === name)) series.push({ type: 'scatter', name, data: [] });
  }

  const tooltip = {
    className: 'kb-tooltip',
    confine: true,
    transitionDuration: 0,
    hideDelay: 0,
    padding: [4, 8],
    backgroundColor: theme.paper[d.dark],
    borderColor: theme.frame[d.dark],
    textStyle: textStyle(d, 'ink'),
    extraCssText: 'white-space:pre-line;width:max-content;max-width:260px;line-height:1.4',
  };
  const legend = legendOption(d, layout);
  // A legend that a user has placed must not also keep the place that it had.
  if (option.legend?.right) delete legend.left;
  if (option.legend?.bottom) delete legend.top;
  return {
    ...option,
    ...axesOptions(d, layout),
    kernelbook: undefined,
    // A second canvas for highlights is of no use, since the series have none.
    hoverLayerThreshold: Infinity,
    series,
    visualMap,
    title: titleOption(d, layout),
    legend: merge(legend, option.legend),
    tooltip: merge(tooltip, option.tooltip),
    toolbox: merge(toolboxOption(d, layout, controls), option.toolbox),
  };
};
