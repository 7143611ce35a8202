// Starts reveal.js, and scales each slide's content so that it fits.
{
  const { Reveal, RevealNotes } = /** @type {{Reveal: any, RevealNotes: any}} */ (/** @type {unknown} */ (window));

  // Figures follow the theme by the attribute that JupyterLab sets.
  document.body.dataset.jpThemeLight = String(!matchMedia('(prefers-color-scheme: dark)').matches);

  /**
   * Finds the largest scale, up to a limit, at which the content fits its room. The content is
   * laid out wider as it gets smaller, so that it always fills the slide's width.
   * @param {HTMLElement} content
   * @param {number} limit
   */
  const fit = (content, limit) => {
    const room = /** @type {HTMLElement} */ (content.parentElement);
    if (room.clientWidth === 0) return;
    let scale = limit;
    for (; scale > 0.05; scale *= 0.96) {
      content.style.width = `${room.clientWidth / scale}px`;
      const fitsAcross = content.scrollWidth <= content.clientWidth + 1 &&
        [...content.querySelectorAll('.kb-table')].every(table => table.scrollWidth <= table.clientWidth + 1);
      if (fitsAcross && content.offsetHeight * scale <= room.clientHeight) break;
    }
    content.style.transform = `scale(${scale})`;
    content.dataset.scale = String(scale);
  };

  /** @param {HTMLElement} content */
  const fitAfresh = content => fit(content, content.querySelector('.output > img') ? 1.4 : 1.15);

  // A live figure changes its height as it draws. Only shrinking in answer cannot go on for ever.
  const watcher = new ResizeObserver(changes => requestAnimationFrame(() => {
    for (const { target } of changes) {
      const content = /** @type {HTMLElement} */ (target);
      if (content.dataset.scale) fit(content, Number(content.dataset.scale));
      else fitAfresh(content);
    }
  }));

  Reveal.initialize({
    width: 1280,
    height: 720,
    center: false,
    hash: true,
    slideNumber: 'c/t',
    transition: 'none',
    scrollActivationWidth: null,
    plugins: [RevealNotes],
  }).then(() => document.fonts.ready).then(() => {
    document.querySelectorAll('.content').forEach(content => watcher.observe(content));
  });

  addEventListener('toggle', event => {
    const content = /** @type {HTMLElement} */ (event.target).closest('.content');
    if (content) fitAfresh(/** @type {HTMLElement} */ (content));
  }, { capture: true });

  // A place in this chapter is not a slide, so links lead to the chapter's page.
  const page = location.pathname.replace(/\.slides(\.html)?$/, '.html');
  for (const link of /** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll('.content a[href]'))) {
    if (link.getAttribute('href')?.startsWith('#')) link.href = page + link.hash;
    link.target = '_blank';
  }

  // A drag on a figure moves the figure, and not the deck.
  document.querySelectorAll('.kb-figure').forEach(figure => figure.setAttribute('data-prevent-swipe', ''));
}
