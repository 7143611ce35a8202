// One live panel: it keeps the reader's changes in a State, and draws the chart again from that.
import { angleOf } from './cube.js';
import { onGestures } from './gestures.js';
import { layOut, movedWindows } from './layout.js';
import { legendNames } from './legend.js';
import { panelOptions } from './options.js';
import { probe, stops } from './probe.js';
import { inBox } from './shapes.js';
import { valueAt } from './ticks.js';
import { addElement, clamp, newState, savePicture } from './util.js';

/** @type {(chart: Chart, text: string, at: Point) => void} */
const showTip = (chart, text, [x, y]) => {
  // An element is shown as it is, where a string would be read as HTML.
  const content = document.createElement('div');
  content.textContent = text;
  chart.dispatchAction({ type: 'showTip', x, y, tooltip: { formatter: () => content } });
};

/**
 * Adds the ring round the value that the keys have reached. Its text is only for screen readers.
 * @type {(parent: HTMLElement) => HTMLElement}
 */
const addCursor = parent => {
  const cursor = addElement('div', parent);
  cursor.setAttribute('role', 'status');
  parent.style.position = 'relative';
  cursor.style.cssText = 'position:absolute;top:9px;opacity:0;pointer-events:none;overflow:hidden;color:transparent;'
    + 'box-sizing:border-box;width:18px;height:18px;margin:-9px;border:2px solid #3b8fd0;border-radius:50%';
  return cursor;
};

/** @type {(chart: Chart, state: State, dark: number) => View} */
export const panelView = (chart, state, dark) => {
  /** @type {Drawing} */
  let d;
  /** @type {Layout} */
  let layout;
  let request = 0;
  let wasZoomed = false;
  /**
   * The value that the keys have reached: its series, and its place in that.
   * @type {number[] | null}
   */
  let reached = null;
  const cursor = addCursor(chart.getDom());

  const paint = () => {
    cancelAnimationFrame(request);
    const isResized = chart.getWidth() !== d.width || chart.getHeight() !== layout.height;
    const isZoomed = state.windows.some(Boolean);
    // Resizing would paint the old series again. And markers that come back into view would lie
    // on top of the others, so the whole view is painted afresh.
    if (isResized || wasZoomed && !isZoomed) chart.setOption({}, true);
    if (isResized) chart.resize({ width: d.width, height: layout.height });
    wasZoomed = isZoomed;
    chart.getDom().style.height = `${layout.height}px`;
    chart.setOption(panelOptions(d, layout, controls), true);
  };
  // Events may come faster than the chart can be painted.
  const changed = () => {
    layout = layOut(d);
    controls.point(null);
    cancelAnimationFrame(request);
    request = requestAnimationFrame(paint);
  };
  const middle = () => [layout.plot.x + layout.plot.width / 2, layout.plot.y + layout.plot.height / 2];
  /** @type {(right: number, down: number) => void} */
  const turn = (right, down) => {
    const [yaw, pitch] = angleOf(d);
    const newYaw = Math.atan2(Math.sin(yaw + right), Math.cos(yaw + right));
    state.angle = [newYaw, clamp(pitch + down, -Math.PI / 2, Math.PI / 2)];
    changed();
  };

  /** @type {Controls} */
  const controls = {
    within: at => inBox(layout.plot, at),
    zoom(factor, at = middle()) {
      state.windows = movedWindows(layout, factor, at, at);
      changed();
    },
    drag(dx, dy) {
      if (d.extras.cube) {
        turn(dx / 100, dy / 100);
        return;
      }
      state.windows = movedWindows(layout, 1, [0, 0], [dx, dy]);
      changed();
    },
    step(right, down) {
      const fiveDegrees = Math.PI / 36;
      if (d.extras.cube) turn(right * fiveDegrees, down * fiveDegrees);
      else controls.drag(-right * layout.plot.width / 8, -down * layout.plot.height / 8);
    },
    toggle(index) {
      const name = legendNames(d.option)[index];
      if (name) chart.dispatchAction({ type: 'legendToggleSelect', name });
    },
    moveRange(end, by) {
      const [lo, hi] = state.range;
      state.range = end === 0 ? [clamp(lo + by, 0, hi), hi] : [lo, clamp(hi + by, lo, 1)];
      changed();
    },
    read(along, across) {
      const lists = stops(d, layout);
      if (lists.length === 0) return;
      const row = reached ? clamp(reached[0] + across, 0, lists.length - 1) : 0;
      const column = reached ? clamp(reached[1] + along, 0, lists[row].length - 1) : 0;
      const at = lists[row][column];
      controls.point(at);
      reached = [row, column];
      cursor.textContent = probe(d, layout, at);
      Object.assign(cursor.style, { left: `${at[0]}px`, top: `${at[1]}px`, opacity: 1 });
    },
    point(at) {
      reached = null;
      cursor.style.opacity = '0';
      // A user who has set the tooltip's options gets ECharts' own behaviour.
      if (d.option.tooltip?.triggerOn !== 'none') return;
      const text = at && probe(d, layout, at);
      if (at && text) showTip(chart, text, at);
      else chart.dispatchAction({ type: 'hideTip' });
    },
    reset() {
      Object.assign(state, newState());
      changed();
    },
    save: () => savePicture(chart, d.extras.theme.paper[dark]),
  };

  chart.on('legendselectchanged', ({ name, selected }) => {
    if (selected[name]) state.hidden.delete(name);
    else state.hidden.add(name);
    if (Object.values(d.extras.layers).some(layer => layer.owner === name)) changed();
  });
  chart.on('datarangeselected', ({ selected }) => {
    if (!d.extras.scale || !Array.isArray(selected)) return;
    state.range = selected;
    changed();
  });
  // Only a dataZoom that a user has added sends this. Ours are linked to it, and come first.
  chart.on('datazoom', () => {
    const zooms = chart.getOption().dataZoom;
    state.windows = layout.whole.map((axis, i) => [zooms[i].start, zooms[i].end].map(end => valueAt(axis, end / 100)));
    changed();
  });
  const listening = new AbortController();
  onGestures(chart.getDom(), controls, listening.signal);

  return {
    draw(option, width, height, head) {
      d = { option, extras: option.kernelbook, state, width, height, head, dark };
      layout = layOut(d);
      paint();
    },
    dispose() {
      cancelAnimationFrame(request);
      listening.abort();
      chart.dispose();
    },
  };
};
