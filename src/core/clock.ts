/** A clock for measuring time spans. `performance.now` would do, but its first use loads a dozen of Node's modules. */
export function uptimeMs(): number {
  return process.uptime() * 1000;
}
