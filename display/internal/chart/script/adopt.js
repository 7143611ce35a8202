// Takes over a panel that go-echarts' own Render has put on a page.
import { panelView } from './panel.js';
import { newState } from './util.js';

/**
 * The page keeps the chart in the variable goecharts_ID, and its options in option_ID.
 * @type {(chart: Chart, variable: string) => void}
 */
export const adopt = (chart, variable) => {
  const option = new Function(`return ${variable.replace('goecharts_', 'option_')};`)();
  const element = chart.getDom();
  element.tabIndex = 0;
  element.style.touchAction = 'pan-y';
  panelView(chart, newState(), 0).draw(option, chart.getWidth(), chart.getHeight(), 0);
};
