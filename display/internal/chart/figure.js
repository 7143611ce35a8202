// Replaces a figure's picture by a live chart. Lines are joined before use, so each
// statement ends in a semicolon and each comment has a line to itself.
async function (script, data) {
  const root = script && script.parentNode;
  if (!root || root.dataset.chart) return;
  const add = (parent, tag, css) => {
    const el = parent.appendChild(document.createElement(tag));
    el.style.cssText = css;
    return el;
  };

  // ECharts is taken from the page, else from Jupyter, else from the CDN. It is run with
  // "define" hidden, or a module loader on the page would capture it.
  const load = async (url, options) => {
    const response = await fetch(url, options);
    if (!response.ok) throw new Error(url);
    new Function('define', 'exports', 'module', await response.text()).call(window);
    return window.echarts;
  };
  const config = document.getElementById('jupyter-config-data');
  const remote = () => load(data.cdn, { integrity: data.integrity });
  window.kernelbookECharts ||= window.echarts ? Promise.resolve(window.echarts)
    : config ? load(JSON.parse(config.textContent).baseUrl + data.local).catch(remote) : remote();
  const echarts = await window.kernelbookECharts.catch(() => { window.kernelbookECharts = null; });
  if (!echarts) return;

  const live = add(root, 'div', 'display:none;overflow:hidden');
  live.className = 'kb-live';
  const width = Math.max(...data.frames.map(f => f.xAxis.max));
  const height = Math.max(...data.frames.map(f => f.yAxis.max));
  const hidden = new Set(), turn = { yaw: 0, pitch: 0 };
  let index = data.start, caption;
  if (data.captions) {
    const bar = add(live, 'label', `display:flex;gap:12px;align-items:center;height:26px;max-width:${width}px;font-size:13px`);
    const slider = add(bar, 'input', 'flex:0 1 220px;margin-left:50px;accent-color:#0072b2');
    Object.assign(slider, { type: 'range', min: 0, max: data.frames.length - 1, value: index });
    slider.oninput = () => { index = +slider.value; draw(); };
    slider.onkeydown = e => e.key.startsWith('Arrow') && e.stopPropagation();
    caption = add(bar, 'span', 'white-space:nowrap');
  }
  const holder = add(live, 'div', '');
  const stage = add(holder, 'div', `width:${width}px;height:${height}px;transform-origin:0 0`);
  const chart = echarts.init(stage, null, { width, height, devicePixelRatio: Math.max(2, devicePixelRatio) });

  // Colours come as "light|dark".
  const dark = () => document.body.dataset.jpThemeLight === 'false' || document.body.classList.contains('vscode-dark');
  const paint = c => c && c.includes('|') ? c.split('|')[+dark()] : c;
  const tooltip = text => echarts.format.encodeHTML(text).replaceAll('\n', '<br>');
  const raster = r => {
    const zoom = Math.ceil(2 * (r.box[2] - r.box[0]) / r.cols), tall = Math.ceil(2 * (r.box[3] - r.box[1]) / r.rows);
    const image = Object.assign(document.createElement('canvas'), { width: r.cols * zoom, height: r.rows * tall });
    const pen = image.getContext('2d'), ramp = r.ramp.map(c => echarts.color.parse(paint(c)));
    r.values.forEach((v, n) => {
      if (typeof v !== 'number') return;
      const t = Math.min(1, Math.max(0, (v / 2 - r.lo / 2) / (r.hi / 2 - r.lo / 2)));
      pen.fillStyle = `rgba(${echarts.color.fastLerp(t, ramp)})`;
      pen.fillRect(n % r.cols * zoom, Math.floor(n / r.cols) * tall, zoom, tall);
    });
    return { type: 'image', silent: true, style: { image, x: r.box[0], y: r.box[1], width: r.box[2] - r.box[0], height: r.box[3] - r.box[1] } };
  };

  // A solid series has three coordinates a point; this is scene.Camera's projection.
  const place = (s, flat) => {
    const camera = data.frames[index].cameras[s.camera - 1], out = [];
    for (let i = 0; i < flat.length; i += camera ? 3 : 2) {
      if (!camera) { out.push([flat[i], flat[i + 1]]); continue; }
      const yaw = camera.yaw + turn.yaw, pitch = camera.pitch + turn.pitch, [x, y, z] = flat.slice(i, i + 3);
      const right = x * Math.cos(yaw) - y * Math.sin(yaw), away = x * Math.sin(yaw) + y * Math.cos(yaw);
      out.push([camera.x + camera.scale * right, camera.y - camera.scale * (z * Math.cos(pitch) + away * Math.sin(pitch)), z * Math.sin(pitch) - away * Math.cos(pitch)]);
    }
    return out;
  };
  const element = (s, item, opacity) => {
    const style = { ...item.style, fill: paint(item.style.fill), stroke: paint(item.style.stroke), opacity, lineJoin: 'round' };
    const shared = { silent: !item.tip && !s.toggles, emphasisDisabled: true, cursor: s.toggles ? 'pointer' : 'default' };
    if (item.at) {
      const [x, y] = place(s, item.at)[0];
      return { ...shared, type: 'text', x, y, rotation: item.rotation || 0, style: { ...style, verticalAlign: 'middle', fontFamily: 'Liberation Sans, Arial, Helvetica, DejaVu Sans, sans-serif' } };
    }
    const outline = path => path.length ? 'M' + place(s, path).map(p => p[0] + ' ' + p[1]).join('L') + (item.closed ? 'Z' : '') : '';
    return { ...shared, type: 'path', shape: { pathData: (item.paths || []).map(outline).join('') || 'M0 0' }, style };
  };
  const series = (s, n) => {
    const opacity = hidden.has(s.toggles) ? 0.3 : 1;
    const depth = !s.camera ? 0 : s.items && s.items[0].at ? 2 : Math.sign(place(s, s.side)[0][2]);
    const shared = { type: s.type, z: 1e4 * (depth + 2) + n, clip: false, progressive: 0, toggles: s.toggles };
    if (s.type === 'scatter') {
      const { color, borderColor } = s.itemStyle, clear = c => c === 'none' ? 'transparent' : paint(c);
      return { ...shared, symbol: s.symbol, symbolSize: s.symbolSize, symbolRotate: s.symbolRotate, silent: !s.tips && !s.toggles,
        itemStyle: { ...s.itemStyle, color: clear(color), borderColor: clear(borderColor), opacity },
        data: place(s, s.points || []).map(p => p.slice(0, 2)), tooltip: { formatter: p => s.tips ? tooltip(s.tips[p.dataIndex]) : '' } };
    }
    const items = s.items || [{}];
    return { ...shared, data: items.map(() => [0, 0]), tooltip: { formatter: p => tooltip(items[p.dataIndex].tip || '') },
      renderItem: p => s.raster ? raster(s.raster) : { ...element(s, items[p.dataIndex], opacity), z2: p.dataIndex } };
  };
  let shown;
  const draw = () => {
    const f = data.frames[index];
    shown = f.series.filter(s => !hidden.has(s.name));
    if (caption) caption.textContent = data.captions[index];
    chart.setOption({ ...f, xAxis: { ...f.xAxis, max: width }, yAxis: { ...f.yAxis, max: height }, series: shown.map(series),
      tooltip: { ...f.tooltip, confine: true, className: 'kb-tooltip', backgroundColor: paint(f.tooltip.backgroundColor), borderColor: '#888',
        transitionDuration: 0, textStyle: { fontSize: 12, color: dark() ? '#eee' : '#222' } } }, true);
  };

  chart.on('click', e => {
    const name = shown[e.seriesIndex].toggles;
    if (name) { hidden.delete(name) || hidden.add(name); draw(); }
  });
  chart.getZr().on('mousemove', e => {
    const r = shown.map(s => s.raster).find(r => r && r.rowNames && e.offsetX > r.box[0] && e.offsetX < r.box[2] && e.offsetY > r.box[1] && e.offsetY < r.box[3]);
    if (!r) return;
    const row = Math.floor((e.offsetY - r.box[1]) / (r.box[3] - r.box[1]) * r.rows), col = Math.floor((e.offsetX - r.box[0]) / (r.box[2] - r.box[0]) * r.cols);
    const text = tooltip(`${r.rowNames[row]}\n${r.colNames[col]}\n${r.rounded ? '≈ ' : ''}${r.values[row * r.cols + col]}`);
    queueMicrotask(() => chart.dispatchAction({ type: 'showTip', x: e.offsetX, y: e.offsetY, tooltip: { formatter: () => text } }));
  });
  stage.onpointermove = e => {
    if (e.buttons !== 1 || !data.frames[index].cameras.length) return;
    turn.yaw += e.movementX / 100;
    turn.pitch = Math.min(1.2, Math.max(-1.8, turn.pitch + e.movementY / 100));
    draw();
  };
  const fit = () => {
    const scale = Math.min(1, root.clientWidth / width || 1);
    stage.style.transform = `scale(${scale})`;
    holder.style.cssText = `height:${height * scale}px;width:0`;
  };
  const resized = new ResizeObserver(() => requestAnimationFrame(fit));
  resized.observe(root);
  const self = new WeakRef(root);
  root.redraw = draw;
  (window.kernelbookFigures ||= (() => {
    const all = [];
    new MutationObserver(() => all.forEach(f => f.deref()?.redraw())).observe(document.body, { attributeFilter: ['data-jp-theme-light', 'data-vscode-theme-kind'] });
    return all;
  })()).push(self);

  draw();
  fit();
  root.querySelector('img').style.display = 'none';
  live.style.display = '';
  root.dataset.chart = 'drawn';
}
