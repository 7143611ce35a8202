// Renders Markdown and formulas with the parts that JupyterLab uses, set up as it sets them up.
// Node runs it with two arguments, the folder of those parts and a job's name. It reads the
// job's input as JSON, and writes the result as JSON.

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const [packages, job] = process.argv.slice(-2);

/** @param {string} name */
const load = name => import(pathToFileURL(join(packages, name)).href);

/**
 * Turns Markdown into HTML in which the formulas are still TeX.
 * @param {string[]} sources
 * @returns {Promise<string[]>}
 */
async function markdown(sources) {
  // removeMath asks which browser it is in, and Node before 21 has no navigator.
  if (!('navigator' in globalThis)) Object.assign(globalThis, { navigator: {} });
  const { marked } = await load('marked.mjs');
  const { removeMath, replaceMath } = await load('latex.mjs');
  return sources.map(source => {
    const { text, math } = removeMath(source);
    return replaceMath(marked.parse(text, { gfm: true }), math);
  });
}

/** @typedef {{html: string, errors: string[]}} Typeset */

/**
 * Typesets the formulas in pieces of HTML. A macro holds until the end of its notebook.
 * @param {string[][]} notebooks
 * @returns {Promise<{notebooks: Typeset[][], style: string}>}
 */
async function formulas(notebooks) {
  const require = createRequire(pathToFileURL(join(packages, 'marked.mjs')));
  const MathJax = await require('./mathjax/es5/node-main.js').init({
    loader: { load: ['input/tex-full', 'output/chtml'] },
    chtml: { fontURL: 'math-fonts', adaptiveCSS: false },
  });
  const { adaptor, output } = MathJax.startup;
  const { mathjax } = MathJax._.mathjax;
  const { TeX } = MathJax._.input.tex_ts;
  const { AllPackages } = MathJax._.input.tex.AllPackages;

  /** @type {string[]} */
  let errors = [];

  // JupyterLab has two more packages, which draw a mistake in red and do not report it.
  const newInput = () => new TeX({
    packages: AllPackages.filter((/** @type {string} */ name) => name !== 'noerrors' && name !== 'noundefined'),
    inlineMath: [['$', '$'], ['\\(', '\\)']],
    displayMath: [['$$', '$$'], ['\\[', '\\]']],
    processEscapes: true,
    processEnvironments: true,
    formatError: (/** @type {any} */ jax, /** @type {Error} */ error) => {
      errors.push(`${error.message} in ${jax.latex.trim()}`);
      return jax.formatError(error);
    },
  });

  /**
   * @param {any} input
   * @param {string} html
   * @returns {Typeset}
   */
  function typeset(input, html) {
    errors = [];
    // Every extension is loaded, so there is nothing left for \require to do.
    const source = html.replaceAll(/\\require\{[\w-]*\}/g, '');
    const page = mathjax.document(`<html><body>${source}</body></html>`, { InputJax: input, OutputJax: output });
    page.findMath().compile().getMetrics().typeset();
    let found = false;
    // Putting a formula in splits its text, which would move those that follow it.
    for (const item of page.math.reversed()) {
      found = true;
      // This is how MathJax writes a reference that it cannot resolve.
      if (/\\(eq)?ref\b/.test(item.math) && String(item.root).includes('???')) {
        errors.push(`${item.math.trim()} names no earlier equation that has both a \\label and a \\tag`);
      }
      if (!item.isEscaped) {
        adaptor.setAttribute(item.typesetRoot, 'role', 'math');
        adaptor.setAttribute(item.typesetRoot, 'aria-label', item.math.trim().replaceAll('&', '&amp;'));
      }
      item.updateDocument(page);
    }
    return { html: found ? adaptor.innerHTML(adaptor.body(page.document)) : html, errors };
  }

  return {
    notebooks: notebooks.map(pieces => {
      const input = newInput();
      return pieces.map(html => typeset(input, html));
    }),
    style: adaptor.textContent(MathJax.chtmlStylesheet()),
  };
}

try {
  const jobInput = JSON.parse(readFileSync(0, 'utf8'));
  const result = job === 'markdown' ? await markdown(jobInput) : await formulas(jobInput);
  process.stdout.write(JSON.stringify(result));
} catch (error) {
  // Node itself would first quote the failing line, which in MathJax is the whole library.
  console.error(error);
  process.exitCode = 1;
}
