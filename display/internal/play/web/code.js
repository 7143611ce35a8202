// The Go cell that reproduces what is on screen.
import { addElement } from '../../chart/script/util.js';
import { addButton } from './controls.js';

/**
 * Adds the button that copies the cell and shows it, and returns the function that brings it up to date.
 * @type {(parent: HTMLElement, board: Board) => () => void}
 */
export const addCode = (parent, board) => {
  const holder = addElement('div', parent, 'kb-code');
  const button = addButton(holder, 'Copy the Go cell', async () => {
    try {
      await navigator.clipboard.writeText(board.answer.cell);
      status.textContent = 'Copied. Paste it into a code cell.';
    } catch {
      // A page without HTTPS has no clipboard, unless it is on this machine.
      status.textContent = 'Press Ctrl+C or ⌘C to copy it.';
      text.select();
    }
    text.hidden = false;
    text.focus({ preventScroll: true });
  });
  button.className = 'kb-copy';
  const status = addElement('span', holder);
  status.setAttribute('role', 'status');
  const text = /** @type {HTMLTextAreaElement} */ (addElement('textarea', holder));
  Object.assign(text, { readOnly: true, hidden: true, rows: 8, wrap: 'off', ariaLabel: 'The Go cell' });

  return () => {
    if (text.value === board.answer.cell) return;
    text.value = board.answer.cell;
    text.hidden = true;
    status.textContent = '';
  };
};
