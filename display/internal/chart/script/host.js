// What a figure needs from the page round it: ECharts, the theme, its picture, and word of its removal.

/**
 * Runs a script with "define" hidden, or else a module loader on the page would capture it.
 * @type {(url: string, options?: RequestInit) => Promise<ECharts | undefined>}
 */
const runScript = async (url, options) => {
  const response = await fetch(url, options);
  if (!response.ok) throw new Error(url);
  new Function('define', 'exports', 'module', await response.text()).call(window);
  return window.echarts;
};

/**
 * Takes ECharts from the page, else from Jupyter, else from the CDN. The figures of a page share one download.
 * @type {(data: FigureData) => Promise<ECharts | undefined>}
 */
export const loadECharts = async data => {
  if (window.echarts) return window.echarts;
  const config = document.getElementById('jupyter-config-data')?.textContent;
  const remote = () => runScript(data.cdn, { integrity: data.integrity });
  window.kernelbookECharts ??= config ? runScript(JSON.parse(config).baseUrl + data.local).catch(remote) : remote();
  try {
    return await window.kernelbookECharts;
  } catch {
    // The next figure may try again.
    window.kernelbookECharts = undefined;
    return undefined;
  }
};

const prefersDark = matchMedia('(prefers-color-scheme: dark)');

/**
 * Only a saved page follows the system's theme: any other host may stay white whatever that is.
 * @type {(ownPage: boolean) => boolean}
 */
export const isDark = ownPage => {
  if (ownPage) return prefersDark.matches;
  const darkEditor = '.vscode-dark, .vscode-high-contrast:not(.vscode-high-contrast-light)';
  return document.body.dataset.jpThemeLight === 'false' || document.body.matches(darkEditor);
};

/**
 * Calls changed whenever the theme or the root's size may have changed, until the signal aborts.
 * @type {(root: HTMLElement, changed: () => void, signal: AbortSignal) => void}
 */
export const watchHost = (root, changed, signal) => {
  const theme = new MutationObserver(changed);
  theme.observe(document.body, { attributeFilter: ['data-jp-theme-light', 'class'] });
  prefersDark.addEventListener('change', changed, { signal });
  // Drawing changes the root's height, which an observer's own callback must not do.
  const size = new ResizeObserver(() => requestAnimationFrame(changed));
  size.observe(root);
  signal.addEventListener('abort', () => {
    theme.disconnect();
    size.disconnect();
  });
};

/**
 * Calls start each time the root joins the page, with a signal that aborts when it leaves. A cleared output
 * cannot be told from one that JupyterLab has set aside while it is out of sight, so both are treated alike.
 * @type {(root: HTMLElement, start: (signal: AbortSignal) => void) => void}
 */
export const whileAttached = (root, start) => {
  const tag = 'kb-presence';
  if (!customElements.get(tag)) customElements.define(tag, presenceElement());
  const presence = document.createElement(tag);
  presence.addEventListener('attach', () => {
    const controller = new AbortController();
    presence.addEventListener('detach', () => controller.abort(), { once: true });
    start(controller.signal);
  });
  root.append(presence);
};

/** The class lives as long as the page, so it is made where it can hold on to no figure. */
const presenceElement = () => class extends HTMLElement {
  connectedCallback() {
    this.dispatchEvent(new Event('attach'));
  }

  disconnectedCallback() {
    this.dispatchEvent(new Event('detach'));
  }
};

/**
 * Finds the figure's picture just before it, describes it, and returns the output that holds it.
 * @type {(root: HTMLElement, data: FigureData | PlaygroundData) => Promise<Element | undefined>}
 */
export const findPicture = async (root, { picture, description }) => {
  if (!picture) return undefined;
  /** @type {Element | null} */
  let own = root;
  for (; own && own !== document.body; own = own.parentElement) {
    const before = own.previousElementSibling;
    const images = before instanceof HTMLImageElement ? [before] : [...before?.querySelectorAll('img') ?? []];
    const image = images.at(-1);
    if (!before || !image || image.closest('.kb-figure')) continue;
    // Its size is not known until it has loaded. One that fails to load has none, and does not match.
    if (!image.complete) await image.decode().catch(() => {});
    if (image.naturalWidth !== picture[0] || image.naturalHeight !== picture[1]) return undefined;
    image.alt = description;
    const holdsMore = images.length > 1 || before.textContent?.trim();
    return holdsMore && !before.matches('.jp-OutputArea-child') ? image : before;
  }
  return undefined;
};
