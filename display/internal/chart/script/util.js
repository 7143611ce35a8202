// Small helpers that the other files share.

/** @type {(value: number, lo: number, hi: number) => number} */
export const clamp = (value, lo, hi) => Math.max(lo, Math.min(hi, value));

/** @type {(values: number[]) => number} */
export const largest = values => values.reduce((a, b) => Math.max(a, b), 0);

/** @type {(value: unknown) => boolean} */
const isObject = value => value?.constructor === Object;

/**
 * Returns the defaults with the given options laid over them, at every depth.
 * @type {(defaults: Options, given: Options | undefined) => Options}
 */
export const merge = (defaults, given) => {
  const merged = { ...defaults };
  for (const [key, value] of Object.entries(given ?? {})) {
    merged[key] = isObject(value) && isObject(merged[key]) ? merge(merged[key], value) : value ?? merged[key];
  }
  return merged;
};

/** @type {(tag: string, parent: Element, className?: string) => HTMLElement} */
export const addElement = (tag, parent, className = '') => {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  return element;
};

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement('canvas').getContext('2d'));

/** @type {(text: string, font: Font, scale?: number, weight?: string) => number} */
export const textWidth = (text, font, scale = 1, weight = '') => {
  ruler.font = `${weight} ${font.size * scale}px ${font.family}`;
  return largest(text.split('\n').map(line => ruler.measureText(line).width));
};

/**
 * Shortens text, with an ellipsis, until it fits the width.
 * @type {(text: string, width: number, font: Font, scale?: number) => string}
 */
export const shorten = (text, width, font, scale = 1) => {
  if (text.includes('\n')) return text.split('\n').map(line => shorten(line, width, font, scale)).join('\n');
  const letters = [...text].slice(0, 300);
  let short = text;
  while (letters.length > 1 && textWidth(short, font, scale) > width + 0.5) {
    letters.pop();
    short = letters.join('') + '…';
  }
  return short;
};

/**
 * Breaks text between words into lines that fit, as far as the words allow.
 * @type {(text: string, fits: (line: string) => boolean) => string[]}
 */
export const wrap = (text, fits) => text.split('\n').flatMap(paragraph => {
  const [first, ...words] = paragraph.split(' ');
  const lines = [first];
  for (const word of words) {
    const longer = `${lines.at(-1)} ${word}`;
    if (fits(longer)) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
});

/**
 * Returns the options for text in a drawing's font and one of its theme's colours.
 * @type {(d: Drawing, color: keyof Theme, scale?: number) => Options}
 */
export const textStyle = (d, color, scale = 1) => {
  const { font, theme } = d.extras;
  return { color: theme[color][d.dark], fontFamily: font.family, fontSize: font.size * scale };
};

/** @type {() => State} */
export const newState = () => ({ hidden: new Set(), windows: [], range: [0, 1], angle: null });

/**
 * Downloads the chart as it now looks.
 * @type {(chart: Chart, backgroundColor: string) => void}
 */
export const savePicture = (chart, backgroundColor) => {
  const link = document.createElement('a');
  link.href = chart.getDataURL({ pixelRatio: 2, backgroundColor, excludeComponents: ['toolbox'] });
  link.download = 'figure.png';
  link.click();
};

/**
 * Calls the action for each key that has one, and keeps that key from the page.
 * @type {(element: HTMLElement, actions: Record<string, () => void>, signal: AbortSignal) => void}
 */
export const onKeys = (element, actions, signal) => {
  element.addEventListener('keydown', event => {
    const isShortcut = event.metaKey || event.ctrlKey !== event.altKey;
    const key = event.shiftKey && event.key.startsWith('Arrow') ? `Shift+${event.key}` : event.key;
    if (!isShortcut && Object.hasOwn(actions, key)) {
      event.preventDefault();
      event.stopPropagation();
      actions[key]();
    }
  }, { signal });
};

/**
 * Returns actions for the keys 1 to 9 and 0, which stand for the first ten entries of a legend.
 * @type {(toggle: (index: number) => void) => Record<string, () => void>}
 */
export const digitKeys = toggle => Object.fromEntries([...'1234567890'].map((key, i) => [key, () => toggle(i)]));
