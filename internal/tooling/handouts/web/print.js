// On paper nothing unfolds or scrolls, so folds are opened and what is too wide is shrunk.
{
  for (const fold of document.querySelectorAll('details')) fold.open = true;

  const shrink = () => {
    const selector = 'table, mjx-container[display="true"] > mjx-math';
    const things = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector))];
    // All are measured before any is changed, so that the page is laid out only twice.
    const shares = things.map(thing => {
      const holder = /** @type {HTMLElement} */ (thing.closest('.cell'));
      const parent = /** @type {HTMLElement} */ (thing.parentElement);
      const indent = 2 * (parent.getBoundingClientRect().left - holder.getBoundingClientRect().left);
      return (holder.clientWidth - indent) / Math.max(thing.offsetWidth, thing.scrollWidth);
    });
    things.forEach((thing, i) => {
      if (shares[i] >= 0.995) return;
      thing.style.zoom = String(0.97 * shares[i]);
      /** @type {HTMLElement} */ (thing.parentElement).style.minWidth = '0';
    });
  };
  addEventListener('load', () => document.fonts.ready.then(shrink));
}
