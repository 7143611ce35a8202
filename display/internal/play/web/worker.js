// Runs kml apart from the page, so that no fit can freeze it. Go's wasm_exec.js comes before this file.
// The first message is the WebAssembly, and each later one a request.

/** @type {{ Go: any, kernelbookReply?: (request: string) => string | Error }} */
const scope = /** @type {any} */ (self);

/** @type {(base64: string) => Promise<void>} */
const startGo = async base64 => {
  const packed = await fetch(`data:application/gzip;base64,${base64}`);
  const unpacked = packed.body?.pipeThrough(new DecompressionStream('gzip'));
  const go = new scope.Go();
  const { instance } = await WebAssembly.instantiate(await new Response(unpacked).arrayBuffer(), go.importObject);
  // The program never ends, so this is not awaited. It has defined its function when the call returns.
  go.run(instance);
};

addEventListener('message', async ({ data }) => {
  try {
    const reply = scope.kernelbookReply ? scope.kernelbookReply(data) : await startGo(data).then(() => 'null');
    if (typeof reply !== 'string') throw reply ?? new Error('the library has crashed');
    postMessage({ reply });
  } catch (error) {
    postMessage({ error: /** @type {Error} */ (error).message });
  }
});
