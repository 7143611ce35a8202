// What the browser tests ask of a page. Charts are numbered in the order in which they appear.
const errors = [];
addEventListener('error', event => errors.push(event.message));
addEventListener('unhandledrejection', event => errors.push(String(event.reason)));
console.error = error => errors.push(String(error.stack ?? error));

const one = selector => document.querySelector(selector);
const all = selector => [...document.querySelectorAll(selector)];
const painted = () => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
const shown = selector => one(selector).checkVisibility();
const charts = () => all('[_echarts_instance_]').map(element => echarts.getInstanceByDom(element));
const canvas = n => charts()[n].getDom().querySelector('canvas');
const tip = () => all('.kb-tooltip').filter(e => e.style.visibility !== 'hidden').map(e => e.textContent).join();

const pixels = n => {
  const { width, height } = canvas(n);
  return new Uint32Array(canvas(n).getContext('2d').getImageData(0, 0, width, height).data.buffer);
};
const checksum = n => pixels(n).reduce((sum, pixel) => (Math.imul(sum, 31) + pixel) | 0, 0);

// The number of pixels that have a hue. Axes and text are grey.
const coloured = n => pixels(n).reduce((count, pixel) => {
  const [red, green, blue] = [pixel & 255, pixel >> 8 & 255, pixel >> 16 & 255];
  return count + (pixel >>> 24 > 100 && Math.max(red, green, blue) - Math.min(red, green, blue) > 60);
}, 0);

const inWindow = (n, x, y) => {
  const box = charts()[n].getDom().getBoundingClientRect();
  return [box.x + x, box.y + y];
};
const plot = n => charts()[n].getModel().getComponent('grid').coordinateSystem.getRect();

// The place at given shares of a plot's width and height, from its top left corner.
const inPlot = (n, x, y) => inWindow(n, plot(n).x + x * plot(n).width, plot(n).y + y * plot(n).height);

const colorAt = (n, [x, y]) => {
  const box = canvas(n).getBoundingClientRect();
  const density = canvas(n).width / box.width;
  return [...canvas(n).getContext('2d').getImageData((x - box.x) * density, (y - box.y) * density, 1, 1).data].join();
};

const elements = n => charts()[n].getZr().storage.getDisplayList(true);
const boxOf = element => {
  const box = element.getBoundingRect().clone();
  if (element.transform) box.applyTransform(element.transform);
  return box;
};
const centre = (n, element) => {
  const box = boxOf(element);
  return inWindow(n, box.x + box.width / 2, box.y + box.height / 2);
};
const textElements = n => elements(n).filter(e => e.type === 'tspan' && e.style.text);
const texts = n => textElements(n).map(e => e.style.text);
const legend = n => charts()[n].getOption().legend[0].data.map(entry => entry.name);
const hasMarks = (n, name) => charts()[n].getOption().series.some(s => s?.name === name && s.data.length > 0);
const legendEntry = (n, i) => centre(n, textElements(n).findLast(e => e.style.text === legend(n)[i]));
const button = (n, title) => centre(n, elements(n).find(e => e.__title === title));
const handles = n => elements(n).filter(e => e.draggable && e.type === 'path').map(e => centre(n, e));

// The texts that reach past the chart's edge or touch another. Slanted ones are left out.
const crowded = n => {
  const level = textElements(n).filter(e => Math.abs(e.transform?.[0] * e.transform?.[1] || 0) < 0.01);
  return level.filter(e => {
    const box = boxOf(e);
    const isCut = box.x < -1 || box.y < -1 || box.x + box.width > charts()[n].getWidth() + 1
      || box.y + box.height > charts()[n].getHeight() + 1;
    return isCut || level.some(other => other.parent !== e.parent && boxOf(other).intersect(box));
  }).map(e => e.style.text);
};
