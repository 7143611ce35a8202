// The page's one worker, which all its playgrounds share. It takes one request at a time.

/** A request that nobody waits for any more is given up after this many milliseconds. */
const patience = 1000;
/** Any request is given up after this many. */
const longestFit = 20000;

/** @type {(worker: Worker, message: string) => Promise<any>} */
const exchange = (worker, message) => new Promise((resolve, reject) => {
  worker.onmessage = ({ data }) => data.error ? reject(new Error(data.error)) : resolve(JSON.parse(data.reply));
  worker.onerror = () => reject(new Error('this page may not start a worker'));
  worker.postMessage(message);
});

/**
 * Resolves when a request should be given up, or rejects when it has taken too long, unless the signal aborts first.
 * @type {(isUnwanted: () => boolean, signal: AbortSignal) => Promise<undefined>}
 */
const watchdog = (isUnwanted, signal) => new Promise((resolve, reject) => {
  let waited = 0;
  const timer = setInterval(() => {
    waited += patience;
    if (isUnwanted()) resolve(undefined);
    if (waited < longestFit) return;
    reject(new Error(`The fit was stopped after ${longestFit / 1000} s. Try a lower C or degree.`));
  }, patience);
  signal.addEventListener('abort', () => clearInterval(timer));
});

/** @type {(parts: Parts) => Ask} */
export const newEngine = parts => {
  /** @type {Worker | undefined} */
  let worker;
  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();
  const address = URL.createObjectURL(new Blob([parts.worker], { type: 'text/javascript' }));

  /** @type {Ask} */
  const send = async (request, isUnwanted) => {
    const finished = new AbortController();
    let reply;
    try {
      if (!worker) {
        worker = new Worker(address);
        await exchange(worker, parts.wasm);
      }
      reply = await Promise.race([exchange(worker, JSON.stringify(request)), watchdog(isUnwanted, finished.signal)]);
      return reply;
    } finally {
      finished.abort();
      // A fit cannot be interrupted, so its worker is replaced.
      if (reply === undefined) {
        worker?.terminate();
        worker = undefined;
      }
    }
  };

  return (request, isUnwanted) => {
    const reply = queue.then(() => send(request, isUnwanted));
    queue = reply.catch(() => {});
    return reply;
  };
};

/**
 * Returns a function that runs the job. Calls that come while it runs lead to one more run, and no more:
 * a drag asks for far more fits than anyone could see.
 * @type {(job: (isStale: () => boolean) => Promise<void>) => () => Promise<void>}
 */
export const latestOnly = job => {
  let running = false;
  let stale = false;
  return async () => {
    stale = true;
    if (running) return;
    running = true;
    try {
      while (stale) {
        stale = false;
        await job(() => stale);
      }
    } finally {
      running = false;
    }
  };
};
