/**
 * A function that asks for `task` to be run. Runs never overlap and rest `restMs` in between;
 * however many calls come meanwhile, one more run follows them. So a slow server is asked less.
 * @param {number} restMs
 * @param {() => unknown} task Must handle its own failures.
 * @returns {() => void}
 */
export function throttle(restMs, task) {
  let busy = false;
  let wanted = false;

  async function drain() {
    try {
      while (wanted) {
        wanted = false;
        await task();
        await new Promise((resolve) => setTimeout(resolve, restMs));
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
