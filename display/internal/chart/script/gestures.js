// Turns the mouse, the fingers and the keys into calls of a panel's controls, and leaves the page its scrolling.
import { clamp, digitKeys, onKeys } from './util.js';

/** @type {(element: HTMLElement, event: MouseEvent) => Point} */
const placeOf = (element, event) => {
  // The page may be showing the chart scaled, as a slide show does.
  const box = element.getBoundingClientRect();
  const scale = element.offsetWidth / box.width;
  return [(event.clientX - box.x) * scale, (event.clientY - box.y) * scale];
};

/** @type {(element: HTMLElement, controls: Controls, signal: AbortSignal) => void} */
const onPointers = (element, controls, signal) => {
  /**
   * Where each pointer is that was pressed within the plot.
   * @type {Map<number, Point>}
   */
  const pressed = new Map();
  // The wheel zooms from a click on the plot until the pointer leaves the chart.
  let clicked = false;
  const options = { signal, passive: false };

  element.addEventListener('pointerdown', event => {
    const at = placeOf(element, event);
    if (event.button !== 0 || !controls.within(at)) return;
    pressed.set(event.pointerId, at);
    clicked = true;
    controls.point(at);
  }, options);

  element.addEventListener('pointermove', event => {
    const at = placeOf(element, event);
    if (event.buttons === 0) pressed.delete(event.pointerId);
    const from = pressed.get(event.pointerId);
    if (!from) {
      controls.point(event.buttons === 0 && controls.within(at) ? at : null);
      return;
    }
    // A click may wobble a little, and must still reach a legend that lies within the plot.
    const isDragging = element.hasPointerCapture(event.pointerId);
    if (!isDragging && Math.hypot(at[0] - from[0], at[1] - from[1]) < 4) return;
    // An upright swipe belongs to the page, unless the chart has taken all touches for itself.
    const isUpright = Math.abs(at[1] - from[1]) > Math.abs(at[0] - from[0]);
    const mayScroll = event.pointerType === 'touch' && getComputedStyle(element).touchAction !== 'none';
    if (!isDragging && pressed.size === 1 && isUpright && mayScroll) return;
    element.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, at);
    const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      /** @type {(finger: Point) => number} */
      const spread = finger => Math.max(1, Math.hypot(finger[0] - other[0], finger[1] - other[1]));
      controls.zoom(spread(at) / spread(from), [(from[0] + other[0]) / 2, (from[1] + other[1]) / 2]);
    }
    controls.drag((at[0] - from[0]) / pressed.size, (at[1] - from[1]) / pressed.size);
  }, options);

  element.addEventListener('pointerup', event => pressed.delete(event.pointerId), options);
  element.addEventListener('pointercancel', event => {
    pressed.delete(event.pointerId);
    controls.point(null);
  }, options);
  element.addEventListener('pointerleave', event => {
    clicked = false;
    // A finger leaves as it lifts, and the value that it asked for should stay.
    if (event.pointerType !== 'touch') controls.point(null);
  }, options);
  element.addEventListener('blur', () => {
    clicked = false;
    controls.point(null);
  }, options);
  element.addEventListener('touchmove', event => {
    if (pressed.size > 1 && event.cancelable) event.preventDefault();
  }, options);
  element.addEventListener('dblclick', event => {
    if (controls.within(placeOf(element, event))) controls.reset();
  }, options);

  element.addEventListener('wheel', event => {
    const at = placeOf(element, event);
    const wantsZoom = clicked || event.ctrlKey || event.metaKey;
    if (!wantsZoom || !controls.within(at) || element.matches('.kb-cube')) return;
    event.preventDefault();
    // A wheel moves in large steps, and a pinch on a touchpad in small ones.
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    controls.zoom(Math.exp(-clamp(pixels, -25, 25) / 100), at);
  }, options);
};

/** @type {(element: HTMLElement, controls: Controls, signal: AbortSignal) => void} */
export const onGestures = (element, controls, signal) => {
  onPointers(element, controls, signal);
  onKeys(element, {
    ...digitKeys(controls.toggle),
    '+': () => controls.zoom(1.5),
    '=': () => controls.zoom(1.5),
    '-': () => controls.zoom(1 / 1.5),
    ArrowLeft: () => controls.step(-1, 0),
    ArrowRight: () => controls.step(1, 0),
    ArrowUp: () => controls.step(0, -1),
    ArrowDown: () => controls.step(0, 1),
    'Shift+ArrowLeft': () => controls.read(-1, 0),
    'Shift+ArrowRight': () => controls.read(1, 0),
    'Shift+ArrowUp': () => controls.read(0, -1),
    'Shift+ArrowDown': () => controls.read(0, 1),
    '[': () => controls.moveRange(0, -0.05),
    ']': () => controls.moveRange(0, 0.05),
    '{': () => controls.moveRange(1, -0.05),
    '}': () => controls.moveRange(1, 0.05),
    Escape: () => element.blur(),
    r: controls.reset,
    s: controls.save,
  }, signal);
};
