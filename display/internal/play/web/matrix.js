// The Gram matrix as a heat map, with the chosen point's row lit.
import { formatNumber } from '../../chart/script/ticks.js';
import { addElement, clamp } from '../../chart/script/util.js';
import { placeIn } from './editing.js';

/** @type {(width: number, height: number, canvas?: HTMLCanvasElement) => CanvasRenderingContext2D} */
const blankCanvas = (width, height, canvas = document.createElement('canvas')) => {
  Object.assign(canvas, { width, height });
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
};

/**
 * Returns 256 pixels that run through the colours.
 * @type {(colors: string[]) => Uint32Array}
 */
const paletteOf = colors => {
  const context = blankCanvas(256, 1);
  const gradient = context.createLinearGradient(0, 0, 256, 0);
  colors.forEach((color, i) => gradient.addColorStop(i / (colors.length - 1), color));
  context.fillStyle = gradient;
  context.fillRect(0, 0, 256, 1);
  return new Uint32Array(context.getImageData(0, 0, 256, 1).data.buffer);
};

/** @type {(matrix: GramMatrix) => Float32Array} */
const sharesOf = ({ cells }) => {
  const text = atob(cells);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Float32Array(bytes.buffer);
};

/** @type {(value: number) => string} */
const fourDigits = value => formatNumber(value, Math.abs(value) / 1000);

/**
 * Adds the heat map, and returns the function that draws it.
 * @type {(parent: HTMLElement, board: Board, actions: Actions) => () => void}
 */
export const addMatrix = (parent, board, actions) => {
  const panel = addElement('div', parent, 'kb-gram');
  const heading = addElement('div', panel, 'kb-heading');
  heading.textContent = 'Gram matrix';
  const body = addElement('div', panel, 'kb-gram-body');
  const strip = addElement('div', body, 'kb-classes');
  const square = addElement('div', body, 'kb-cells');
  const canvas = /** @type {HTMLCanvasElement} */ (addElement('canvas', square));
  const lit = addElement('div', square, 'kb-lit-row');
  const bar = addElement('div', body, 'kb-color-bar');
  const ends = addElement('div', body, 'kb-color-ends');
  const [top, bottom] = [addElement('span', ends), addElement('span', ends)];
  /** @type {Float32Array} */
  let shares = new Float32Array();
  /** @type {{ matrix?: GramMatrix | null, dark?: number }} */
  let painted = {};

  /** @type {(matrix: GramMatrix) => void} */
  const paint = matrix => {
    const { data, dark, state } = board;
    const n = matrix.order.length;
    shares = sharesOf(matrix);
    const least = shares.some(share => share < -1e-12) ? -1 : 0;
    const colors = (least < 0 ? data.signs : data.magnitudes).map(color => color[dark]);
    const palette = paletteOf(colors);
    const image = new ImageData(n, n);
    const pixels = new Uint32Array(image.data.buffer);
    shares.forEach((share, i) => {
      pixels[i] = palette[Math.round(255 * (share - least) / (1 - least))];
    });
    blankCanvas(n, n, canvas).putImageData(image, 0, 0);

    bar.style.background = `linear-gradient(to top, ${colors})`;
    top.textContent = formatNumber(matrix.size, matrix.size / 10);
    bottom.textContent = formatNumber(least * matrix.size, matrix.size / 10);
    strip.replaceChildren();
    state.classes?.forEach((_, i) => Object.assign(addElement('div', strip).style, {
      flex: state.labels?.filter(label => label === i).length, background: data.markers[i].fill[dark],
    }));
  };

  /** @type {(event: PointerEvent) => void} */
  const point = event => {
    const { matrix } = board.answer;
    if (!matrix || !board.inStep) return;
    const n = matrix.order.length;
    const [column, row] = placeIn(square, event).map(at => clamp(Math.floor(n * at / square.offsetWidth), 0, n - 1));
    const entry = fourDigits(shares[row * n + column] * matrix.size);
    heading.textContent = `k(point ${matrix.order[row]}, point ${matrix.order[column]}) = ${entry}`;
    actions.choose(matrix.order[row]);
  };
  square.onpointermove = point;
  square.onpointerdown = point;
  square.onpointerleave = event => {
    heading.textContent = 'Gram matrix';
    if (event.pointerType !== 'touch') actions.choose(-1);
  };

  return () => {
    const { matrix } = board.answer;
    body.style.visibility = matrix ? '' : 'hidden';
    if (!matrix) return;
    if (painted.matrix !== matrix || painted.dark !== board.dark) paint(matrix);
    painted = { matrix, dark: board.dark };
    const row = board.inStep ? matrix.order.indexOf(board.chosen) : -1;
    lit.hidden = row < 0;
    lit.style.top = `${100 * row / matrix.order.length}%`;
    lit.style.height = `${100 / matrix.order.length}%`;
  };
};
