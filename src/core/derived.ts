/** Returns a function that remembers what `compute` gave, until one of the inputs is another value than last time. */
export function derived<T>(inputs: () => unknown[], compute: () => T): () => T {
  let last: { from: unknown[]; value: T } | undefined;
  return () => {
    const from = inputs();
    if (!last || from.some((input, at) => input !== last?.from[at])) last = { from, value: compute() };
    return last.value;
  };
}
