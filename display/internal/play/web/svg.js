// Drawing in SVG: elements, markers and axes.
import { shareOf, ticksOf, valueAt } from '../../chart/script/ticks.js';

/** @type {(tag: string, parent: Element, attributes?: Record<string, string | number>) => SVGElement} */
export const addShape = (tag, parent, attributes = {}) => {
  const element = parent.appendChild(document.createElementNS('http://www.w3.org/2000/svg', tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return /** @type {SVGElement} */ (element);
};

/** The markers' outlines about the origin, in the order of Go's scene.Symbol. */
export const markerPaths = [
  'M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0', 'M0-6.3L5.8 4H-5.8Z', 'M-4.4-4.4h8.8v8.8h-8.8Z',
  'M0-6L6 0L0 6L-6 0Z', 'M0 6.3L5.8-4H-5.8Z',
];

/** @type {(parent: Element, at: Point, style: Style, dark: number) => SVGElement} */
export const addMarker = (parent, [x, y], style, dark) => addShape('path', parent, {
  class: 'kb-marker', d: markerPaths[style.symbol], fill: style.fill[dark], transform: `translate(${x} ${y})`,
});

/** @type {(box: Box, axes: Axis[]) => Frame} */
export const newFrame = (box, [across, up]) => ({
  box,
  toPixels: ([x, y]) => [box.x + box.width * shareOf(across, x), box.y + box.height * (1 - shareOf(up, y))],
  toData: ([x, y]) => [valueAt(across, (x - box.x) / box.width), valueAt(up, 1 - (y - box.y) / box.height)],
});

/** @type {(parent: Element, text: string, attributes: Record<string, string | number>) => void} */
const addText = (parent, text, attributes) => {
  addShape('text', parent, { 'text-anchor': 'middle', ...attributes }).textContent = text;
};

/**
 * Returns the room that the vertical axis needs on the left, for letters of the given size.
 * @type {(axis: Axis, em: number) => number}
 */
export const leftMargin = (axis, em) => {
  const letters = Math.max(3, ...ticksOf(axis, 6).map(tick => tick.label.length));
  return em * (0.8 + 0.58 * letters + (axis.label ? 1.4 : 0));
};

/** @type {(svg: Element, frame: Frame, axes: Axis[], em: number) => void} */
export const addAxes = (svg, { box, toPixels }, [across, up], em) => {
  const bottom = box.y + box.height;
  for (const { value, label } of ticksOf(across, box.width / (6 * em))) {
    const [x] = toPixels([value, up.min]);
    addShape('path', svg, { class: 'kb-rule', d: `M${x} ${box.y}V${bottom}` });
    addText(svg, label, { class: 'kb-tick', x, y: bottom + 1.3 * em });
  }
  for (const { value, label } of ticksOf(up, box.height / (4 * em))) {
    const [, y] = toPixels([across.min, value]);
    addShape('path', svg, { class: 'kb-rule', d: `M${box.x} ${y}h${box.width}` });
    addText(svg, label, { 'class': 'kb-tick', 'x': box.x - 0.4 * em, 'y': y + 0.35 * em, 'text-anchor': 'end' });
  }
  addShape('rect', svg, { class: 'kb-frame', ...box });
  addText(svg, across.label ?? '', { x: box.x + box.width / 2, y: bottom + 2.6 * em });
  addText(svg, up.label ?? '', { transform: `translate(${em} ${box.y + box.height / 2}) rotate(-90)` });
};
