import type { Shell } from '../../host/shell.ts';
import type { Word } from '../../shell/analysis.ts';
import { expandLine } from '../../shell/expansion.ts';
import { fileUse } from '../../shell/file-use.ts';
import { programOf } from '../../shell/programs.ts';

/** Programs that print the files which they are given, by how many operands come before the first file. */
const PRINTERS: [programs: RegExp, otherOperands: number][] = [
  [/^(z?cat|[bx]zcat|bat|tac|head|tail|nl|less|more|od|xxd|hexdump|strings|type|get-content|gc)$/, 0],
  [/^(diff|comm|cut|paste|sort|uniq|iconv|column|fold|fmt|pr|expand|pdftotext)$/, 0],
  [/^(sed|g?awk|[efz]?grep|jq|yq)$/, 1],
  // These take a file only as their input.
  [/^(tr|read)$/, Infinity],
];
/** Programs that print a file only when their arguments say so. */
const SOMETIMES: [programs: RegExp, args: RegExp][] = [
  [/^git$/, /(^| )(show|diff|log|blame|grep|cat-file)( |$)/],
  [/^(python[\d.]*|node|ruby|php)$/, /(^| )-[cepr] .*(\bopen\(|read_?(file|text)|File\.read|file_get_contents)/is],
  [/^(perl|ruby)$/, /^-[la]*[np][la]*e? /],
  [/^(unzip|tar|gzip|gunzip|xz|zstd)$/, /(^| )(-p|-?x\w*O\w*|-O|-dc|-cd)( |$)/],
  [/^curl$/, /^(?!(.* )?(-[a-zA-Z]*[oO]|--output|--remote-name)( |$))/],
];

function isPrinter(words: Word[]): boolean {
  const program = programOf(words);
  const args = words.slice(1).map(({ text }) => text);
  if (SOMETIMES.some(([programs, when]) => programs.test(program) && when.test(args.join(' ')))) return true;
  if (fileUse(words).written.length > 0) return false;
  // A number after an option is its value, as in `tail -n 20`.
  const isValue = (word: string, index: number): boolean => /^\+?\d+$/.test(word) && /^-/.test(args[index - 1] ?? '');
  const operands = args.filter((word, index) => !word.startsWith('-') && !isValue(word, index));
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
