// Draws a user's own go-echarts chart, with its own options.
import { digitKeys, merge, onKeys, savePicture } from './util.js';

/**
 * Turns the functions that Go has marked among the options back into functions, in place.
 * @type {(value: any) => any}
 */
export const revive = value => {
  if (!value || typeof value !== 'object') return value;
  if (value.kernelbookFunction) return new Function(`return (${value.kernelbookFunction});`)();
  for (const key of Object.keys(value)) value[key] = revive(value[key]);
  return value;
};

/** @type {(chart: Chart, paper: string) => View} */
export const foreignView = (chart, paper) => {
  const listening = new AbortController();
  const defaults = { backgroundColor: 'transparent', tooltip: { confine: true, className: 'kb-tooltip' } };
  /** @type {Options | undefined} */
  let shown;
  const reset = () => chart.setOption(merge(defaults, shown), true);
  /** @type {(index: number) => void} */
  const toggle = index => {
    /** @type {Options[]} */
    const series = shown?.series ?? [];
    const entries = series.flatMap(s => s.type === 'pie' || s.type === 'funnel' ? s.data : s);
    const name = [...new Set(entries.map(entry => entry.name))][index];
    if (name) chart.dispatchAction({ type: 'legendToggleSelect', name });
  };
  onKeys(chart.getDom(), { ...digitKeys(toggle), r: reset, s: () => savePicture(chart, paper) }, listening.signal);

  return {
    draw(option, width, height) {
      chart.resize({ width, height });
      if (option === shown) return;
      shown = option;
      reset();
      // ECharts silently drops a series whose type it does not know.
      if (chart.getOption().series.filter(Boolean).length < option.series?.length) {
        throw new Error('it needs an extension of ECharts. Write it to a page with its Render method.');
      }
    },
    dispose() {
      listening.abort();
      chart.dispose();
    },
  };
};
