// Puts a live figure in the place of its picture: the slider, the rows of panels, and the text round them.
import { foreignView, revive } from './foreign.js';
import { findPicture, isDark, loadECharts, watchHost, whileAttached } from './host.js';
import { headHeight } from './layout.js';
import { panelView } from './panel.js';
import { fitRow } from './rows.js';
import { addElement, largest, merge, newState } from './util.js';

/**
 * A slot is a place in a figure, which each frame of a slider fills in turn.
 * @typedef {object} Slot
 * @property {HTMLElement} element
 * @property {HTMLElement} title
 * @property {HTMLElement} body
 * @property {HTMLElement} notes
 * @property {State} state
 * @property {string} [kind]
 * @property {View} [view]
 */

/** @type {(row: Element) => Slot} */
const newSlot = row => {
  const element = addElement('div', row, 'kb-panel');
  return {
    element,
    title: addElement('div', element, 'kb-title'),
    body: addElement('div', element),
    notes: addElement('div', element, 'kb-notes'),
    state: newState(),
  };
};

/**
 * Disposes of a slot's chart. The body keeps its height, so the page does not jump.
 * @type {(slot: Slot) => void}
 */
const emptySlot = slot => {
  slot.body.style.minHeight = slot.body.firstElementChild instanceof HTMLElement
    ? slot.body.firstElementChild.style.height : slot.body.style.minHeight;
  slot.view?.dispose();
  slot.view = undefined;
  slot.kind = undefined;
  slot.body.replaceChildren();
};

/** @type {(panel: PanelData) => string} */
const kindOf = ({ option }) => {
  if (!option) return 'image';
  if (!option.kernelbook) return 'foreign';
  return option.kernelbook.cube ? 'cube' : 'plot';
};

/** @type {(panel: PanelData, scale: number) => PanelData} */
const withTextScaled = (panel, scale) => {
  const font = panel.option?.kernelbook?.font;
  if (!font) return panel;
  return { ...panel, option: merge(panel.option ?? {}, { kernelbook: { font: { size: font.size * scale } } }) };
};

/** @type {(panels: PanelData[], usesKeys: boolean) => string} */
const hintFor = (panels, usesKeys) => {
  const kinds = panels.map(kindOf);
  const touch = matchMedia('(pointer: coarse)').matches;
  const plot = touch ? 'Pinch to zoom, and tap for a value.' : 'Click or hold Ctrl, and scroll to zoom. Drag to pan.';
  if (!kinds.includes('plot') && !kinds.includes('cube')) return '';
  if (usesKeys) return 'Keys: + − zoom, arrows move, Shift+arrows read, 1–9 hide, r reset, s save.';
  return [kinds.includes('plot') ? plot : '', kinds.includes('cube') ? 'Drag the box to turn it.' : ''].join(' ');
};

/** @type {(live: HTMLElement, data: FigureData, slide: (index: number) => void) => (setting: string) => void} */
const addSlider = (live, data, slide) => {
  const label = addElement('label', live);
  const input = /** @type {HTMLInputElement} */ (addElement('input', label));
  const text = addElement('span', label);
  Object.assign(input, { type: 'range', min: 0, max: data.frames.length - 1, value: data.start });
  input.oninput = () => slide(input.valueAsNumber);
  input.onkeydown = event => {
    if (/^(Arrow|Home|End|Page)/.test(event.key)) event.stopPropagation();
  };
  return setting => {
    text.textContent = setting;
    input.setAttribute('aria-valuetext', setting);
  };
};

/**
 * Adds the live figure to the root, and returns the functions that draw it and that release its charts.
 * @type {(root: HTMLElement, data: FigureData, echarts: ECharts, redraw: () => void) =>
 *   { draw: () => void, release: () => void, live: HTMLElement }}
 */
