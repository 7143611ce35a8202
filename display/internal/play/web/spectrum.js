// The Gram matrix's eigenvalues on a logarithmic axis. A negative one is drawn at its size, as a red wedge.
import { addElement } from '../../chart/script/util.js';
import { addAxes, addShape, markerPaths, newFrame } from './svg.js';

/**
 * Returns an axis of whole decades, so that it seldom moves under a drag.
 * @type {(sizes: number[]) => Axis}
 */
const decadesOver = sizes => {
  const powers = sizes.length > 0 ? sizes.map(Math.log10) : [0];
  const highest = Math.ceil(Math.max(...powers) + 0.1);
  const lowest = Math.floor(Math.min(...powers) - 0.1);
  return { min: 10 ** Math.min(lowest, highest - 3), max: 10 ** highest, log: true };
};

/**
 * Adds the spectrum, and returns the function that draws it.
 * @type {(parent: HTMLElement, board: Board) => () => void}
 */
export const addSpectrum = (parent, board) => {
  const panel = addElement('div', parent, 'kb-spectrum');
  addElement('div', panel, 'kb-heading').textContent = 'Eigenvalues of the Gram matrix';
  const svg = addShape('svg', panel);
  const verdict = addElement('div', panel, 'kb-verdict');
  /** @type {unknown[]} */
  let drawn = [];

  return () => {
    const { matrix } = board.answer;
    const em = parseFloat(getComputedStyle(panel).fontSize);
    const wanted = [matrix, panel.clientWidth, em];
    if (wanted.every((part, i) => part === drawn[i])) return;
    drawn = wanted;

    const values = matrix?.eigenvalues ?? [];
    const ranks = { min: 1 - 0.04 * values.length - 0.5, max: 1.04 * values.length + 0.5, whole: true };
    const axes = [ranks, decadesOver(values.filter(Boolean).map(Math.abs))];
    const x = 4 * em;
    const box = { x, y: 0.5 * em, width: Math.max(panel.clientWidth - x - em, 40), height: 0.45 * panel.clientWidth };
    const frame = newFrame(box, axes);
    svg.replaceChildren();
    svg.setAttribute('height', String(box.y + box.height + 1.7 * em));
    if (matrix) addAxes(svg, frame, axes, em);
    values.forEach((value, i) => {
      if (value === 0) return;
      const place = frame.toPixels([i + 1, Math.abs(value)]);
      addShape('path', svg, {
        class: value > 0 ? 'kb-eigenvalue' : 'kb-negative',
        d: markerPaths[value > 0 ? 0 : 4],
        transform: `translate(${place}) scale(${value > 0 ? 0.45 : 0.6})`,
      });
    });
    verdict.textContent = matrix?.verdict ?? '';
    verdict.classList.toggle('kb-warning', values.some(value => value < 0));
  };
};
