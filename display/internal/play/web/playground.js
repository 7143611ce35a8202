// A playground in the place of its picture. The reader's actions change the state, kml answers, and all is drawn again.
import { findPicture, isDark, watchHost, whileAttached } from '../../chart/script/host.js';
import { formatNumber } from '../../chart/script/ticks.js';
import { addElement } from '../../chart/script/util.js';
import { addCode } from './code.js';
import { addSettings, addTools, isOffered } from './controls.js';
import { onEditing } from './editing.js';
import { latestOnly, newEngine } from './engine.js';
import { addMatrix } from './matrix.js';
import { addPlot } from './plot.js';
import { addSpectrum } from './spectrum.js';

/**
 * Returns the actions on a board. Each calls redraw at once, and again when kml has answered.
 * @type {(board: Board, ask: Ask, redraw: () => void, setBusy: (busy: boolean) => void) => Actions}
 */
const newActions = (board, ask, redraw, setBusy) => {
  // This counts the changes that renumber the points. An answer from before one is of no use.
  let numbering = 0;

  const refit = latestOnly(async isStale => {
    const asked = numbering;
    /** @type {Answer | undefined} */
    const answer = await ask({ state: board.state }, isStale).catch(error => ({
      ...board.answer, problem: error.message, drawing: {}, matrix: null,
    }));
    if (answer && asked === numbering) Object.assign(board, { answer, inStep: true });
    setBusy(isStale());
    redraw();
  });

  const findSection = latestOnly(async isStale => {
    const point = board.chosen;
    const asked = numbering;
    if (point < 0) return;
    const section = await ask({ state: structuredClone(board.state), section: point }, isStale).catch(() => undefined);
    if (point === board.chosen && asked === numbering) board.section = section;
    redraw();
  });

  const changed = () => {
    board.refusal = '';
    setBusy(true);
    refit();
    findSection();
    redraw();
  };
  const renumbered = () => {
    numbering++;
    Object.assign(board, { inStep: false, chosen: -1, section: undefined });
    changed();
  };
  /** @type {(state: PlayState) => void} */
  const replace = state => {
    Object.assign(board, { state, tool: 'move' });
    renumbered();
  };

  return {
    set(name, value) {
      board.state.settings[name] = value;
      changed();
    },
    async pick(dataSet) {
      setBusy(true);
      replace(await ask({ state: board.state, dataSet }, () => false));
    },
    reset: () => replace(structuredClone(board.data.state)),
    useTool(tool) {
      Object.assign(board, { tool, refusal: '' });
      redraw();
    },
    choose(point) {
      if (point === board.chosen) return;
      Object.assign(board, { chosen: point, section: undefined });
      findSection();
      redraw();
    },
    move(point, to) {
      board.state.points[point] = to;
      changed();
    },
    add(at, label) {
      const { points, labels } = board.state;
      if (points.length >= board.answer.mostPoints) {
        board.refusal = `A playground holds up to ${board.answer.mostPoints} points. Remove one to add another.`;
        redraw();
        return -1;
      }
      points.push(at);
      labels?.push(label);
      renumbered();
      return points.length - 1;
    },
    remove(point) {
      board.state.points.splice(point, 1);
      board.state.labels?.splice(point, 1);
      renumbered();
    },
    relabel(point) {
      const { labels, classes } = board.state;
      if (!labels || !classes) return;
      labels[point] = (labels[point] + 1) % classes.length;
      changed();
    },
  };
};

/**
 * Says what is known of the chosen point, or else how to begin.
 * @type {(board: Board, usesKeys: boolean) => string}
 */
const describeChosen = ({ chosen, state, answer, inStep, section, tool, data }, usesKeys) => {
  if (chosen >= 0) {
    const tip = inStep ? answer.drawing.tips?.[chosen] : undefined;
    const steps = state.axes.map(({ min, max }) => (max - min) / 1000);
    const place = state.points[chosen].map((value, i) => formatNumber(value, steps[i])).join(', ');
    return `Point ${chosen} at (${place})${tip ? `: ${tip}` : ''}. ${section?.key ?? ''}`;
  }
  if (usesKeys) {
    const editing = isOffered(data, 'points') ? `; a adds${state.classes ? ', l relabels' : ''}, Delete removes` : '';
    return `Keys: n and p choose a point, the arrows move it${editing}.`;
  }
  if (typeof tool === 'number') return 'Click or tap the plot to add a point.';
  if (tool !== 'move') return `Click or tap a point to ${tool} it.`;
  return 'Drag a point. Point at one, or tap it, for its values.';
};

/**
 * Adds the playground's parts, and returns the function that draws them.
 * @type {(live: HTMLElement, board: Board, actions: Actions) => () => void}
 */
