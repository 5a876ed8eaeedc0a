const MAX_REST_MS = 5000;

/**
 * A function that asks for `task` to be run. Runs never overlap and rest `restMs` in between;
 * however many calls come meanwhile, one more run follows them. So a slow server is asked less.
 * @param {number} restMs
 * @param {() => unknown} task Must handle its own failures.
 * @param {number} restFactor A costly run rests this many times as long as it took.
 * @returns {() => void}
 */
export function throttle(restMs, task, restFactor = 0) {
  let busy = false;
  let wanted = false;

  async function drain() {
    try {
      while (wanted) {
        wanted = false;
        const startMs = performance.now();
        await task();
        const earnedMs = Math.min(restFactor * (performance.now() - startMs), MAX_REST_MS);
        await new Promise((resolve) => setTimeout(resolve, Math.max(restMs, earnedMs)));
      }
    } finally {
      busy = false;
    }
  }

  return () => {
    wanted = true;
    if (!busy) {
      busy = true;
      queueMicrotask(drain);
    }
  };
}
