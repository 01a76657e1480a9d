/** Git's ignore rules, read without git. Search and undo both use them, so they agree on what is ignored. */
import { join, resolve, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { attempt } from '../core/errors.ts';
import { readBytes } from './files.ts';
import { commonFolder, gitFolder } from './git.ts';

/** The rules of one folder, which take precedence over the `outer` ones. Never changed once made. */
export interface IgnoreRules {
  folder: string;
  text: string;
  patterns: Ignore;
  /** Matches every path that one of the patterns may match, in a fraction of their time. */
  concerns: RegExp;
  outer: IgnoreRules | undefined;
}

const MAX_IGNORE_BYTES = 1_000_000;
const OPTIONS = { ignoreCase: false, allowRelativePaths: true };

function readRules(path: string): string {
  const bytes = attempt(() => readBytes(path, MAX_IGNORE_BYTES));
  // Windows PowerShell's `>` writes UTF-16.
  return bytes?.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'utf8').replace('\ufeff', '') ?? '';
}

/** The longest plain word of each rule, which every path that the rule matches holds. */
function wordsOf(text: string): string[] | undefined {
  const longestWord = (rule: string): string =>
    rule.split(/\[.*\]|[^\w.-]/).reduce((a, b) => (b.length > a.length ? b : a));
  return text.match(/^[^#\r\n].*/gm)?.map((rule) => longestWord(rule).replaceAll('.', '\\.'));
}

/** Matches every path that a rule in these files may match, in any letter case. Nothing if they have no rules. */
export function concernsOf(files: string[]): RegExp | undefined {
  const words = wordsOf(
    files
      .map(readRules)
      .join('\n')
      .replace(/^[ \t]+$|^!.*/gm, ''),
  );
  return words && new RegExp([...new Set(words)].join('|'), 'i');
}

/**
 * Adds the rules in a folder's ignore files to the `outer` ones. If they are the same as `known`, the result is that
 * very object, so a caller can tell by identity that nothing has changed.
 */
export function withIgnoreFiles(
  outer: IgnoreRules | undefined,
  folder: string,
  files: string[],
  known?: IgnoreRules,
): IgnoreRules | undefined {
  const text = files.map((file) => readRules(resolve(folder, file))).join('\n');
  const words = wordsOf(text);
  if (!words) return outer;
  if (known?.folder === folder && known.text === text && known.outer === outer) return known;
  return { folder, text, patterns: ignore(OPTIONS).add(text), concerns: new RegExp(words.join('|')), outer };
}

export function excludeFiles(project: string, globalFile?: string): string[] {
  const folder = attempt(() => gitFolder(project));
  return [globalFile ?? [], folder ? join(commonFolder(folder), 'info', 'exclude') : []].flat();
}

/** The rules in the repository's `info/exclude`, which all of its worktrees share, over those in `globalFile`. */
export function repositoryRules(project: string, known?: IgnoreRules, globalFile?: string): IgnoreRules | undefined {
  return withIgnoreFiles(undefined, project, excludeFiles(project, globalFile), known);
}

function pathIn({ folder }: IgnoreRules, path: string, isFolder: boolean): string {
  return path.slice(folder.length + (folder.endsWith(sep) ? 0 : 1)).replaceAll(sep, '/') + (isFolder ? '/' : '');
}

export function isIgnored(rules: IgnoreRules | undefined, path: string, isFolder: boolean): boolean {
  if (!rules) return false;
  const inner = pathIn(rules, path, isFolder);
  const verdict = rules.concerns.test(inner) ? rules.patterns.test(inner) : undefined;
  return verdict?.ignored || (!verdict?.unignored && isIgnored(rules.outer, path, isFolder));
}

/**
 * The rules that apply inside a folder which is not ignored. An outer rule for that folder, which an inner one has
 * overruled, would otherwise still ignore all that the folder holds.
 */
export function rulesInside(rules: IgnoreRules | undefined, folder: string): IgnoreRules | undefined {
  if (!rules) return undefined;
  const outer = rulesInside(rules.outer, folder);
  const path = pathIn(rules, folder, true);
  if (!rules.concerns.test(path) || !rules.patterns.ignores(path))
    return outer === rules.outer ? rules : { ...rules, outer };
  const patterns = ignore(OPTIONS)
    .add(rules.patterns)
    .add(`!/${path.replace(/[*?[\]\\]/g, '\\$&')}`);
  return { ...rules, outer, patterns, concerns: /^/ };
}