const addParts = (live, board, actions) => {
  const { data } = board;
  addElement('div', live, 'kb-title').textContent = data.title;
  const drawers = [addSettings(live, board, actions), addTools(live, board, actions)];
  const panels = addElement('div', live, 'kb-panels');
  const main = addElement('div', panels, 'kb-main');
  const plot = addPlot(main, board);
  onEditing(plot.element, plot.frame, board, actions);
  drawers.push(plot.draw);
  const beside = addElement('div', panels, 'kb-beside');
  if (data.panels.includes('gram')) drawers.push(addMatrix(beside, board, actions));
  if (data.panels.includes('spectrum')) drawers.push(addSpectrum(beside, board));
  // The numbers stay next to the plot, where they can be read during a drag.
  const numbers = addElement('div', data.panels.length > 0 ? main : beside, 'kb-numbers');
  const summary = addElement('div', numbers, 'kb-summary');
  const call = addElement('span', summary, 'kb-call');
  const facts = addElement('span', summary, 'kb-facts');
  const reading = addElement('div', numbers, 'kb-reading');
  if (isOffered(data, 'code')) drawers.push(addCode(live, board));
  addElement('div', live, 'kb-notes').textContent = data.notes?.join('\n') ?? '';
  addElement('div', live, 'kb-caption').textContent = data.caption;

  return () => {
    drawers.forEach(draw => draw());
    call.textContent = board.answer.call;
    facts.textContent = board.answer.drawing.facts?.join(' · ') ?? '';
    const usesKeys = plot.element.matches(':focus-visible');
    reading.ariaLive = usesKeys ? 'polite' : 'off';
    reading.textContent = describeChosen(board, usesKeys);
  };
};

/** @type {(live: HTMLElement, board: Board) => void} */
const followTheme = (live, board) => {
  const { font, theme, markers, ownPage } = board.data;
  board.dark = Number(isDark(ownPage));
  const textScale = live.closest('.jp-mod-presentationMode, .reveal') ? 1.5 : 1;
  live.style.font = `${font.size * textScale}px/1.35 ${font.family}`;
  live.style.colorScheme = board.dark ? 'dark' : 'light';
  for (const [name, colors] of Object.entries({ ...theme, first: markers[0].fill, second: markers[1].fill })) {
    live.style.setProperty(`--kb-${name}`, colors[board.dark]);
  }
};

/** @type {(root: HTMLElement, data: PlaygroundData, ask: Ask) => Promise<void>} */
const startPlayground = async (root, data, ask) => {
  const state = structuredClone(data.state);
  const answer = await ask({ state }, () => false);
  /** @type {Board} */
  const board = {
    data, state, answer, inStep: true, chosen: -1, section: undefined, tool: 'move', refusal: '', dark: 0,
  };
  const live = addElement('div', root, 'kb-live kb-play');
  live.hidden = true;
  live.setAttribute('role', 'figure');
  live.ariaLabel = data.description;
  // JupyterLab and reveal.js would take keys as commands. Those of a presenter's clicker should get through.
  live.dataset.lmSuppressShortcuts = 'true';
  live.onkeydown = event => {
    const turnsPage = event.key.startsWith('Page') || event.key === ' ' && event.target instanceof HTMLDivElement;
    // reveal.js ignores keys while a control has the focus.
    if (turnsPage && live.closest('.reveal')) /** @type {HTMLElement} */ (event.target).blur();
    if (!turnsPage && event.key !== 'Escape') event.stopPropagation();
  };

  let busy = false;
  let request = 0;
  const draw = () => {
    followTheme(live, board);
    drawParts();
    live.ariaBusy = String(busy);
  };
  // Events may come faster than the page can be painted.
  const redraw = () => {
    cancelAnimationFrame(request);
    request = requestAnimationFrame(draw);
  };
  const actions = newActions(board, ask, redraw, isBusy => {
    busy = isBusy;
    if (busy) live.ariaBusy = 'true';
  });
  const drawParts = addParts(live, board, actions);
  live.addEventListener('focusin', redraw);

  whileAttached(root, async signal => {
    watchHost(root, redraw, signal);
    const picture = await findPicture(root, data);
    picture?.classList.add('kb-replaced');
    root.classList.toggle('kb-has-picture', !!picture);
    live.hidden = false;
    draw();
    root.dataset.chart = 'drawn';
  });
};

/**
 * The script's entry, which runs once in a page.
 * @type {(parts: Parts) => StartPlayground}
 */
export const installPlayground = parts => {
  addElement('style', document.head).textContent = parts.style;
  const ask = newEngine(parts);
  return (root, data) => startPlayground(root, data, ask);
};
