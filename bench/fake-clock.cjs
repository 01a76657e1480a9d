// Preloaded by the soak. While the file that OUTAGE_FILE names exists, a wait passes at once and is written to it.
const { appendFileSync, existsSync } = require('node:fs');

const file = process.env.OUTAGE_FILE;
/** weft's own short timers, such as the one that closes a finished stream, stay real. */
const SHORTEST_SKIPPED_MS = 300;
const [realTimeout, realNow] = [setTimeout, performance.now.bind(performance)];
let skippedMs = 0;

performance.now = () => realNow() + skippedMs;
globalThis.setTimeout = (callback, ms, ...rest) => {
  if (!(ms >= SHORTEST_SKIPPED_MS && existsSync(file))) return realTimeout(callback, ms, ...rest);
  skippedMs += ms;
  appendFileSync(file, `${ms}\n`);
  return realTimeout(callback, 1, ...rest);
};
