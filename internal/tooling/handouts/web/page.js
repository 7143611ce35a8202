// The behaviour of a page of the site. It runs before the content, so that figures find the theme.
{
  // Figures follow the theme by the attribute that JupyterLab sets.
  const dark = matchMedia('screen and (prefers-color-scheme: dark)');
  const setTheme = () => {
    document.body.dataset.jpThemeLight = String(!dark.matches);
  };
  setTheme();
  dark.addEventListener('change', setTheme);

  /** @param {string} selector */
  const all = selector => [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector))];

  /** @param {HTMLElement} box */
  const markOverflow = box => {
    box.classList.toggle('more-right', box.scrollWidth - box.scrollLeft > box.clientWidth + 2);
  };

  // A wide formula is shrunk by up to a quarter. What is still too wide scrolls, and shows that it does.
  const fitToWidth = () => {
    const displayed = all('main mjx-container[display="true"]');
    for (const formula of displayed) {
      const content = /** @type {HTMLElement} */ (formula.firstElementChild);
      content.style.zoom = '';
      // MathJax gives a numbered formula the least width that keeps its number clear of it.
      content.style.minWidth = formula.style.minWidth;
    }
    const shares = displayed.map(formula => formula.clientWidth / formula.scrollWidth);
    displayed.forEach((formula, i) => {
      const content = /** @type {HTMLElement} */ (formula.firstElementChild);
      if (shares[i] < 1) content.style.zoom = String(Math.max(0.75, 0.98 * shares[i]));
    });

    const room = all('main')[0].clientWidth - 64;
    const long = all('main mjx-container:not([display])').filter(formula => formula.offsetWidth > room);
    long.forEach(formula => formula.classList.add('long'));

    for (const box of [...displayed, ...all('main :is(.long, .kb-table, .markdown table)')]) {
      markOverflow(box);
      box.onscroll = () => markOverflow(box);
    }
  };

  const addAnchors = () => {
    for (const heading of all('main :is(h2, h3, h4)[id]')) {
      const anchor = document.createElement('a');
      anchor.className = 'anchor';
      anchor.href = '#' + encodeURIComponent(heading.id);
      anchor.ariaLabel = 'Link to this section';
      heading.append(anchor);
    }
  };

  addEventListener('DOMContentLoaded', () => {
    const sidebar = /** @type {HTMLDetailsElement} */ (all('.sidebar')[0]);
    const wide = matchMedia('(min-width: 1200px)');
    const placeSidebar = () => {
      sidebar.open = wide.matches;
    };
    placeSidebar();
    wide.addEventListener('change', placeSidebar);
    const current = all('.sidebar [aria-current]')[0];
    if (current) sidebar.scrollTop = current.offsetTop - 120;

    addAnchors();
    document.fonts.ready.then(fitToWidth);
    let width = innerWidth;
    addEventListener('resize', () => {
      // A phone's height changes as it scrolls.
      if (innerWidth !== width) fitToWidth();
      width = innerWidth;
    });
    all('main')[0].addEventListener('toggle', fitToWidth, { capture: true });
  });
}
