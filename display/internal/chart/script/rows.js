// Shares the page's width among the panels of a row.
import { clamp } from './util.js';

/** @type {(panels: PanelData[], width: (panel: PanelData) => number) => number} */
const totalWidth = (panels, width) => panels.reduce((sum, panel) => sum + width(panel), 0);

/**
 * Below this width a panel is too crowded, and its row is broken instead.
 * @type {(panel: PanelData) => number}
 */
const leastWidth = panel => panel.sized ? panel.width : clamp(0.68 * panel.width, Math.min(panel.width, 270), 420);

/**
 * Breaks a row into as few lines as fit the room, of about equal length. Each is a list of indexes.
 * @type {(row: PanelData[], room: number) => number[][]}
 */
const breakRow = (row, room) => {
  for (let count = 1; ; count++) {
    const length = Math.ceil(row.length / count);
    const lines = [];
    for (let i = 0; i < row.length; i += length) lines.push([...row.keys()].slice(i, i + length));
    const fits = lines.every(line => totalWidth(line.map(i => row[i]), leastWidth) <= room);
    if (fits || length <= 1) return lines;
  }
};

/**
 * Returns the lines of a row, with the size of each panel.
 * @type {(row: PanelData[], room: number) => { index: number, width: number, height: number }[][]}
 */
export const fitRow = (row, room) => {
  // Panels are designed for a page of about 860 pixels. They grow on wider ones, but not past the window's height.
  const tallest = Math.max(...row.map(panel => panel.height));
  const growth = clamp(Math.min(room / 860, 0.85 * innerHeight / tallest), 1, 2);
  const lines = breakRow(row, room);
  const scales = lines.map(line => {
    const panels = line.map(i => row[i]);
    const fixed = totalWidth(panels, panel => panel.sized ? panel.width : 0);
    const flexible = totalWidth(panels, panel => panel.sized ? 0 : panel.width);
    return flexible ? Math.min(growth, (room - fixed) / flexible) : 1;
  });
  return lines.map((line, n) => line.map(index => {
    const panel = row[index];
    // A short last line keeps the scale of the first, so that their columns line up.
    const scale = line.length < lines[0].length ? Math.min(scales[0], scales[n]) : scales[n];
    const width = Math.floor(Math.min(room, panel.width * (panel.sized ? 1 : scale)));
    const height = Math.round(panel.height * (panel.sized ? 1 : Math.max(scale, 0.9)));
    return { index, width, height };
  }));
};
