// The search box. Its entries are loaded when it is first used.
{
  /** @typedef {{id: string, chapter: string, title: string, text: string}} Entry */

  const globals = /** @type {{MiniSearch: any, searchEntries: Entry[]}} */ (/** @type {unknown} */ (window));
  const box = /** @type {HTMLInputElement} */ (document.querySelector('search input'));
  const list = /** @type {HTMLElement} */ (document.querySelector('search .found'));
  const topFolder = box.dataset.top ?? '';

  /** @type {Promise<any> | undefined} */
  let index;

  /** @param {string} word */
  const plain = word => word.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

  const loadIndex = async () => {
    await new Promise(resolve => {
      const script = document.createElement('script');
      script.src = topFolder + 'assets/search-entries.js';
      script.onload = resolve;
      document.head.append(script);
    });
    const search = new globals.MiniSearch({
      fields: ['title', 'text'],
      storeFields: ['chapter', 'title', 'text'],
      // A number such as 4.2 is one word.
      tokenize: (/** @type {string} */ text) => text.match(/[\p{L}\p{N}]+(?:\.\d+)?/gu) ?? [],
      processTerm: plain,
      searchOptions: { boost: { title: 5 }, prefix: true, fuzzy: 0.12, combineWith: 'AND' },
    });
    search.addAll([...new Map(globals.searchEntries.map(entry => [entry.id, entry])).values()]);
    return search;
  };

  /**
   * @param {string} tag
   * @param {string} text
   */
  const element = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });

  /** @param {Entry & {terms: string[]}} hit */
  const listItem = hit => {
    const start = Math.max(0, hit.text.toLowerCase().indexOf(hit.terms[0]) - 60);
    const ending = start + 160 < hit.text.length ? '…' : '';
    const excerpt = (start > 0 ? '…' : '') + hit.text.slice(start, start + 160) + ending;
    const link = Object.assign(element('a', hit.title), { href: topFolder + hit.id });
    const item = element('li', '');
    item.append(link, element('small', hit.chapter), element('p', excerpt));
    return item;
  };

  const showHits = async () => {
    index ??= loadIndex();
    const hits = (await index).search(box.value).slice(0, 20);
    list.replaceChildren(...hits.length ? hits.map(listItem) : [element('li', 'Nothing has all these words.')]);
    list.hidden = box.value.trim() === '';
  };

  box.addEventListener('input', showHits);
  box.addEventListener('focus', showHits);
  box.addEventListener('keydown', event => {
    if (event.key === 'Enter') list.querySelector('a')?.click();
  });
  addEventListener('keydown', event => {
    if (event.key === 'Escape') list.hidden = true;
  });
  addEventListener('click', event => {
    if (event.target !== box) list.hidden = true;
  });
}
