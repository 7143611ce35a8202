// The main plot: the model's shapes, the points, and the legend.
import { addElement } from '../../chart/script/util.js';
import { addAxes, addMarker, addShape, leftMargin, newFrame } from './svg.js';

/** The width and the height of the plot in the units of a shape's path, as in Go's package play. */
const side = 4000;
const aspect = 4 / 3;

/** The legend's entries after the classes: the role of a shape, and what it means. */
const meanings = [
  ['ring', 'support vector'], ['margin', 'margin'], ['fit', 'fit'], ['band', '± 2 s.d. of f, and of t'],
  ['bump', 'αᵢk(xᵢ, ·), drawn from b'], ['bias', 'b'],
];

/** @type {(board: Board, point: number) => Style} */
const styleOfPoint = ({ state, data }, point) => {
  if (!state.labels) return { ...data.markers[0], fill: data.theme.muted };
  return data.markers[state.labels[point]];
};

/** @type {(svg: Element, box: Box, board: Board) => void} */
const addShapes = (svg, box, { answer, section, chosen, inStep, data, dark }) => {
  // An inner svg element clips its content.
  const inner = addShape('svg', svg, { ...box, viewBox: `0 0 ${side} ${side}`, preserveAspectRatio: 'none' });
  const upward = addShape('g', inner, { transform: `matrix(1 0 0 -1 0 ${side})` });
  for (const { role, index, path } of [...answer.drawing.shapes ?? [], ...section?.shapes ?? []]) {
    const shape = addShape('path', upward, { class: `kb-${role}`, d: path });
    if (role === 'region') shape.style.fill = data.markers[index].fill[dark];
    if (role === 'bump' && index === chosen && inStep) shape.classList.add('kb-lit');
  }
};

/** @type {(svg: Element, frame: Frame, board: Board) => void} */
const addPoints = (svg, frame, board) => {
  const places = board.state.points.map(frame.toPixels);
  const { box } = frame;
  /** @type {(at: Point) => boolean} */
  const isInView = ([x, y]) =>
    x > box.x - 1 && x < box.x + box.width + 1 && y > box.y - 1 && y < box.y + box.height + 1;
  /** @type {(point: number, className: string, r: number) => void} */
  const addRing = (point, className, r) => {
    const [cx, cy] = places[point];
    if (isInView(places[point])) addShape('circle', svg, { class: className, cx, cy, r });
  };
  for (const point of board.inStep && board.answer.drawing.support || []) addRing(point, 'kb-ring', 8.5);
  places.forEach((at, point) => {
    if (isInView(at)) addMarker(svg, at, styleOfPoint(board, point), board.dark).dataset.point = String(point);
  });
  if (board.chosen >= 0) addRing(board.chosen, 'kb-chosen', 11.5);
};

/** @type {(legend: HTMLElement, board: Board) => void} */
const fillLegend = (legend, { state, answer, data, dark }) => {
  /** @type {(text: string) => SVGElement} */
  const addEntry = text => {
    const entry = addElement('span', legend);
    const key = addShape('svg', entry, { class: 'kb-key', viewBox: '-8 -8 16 16' });
    entry.append(text);
    return key;
  };
  legend.replaceChildren();
  state.classes?.forEach(({ name }, i) => addMarker(addEntry(name), [0, 0], data.markers[i], dark));
  const roles = new Set(answer.drawing.shapes?.map(shape => shape.role));
  if (answer.drawing.support) roles.add('ring');
  /** @type {Record<string, string>} */
  const keys = { ring: 'M-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0', band: 'M-8-6h16v12h-16Z' };
  for (const [role, text] of meanings) {
    if (roles.has(role)) addShape('path', addEntry(text), { class: `kb-${role}`, d: keys[role] ?? 'M-8 0H8' });
  }
};

/**
 * Adds the plot. Its frame is that of the last drawing.
 * @type {(parent: HTMLElement, board: Board) => { element: HTMLElement, frame: () => Frame, draw: () => void }}
 */
export const addPlot = (parent, board) => {
  const element = addElement('div', parent, 'kb-stage');
  const svg = addShape('svg', element);
  const problem = addElement('div', element, 'kb-problem');
  problem.setAttribute('role', 'status');
  // It stands below, so that the plot does not move under a drag when the legend changes.
  const legend = addElement('div', parent, 'kb-legend');
  /** @type {Frame} */
  let frame;

  const draw = () => {
    const { axes } = board.state;
    const em = parseFloat(getComputedStyle(element).fontSize);
    const x = leftMargin(axes[1], em);
    const width = Math.max(element.clientWidth - x - em, 60);
    const box = { x, y: 6, width, height: width / aspect };
    frame = newFrame(box, axes);
    svg.replaceChildren();
    svg.setAttribute('height', String(box.y + box.height + 3 * em));
    addAxes(svg, frame, axes, em);
    addShapes(svg, box, board);
    addPoints(svg, frame, board);

    const message = board.refusal || board.answer.problem;
    if (problem.textContent !== message) problem.textContent = message;
    problem.style.left = `${x + 6}px`;
    fillLegend(legend, board);
  };
  return { element, frame: () => frame, draw };
};
