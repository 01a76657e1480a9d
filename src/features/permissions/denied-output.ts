/** Git shows files from its own store, which the sandbox cannot hide. What it prints of a denied file is left out. */

/** The heading of one file's part of a diff, with the path after a prefix such as `b/`. */
const HEADING = String.raw`^diff --(?:git .+? "?\w/|cc "?)(.+?)"?$`;
/** A line of that part. It may go on after a cut. */
const LINE = String.raw`(?:[-+ @\\]|(?:index|new|old|deleted|similarity|rename|copy|Binary) |\[.* cut, ).*|(?=\n)`;
const DIFF = new RegExp(`${HEADING}(?:\\n(?:${LINE}))*`, 'gm');
/** A line of `git grep`, which may start with a revision. */
const MATCH = /^([^\s:]+):(?:([^\s:]+):)?.*/gm;

const leftOut = (path: string): string => `[${path} is left out, because a deny rule covers it.]`;

export function withoutDeniedFiles(output: string, command: string, isDenied: (path: string) => boolean): string {
  const text = output.replace(DIFF, (diff, path: string) => (isDenied(path) ? leftOut(path) : diff));
  if (!/\bgit\b.* grep\b/.test(command)) return text;
  return text.replace(MATCH, (line, first: string, second?: string) => {
    const path = [first, second].find((one) => one && isDenied(one));
    return path ? leftOut(path) : line;
  });
}
