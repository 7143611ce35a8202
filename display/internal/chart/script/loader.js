// All of a playground that a notebook holds. It fetches the rest when the reader comes near.

/**
 * A saved page has the script already. A handout names its copy, and Jupyter serves one.
 * @type {(local: string) => Promise<StartPlayground | undefined>}
 */
const loadPlayground = local => new Promise(resolve => {
  const copy = document.querySelector('meta[name="kernelbook-playground"]')?.getAttribute('content');
  const config = document.getElementById('jupyter-config-data')?.textContent;
  const address = copy ?? (config && JSON.parse(config).baseUrl + local);
  if (window.kernelbookPlayground || !address) {
    resolve(window.kernelbookPlayground);
    return;
  }
  // A page that is opened from disk may run a script, but may not fetch one.
  const script = document.createElement('script');
  script.src = address;
  script.onload = () => resolve(window.kernelbookPlayground);
  script.onerror = () => resolve(undefined);
  document.head.append(script);
});

/**
 * The script's entry. Unless the playground runs, the picture stays.
 * @type {(script: Element | null, data: PlaygroundData) => void}
 */
export const showFigure = (script, data) => {
  const root = script?.parentElement;
  if (!root) return;
  const start = async () => {
    if (document.readyState === 'loading') {
      await new Promise(resolve => document.addEventListener('DOMContentLoaded', resolve));
    }
    window.kernelbookPlaygroundLoad ??= loadPlayground(data.local);
    const startPlayground = await window.kernelbookPlaygroundLoad;
    if (!startPlayground) throw new Error('its script is not here');
    await startPlayground(root, data);
  };
  /** @type {(error: Error) => void} */
  const explain = error => {
    root.dataset.chart = 'failed';
    const note = root.appendChild(document.createElement('p'));
    note.className = 'kb-still';
    note.textContent = `This playground is only a picture, because ${error.message}. `
      + 'It moves in "kernelbook lab", in handouts, and when saved as .html.';
  };
  const observer = new IntersectionObserver(entries => {
    if (!entries.some(entry => entry.isIntersecting)) return;
    observer.disconnect();
    start().catch(explain);
  }, { rootMargin: '300px' });
  // The root has no height yet, so watch what holds the picture too.
  observer.observe(root.closest('.jp-OutputArea, .cell') ?? root.parentElement ?? root);
};
