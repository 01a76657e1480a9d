import type { Shell } from '../../host/shell.ts';
import type { Word } from '../../shell/analysis.ts';
import { expandLine } from '../../shell/expansion.ts';
import { fileUse } from '../../shell/file-use.ts';
import { programOf } from '../../shell/programs.ts';

/** Programs that print the files which they are given, by how many operands come before the first file. */
const PRINTERS: [programs: RegExp, otherOperands: number][] = [
  [
    /^(z?cat|[bx]zcat|bat|tac|head|tail|nl|less|more|od|xxd|hexdump|strings|diff|cut|sort|uniq|iconv|type|get-content|gc)$/,
    0,
  ],
  [/^(sed|g?awk|e?grep|jq|yq)$/, 1],
];

function isPrinter(words: Word[]): boolean {
  const program = programOf(words);
  const args = words.slice(1).map(({ text }) => text);
  if (program === 'git') return args.some((word) => /^(show|diff|log|blame|grep|cat-file)$/.test(word));
  if (fileUse(words).written.length > 0) return false;
  // A bare number is the value of an option, as in `tail -n 20`.
  const operands = args.filter((word) => !/^-|^\+?\d+$/.test(word));
  const searchesTree = program === 'rg' || (program.endsWith('grep') && args.some((word) => /^-\w*r/i.test(word)));
  return searchesTree || PRINTERS.some(([programs, others]) => programs.test(program) && operands.length > others);
}

/** Whether some of what the line prints is the content of a file. At the end of a pipe, `tail` prints no file. */
export async function printsFile(command: string, syntax: Shell['syntax']): Promise<boolean> {
  const { all, redirections } = await expandLine(command, syntax);
  const readsInput = redirections.some(({ writes }) => !writes);
  const isFed = (words: Word[]): boolean =>
    readsInput && PRINTERS.some(([programs]) => programs.test(programOf(words)));
  return all.some(({ words }) => isPrinter(words) || isFed(words));
}
