// Turns the mouse, a finger and the keys on the plot into actions.
import { clamp, onKeys } from '../../chart/script/util.js';
import { isOffered } from './controls.js';

/**
 * Returns where in an element an event happened. The page may show the element scaled, as a slide does.
 * @type {(element: HTMLElement, event: { clientX: number, clientY: number }) => Point}
 */
export const placeIn = (element, event) => {
  const box = element.getBoundingClientRect();
  const scale = element.offsetWidth / box.width;
  return [(event.clientX - box.x) * scale, (event.clientY - box.y) * scale];
};

/**
 * Returns the point of the data at a place, within the axes, and with no more digits than a pixel needs.
 * @type {(frame: Frame, axes: Axis[], at: Point) => Point}
 */
const dataAt = (frame, axes, at) => frame.toData(at).map((value, i) => {
  const { min, max } = axes[i];
  const decimals = clamp(3 - Math.floor(Math.log10(max - min)), 0, 100);
  return clamp(Number(value.toFixed(decimals)), min, max);
});

/** How near, in pixels, a mouse and a finger must come to a point. */
const reach = { mouse: 12, finger: 24 };

/** @type {(element: HTMLElement, frame: () => Frame, board: Board, actions: Actions) => void} */
const onPlotPointers = (element, frame, board, actions) => {
  /** @type {{ point: number, pointer: number, from: Point, offset: Point, moved: boolean } | undefined} */
  let drag;

  /** @type {(at: Point, isFinger: boolean) => number} */
  const nearest = (at, isFinger) => {
    const distances = board.state.points.map(frame().toPixels).map(([x, y]) => Math.hypot(x - at[0], y - at[1]));
    const least = Math.min(...distances);
    return least <= (isFinger ? reach.finger : reach.mouse) ? distances.indexOf(least) : -1;
  };

  // A finger on a point drags it. Anywhere else, it scrolls the page.
  element.addEventListener('touchstart', event => {
    if (drag && event.cancelable) event.preventDefault();
  }, { passive: false });

  element.onpointerdown = event => {
    if (event.button !== 0 || drag) return;
    const from = placeIn(element, event);
    const point = nearest(from, event.pointerType === 'touch');
    actions.choose(point);
    if (point < 0) return;
    const [x, y] = frame().toPixels(board.state.points[point]);
    drag = { point, pointer: event.pointerId, from, offset: [x - from[0], y - from[1]], moved: false };
    element.setPointerCapture(event.pointerId);
  };

  element.onpointermove = event => {
    const at = placeIn(element, event);
    if (!drag) {
      const point = nearest(at, false);
      if (event.pointerType !== 'touch') actions.choose(point);
      element.style.cursor = point >= 0 ? 'grab' : typeof board.tool === 'number' ? 'crosshair' : '';
      return;
    }
    if (event.pointerId !== drag.pointer) return;
    // A click may wobble a little.
    drag.moved ||= Math.hypot(at[0] - drag.from[0], at[1] - drag.from[1]) >= 3;
    const to = [at[0] + drag.offset[0], at[1] + drag.offset[1]];
    if (drag.moved) actions.move(drag.point, dataAt(frame(), board.state.axes, to));
  };

  element.onpointerup = event => {
    if (event.button !== 0 || drag && event.pointerId !== drag.pointer) return;
    const [x, y] = placeIn(element, event);
    const { box } = frame();
    const isInside = x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;
    const pressed = drag;
    drag = undefined;
    if (pressed?.moved) return;
    if (typeof board.tool === 'number' && isInside) actions.add(dataAt(frame(), board.state.axes, [x, y]), board.tool);
    else if (pressed && board.tool === 'remove') actions.remove(pressed.point);
    else if (pressed && board.tool === 'relabel') actions.relabel(pressed.point);
  };

  element.onpointercancel = () => {
    drag = undefined;
  };
  element.onpointerleave = event => {
    // A finger leaves as it lifts, and the point that it chose should stay.
    if (event.pointerType !== 'touch') actions.choose(-1);
  };
};

/** @type {(element: HTMLElement, frame: () => Frame, board: Board, actions: Actions) => void} */
const onPlotKeys = (element, frame, board, actions) => {
  /** @type {(action: (point: number) => void) => () => void} */
  const onChosen = action => () => {
    if (board.chosen >= 0) action(board.chosen);
  };
  /** @type {(right: number, down: number) => () => void} */
  const step = (right, down) => onChosen(point => {
    const [x, y] = frame().toPixels(board.state.points[point]);
    actions.move(point, dataAt(frame(), board.state.axes, [x + 6 * right, y + 6 * down]));
  });
  const addInMiddle = () => {
    const { x, y, width, height } = frame().box;
    const middle = dataAt(frame(), board.state.axes, [x + width / 2, y + height / 2]);
    actions.choose(actions.add(middle, Number(board.tool) || 0));
  };
  const count = () => board.state.points.length;
  const editing = { a: addInMiddle, l: onChosen(actions.relabel), Delete: onChosen(actions.remove) };
  onKeys(element, {
    n: () => actions.choose(board.chosen + 1 < count() ? board.chosen + 1 : Math.min(0, count() - 1)),
    p: () => actions.choose((board.chosen > 0 ? board.chosen : count()) - 1),
    ArrowLeft: step(-1, 0),
    ArrowRight: step(1, 0),
    ArrowUp: step(0, -1),
    ArrowDown: step(0, 1),
    Escape: () => element.blur(),
    ...isOffered(board.data, 'points') ? { ...editing, Backspace: editing.Delete } : {},
  }, new AbortController().signal);
};

/** @type {(element: HTMLElement, frame: () => Frame, board: Board, actions: Actions) => void} */
export const onEditing = (element, frame, board, actions) => {
  element.tabIndex = 0;
  element.setAttribute('role', 'application');
  element.ariaLabel = 'The points and the model. The keys n and p choose a point, and the arrows move it.';
  onPlotPointers(element, frame, board, actions);
  onPlotKeys(element, frame, board, actions);
};
