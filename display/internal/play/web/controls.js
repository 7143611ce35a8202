// The controls: a bar of settings, and a bar of tools.
import { addElement } from '../../chart/script/util.js';
import { addMarker, addShape } from './svg.js';

/** @type {(data: PlaygroundData, name: string) => boolean} */
export const isOffered = (data, name) => !data.controls || data.controls.includes(name);

/** @type {(parent: Element, text: string, press: () => void) => HTMLElement} */
export const addButton = (parent, text, press) => Object.assign(addElement('button', parent), {
  type: 'button', textContent: text, onclick: press,
});

/** @type {(label: HTMLElement, choices: string[]) => HTMLSelectElement} */
const addSelect = (label, choices) => {
  const select = /** @type {HTMLSelectElement} */ (addElement('select', label));
  select.append(...choices.map(choice => new Option(choice)));
  return select;
};

/**
 * Each kind of control adds itself to a label, and returns the function that shows a value.
 * @typedef {(label: HTMLElement, control: Control, actions: Actions) => (value: any) => void} ControlKind
 */

/** @type {ControlKind} */
const addChoice = (label, control, actions) => {
  const select = addSelect(label, control.choices ?? []);
  select.onchange = () => actions.set(control.name, select.value);
  return value => {
    select.value = value;
  };
};

/** @type {ControlKind} */
const addSwitch = (label, control, actions) => {
  const input = Object.assign(document.createElement('input'), { type: 'checkbox' });
  label.prepend(input);
  input.onchange = () => actions.set(control.name, input.checked);
  return value => {
    input.checked = value;
  };
};

/** @type {ControlKind} */
const addSlider = (label, control, actions) => {
  const input = /** @type {HTMLInputElement} */ (addElement('input', label));
  const output = addElement('span', label, 'kb-value');
  const placeOf = control.log ? Math.log10 : Number;
  // The steps divide 1, so that the slider can stop at round numbers.
  const step = control.whole ? 1 : 0.02;
  const min = Math.floor(placeOf(Math.min(control.min, Number(control.value))) / step) * step;
  const max = placeOf(Math.max(control.max, Number(control.value)));
  Object.assign(input, { type: 'range', min: min.toFixed(2), max, step });
  input.oninput = () => {
    const place = input.valueAsNumber;
    actions.set(control.name, Number(control.log ? (10 ** place).toPrecision(3) : place.toFixed(2)));
  };
  return value => {
    input.valueAsNumber = placeOf(value);
    output.textContent = String(value).replace(/^-/, '−');
    input.setAttribute('aria-valuetext', String(value));
  };
};

/** @type {Record<string, ControlKind>} */
const controlKinds = { string: addChoice, boolean: addSwitch, number: addSlider };

/**
 * Adds the settings, and returns the function that brings them up to date.
 * @type {(parent: HTMLElement, board: Board, actions: Actions) => () => void}
 */
export const addSettings = (parent, board, actions) => {
  const bar = addElement('div', parent, 'kb-bar');
  /**
   * The controls on show, by their names and ranges. One that stays is never made anew, since it may be in use.
   * @type {Map<string, { label: HTMLElement, show: (value: any) => void }>}
   */
  const shown = new Map();
  /** @type {(control: Control) => string} */
  const keyOf = control => [control.name, control.min, control.max].join();

  return () => {
    const controls = board.answer.controls.filter(control => isOffered(board.data, control.name));
    for (const [key, { label }] of shown) {
      if (controls.some(control => keyOf(control) === key)) continue;
      label.remove();
      shown.delete(key);
    }
    controls.forEach((control, i) => {
      let made = shown.get(keyOf(control));
      if (!made) {
        const label = bar.insertBefore(document.createElement('label'), bar.children[i] ?? null);
        label.dataset.setting = control.name;
        label.append(control.label);
        made = { label, show: controlKinds[typeof control.value](label, control, actions) };
        shown.set(keyOf(control), made);
      }
      made.show(board.state.settings[control.name] ?? control.value);
      made.label.inert = !!control.idle;
    });
  };
};

/** @type {(group: HTMLElement, board: Board, actions: Actions) => void} */
const fillTools = (group, { state, data, dark }, actions) => {
  /** @type {(tool: string | number, text: string) => HTMLElement} */
  const addTool = (tool, text) => {
    const button = addButton(group, text, () => actions.useTool(tool));
    button.dataset.tool = String(tool);
    return button;
  };
  group.replaceChildren();
  addTool('move', 'Move');
  if (!state.classes) addTool(0, 'Add');
  state.classes?.forEach(({ name }, i) => {
    const button = addTool(i, 'Add');
    button.ariaLabel = `Add to ${name}`;
    button.title = button.ariaLabel;
    addMarker(addShape('svg', button, { class: 'kb-key', viewBox: '-8 -8 16 16' }), [0, 0], data.markers[i], dark);
  });
  if (state.classes) addTool('relabel', 'Relabel');
  addTool('remove', 'Remove');
};

/**
 * Adds the tools, the data sets and the reset button, and returns the function that brings them up to date.
 * @type {(parent: HTMLElement, board: Board, actions: Actions) => () => void}
 */
export const addTools = (parent, board, actions) => {
  const bar = addElement('div', parent, 'kb-bar');
  const group = addElement('div', bar, 'kb-tools');
  group.hidden = !isOffered(board.data, 'points');
  if (isOffered(board.data, 'data')) {
    const select = addSelect(bar, ['Other data…', ...board.answer.dataSets]);
    select.ariaLabel = 'Replace the points with a built-in data set';
    select.className = 'kb-data';
    select.onchange = () => {
      if (select.selectedIndex > 0) actions.pick(select.value);
      select.selectedIndex = 0;
    };
  }
  addButton(bar, 'Reset', actions.reset).className = 'kb-reset';

  let filledFor = '';
  return () => {
    const wanted = JSON.stringify([board.state.classes, board.dark]);
    if (wanted !== filledFor) fillTools(group, board, actions);
    filledFor = wanted;
    for (const button of group.querySelectorAll('button')) {
      button.ariaPressed = String(button.dataset.tool === String(board.tool));
    }
  };
};