const newFigure = (root, data, echarts, redraw) => {
  let index = data.start;
  let dark = 0;
  let room = 0;
  let drawn = '';
  const live = addElement('div', root, 'kb-live');
  // JupyterLab would take a letter for a command, and might delete the cell.
  live.onkeydown = event => {
    if (event.key.length === 1 && !event.ctrlKey && !event.metaKey) event.stopPropagation();
  };
  live.setAttribute('role', 'figure');
  live.setAttribute('aria-label', data.description);
  const showSetting = data.frames.length < 2 ? undefined : addSlider(live, data, chosen => {
    index = chosen;
    redraw();
  });
  const title = addElement('div', live, 'kb-title');
  const grid = addElement('div', live);
  const caption = addElement('div', live, 'kb-caption');
  const hint = addElement('div', live, 'kb-hint');
  const showHint = () => {
    const usesKeys = !!live.querySelector('.kb-chart:focus-visible');
    hint.textContent = hintFor(data.frames[index].rows.flat(), usesKeys);
  };
  live.addEventListener('focusin', showHint);
  live.addEventListener('focusout', showHint);
  /** @type {Slot[][]} */
  const slots = [];

  /** @type {(slot: Slot, kind: string) => void} */
  const startSlot = (slot, kind) => {
    emptySlot(slot);
    slot.kind = kind;
    const element = addElement(kind === 'image' ? 'img' : 'div', slot.body);
    if (kind === 'image') return;
    element.className = `kb-chart kb-${kind}`;
    element.tabIndex = 0;
    element.setAttribute('role', 'application');
    element.setAttribute('aria-roledescription', 'chart');
    const settings = { width: 1, height: 1, devicePixelRatio: Math.max(2, devicePixelRatio) };
    const chart = echarts.init(element, kind === 'foreign' && dark ? 'dark' : null, settings);
    slot.view = kind === 'foreign' ? foreignView(chart, data.theme.paper[dark]) : panelView(chart, slot.state, dark);
  };

  /** @type {(slot: Slot, panel: PanelData, width: number, height: number, head: number) => void} */
  const drawSlot = (slot, panel, width, height, head) => {
    if (slot.kind !== kindOf(panel)) startSlot(slot, kindOf(panel));
    slot.element.style.width = `${width}px`;
    slot.title.textContent = panel.title ?? '';
    slot.notes.textContent = panel.notes?.join('\n') ?? '';
    const element = /** @type {HTMLElement} */ (slot.body.firstElementChild);
    if (panel.option) {
      element.setAttribute('aria-label', panel.description);
      element.style.height = `${height}px`;
      slot.view?.draw(panel.option, width, height, head);
    } else {
      Object.assign(element, { src: panel.image, alt: panel.description });
      element.style.cssText = `width:${width}px;height:${width * panel.height / panel.width}px`;
    }
    slot.body.style.minHeight = '';
  };

  /**
   * Returns the width that the row takes.
   * @type {(row: PanelData[], r: number) => number}
   */
  const drawRow = (row, r) => {
    const element = /** @type {HTMLElement} */ (grid.children[r] ?? addElement('div', grid, 'kb-row'));
    slots[r] ??= [];
    while (slots[r].length < row.length) slots[r].push(newSlot(element));
    const lines = fitRow(row, room);
    for (const line of lines) {
      const head = largest(line.map(({ index: i, width }) => {
        const { option } = row[i];
        return option?.kernelbook ? headHeight(option, width) : 0;
      }));
      for (const { index: i, width, height } of line) drawSlot(slots[r][i], row[i], width, height, head);
    }
    const width = largest(lines.map(line => line.reduce((sum, size) => sum + size.width, 0)));
    element.style.maxWidth = `${width}px`;
    return width;
  };

  const release = () => {
    slots.flat().forEach(emptySlot);
    drawn = '';
  };

  const draw = () => {
    // A hidden figure has no width, and JupyterLab hides everything for a moment as it switches themes.
    room = root.clientWidth || room;
    const theme = Number(isDark(data.ownPage));
    const textScale = root.closest('.jp-mod-presentationMode') ? 1.5 : 1;
    const wanted = [index, room, theme, textScale].join();
    if (room < 50 || wanted === drawn) return;
    if (theme !== dark) release();
    dark = theme;
    drawn = wanted;

    const frame = data.frames[index];
    live.style.font = `${data.font.size * textScale}px/1.35 ${data.font.family}`;
    live.style.setProperty('--kb-ink', data.theme.ink[dark]);
    live.style.setProperty('--kb-muted', data.theme.muted[dark]);
    title.textContent = frame.title;
    caption.textContent = frame.caption;
    showSetting?.(frame.setting);
    showHint();
    slots.forEach((row, r) => row.forEach((slot, i) => {
      slot.element.hidden = !frame.rows[r]?.[i];
    }));
    const rows = frame.rows.map(row => row.map(panel => withTextScaled(panel, textScale)));
    const width = largest(rows.map(drawRow));
    title.style.maxWidth = `${width}px`;
    caption.style.maxWidth = `${Math.max(width, 400) - 16}px`;
    root.dataset.chart = 'drawn';
  };
  return { draw, release, live };
};

/**
 * The script's entry. Unless the charts draw, the picture stays.
 * @type {(script: Element | null, data: FigureData) => Promise<void>}
 */
export const showFigure = async (script, data) => {
  const root = script?.parentElement;
  if (!root) return;
  let picture = await findPicture(root, data);
  const echarts = await loadECharts(data);
  if (!echarts || root.querySelector('.kb-live')) return;
  const standIn = /** @type {HTMLElement | null} */ (root.querySelector('.kb-standin'));

  const showOneOfThem = () => {
    const isLive = root.dataset.chart === 'drawn';
    picture?.classList.toggle('kb-replaced', isLive);
    root.classList.toggle('kb-has-picture', !!picture);
    figure.live.hidden = !isLive;
    if (standIn) standIn.hidden = isLive;
  };
  const redraw = () => {
    if (!root.isConnected || root.dataset.chart === 'failed') return;
    try {
      revived ||= revive(data.frames);
      figure.draw();
    } catch (error) {
      console.error(error);
      root.dataset.chart = 'failed';
      if (standIn) standIn.textContent = `This chart cannot be drawn: ${/** @type {Error} */ (error).message}`;
      figure.release();
    }
    showOneOfThem();
  };
  let revived = false;
  const figure = newFigure(root, data, echarts, redraw);

  whileAttached(root, async signal => {
    signal.addEventListener('abort', figure.release);
    watchHost(root, redraw, signal);
    picture ??= await findPicture(root, data);
    redraw();
  });
};
