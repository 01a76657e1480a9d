/** The project's changes as text for a reviewer, with the number of each new line. */

import { lstatSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { WeftError } from '../../core/errors.ts';
import { readText } from '../../host/files.ts';
import { gitFolder } from '../../host/git.ts';
import { fieldsOf, runGit } from '../../host/git-command.ts';
import { withoutFilters } from '../../host/git-query.ts';
import { displayPath } from '../../host/paths.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { phrase } from './phrases.ts';

const MAX_NEW_FILE_BYTES = 20_000_000;

export interface FileDiff {
  /** As the reviewer's tools take it. */
  path: string;
  /** Such as `new file` or `renamed from a.ts`. */
  state: string;
  lines: string[];
}

export interface Changes {
  files: FileDiff[];
  /** Files that changed and cannot be shown: those that are not text, and those that the model may not read. */
  binary: string[];
  hidden: string[];
}

type Git = (args: string[], tolerated?: number[]) => Promise<Buffer>;

/** For a branch, the commit at which this one left it. Before the first commit, the empty tree. */
async function startingPoint(git: Git, base: string): Promise<string> {
  const answer = async (...args: string[]): Promise<string> => (await git(args, [1])).toString().trim();
  const commit = (name: string): Promise<string> =>
    answer('rev-parse', '--quiet', '--verify', '--end-of-options', `${name}^{commit}`);
  const head = await commit('HEAD');
  if (!base) return head || answer('hash-object', '-t', 'tree', '--stdin');
  const named = await commit(base);
  if (!named) throw new WeftError(phrase('review.badBase', { base }), 'usage');
  return (head && (await answer('merge-base', named, head))) || named;
}

/** Git quotes a name as C would. */
function unquoted(name: string): string {
  if (!name.startsWith('"')) return name;
  const letters: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };
  return name
    .slice(1, -1)
    .replace(/\\(?:(\d{3})|(.))/g, (_, octal?: string, letter = '') =>
      octal ? String.fromCharCode(Number.parseInt(octal, 8)) : (letters[letter] ?? letter),
    );
}

/** `names` end with the file's present one. Unless it was renamed, a patch's first line holds that name twice. */
function headerOf(patch: string): { names: string[]; state: string } {
  const header = patch.split(/\n(?:@@|---) /, 1)[0] ?? '';
  const [first = ''] = header.split('\n', 1);
  const renamed = [...header.matchAll(/\nrename (?:from|to) ([^\n]*)/g)].map(([, name = '']) => unquoted(name));
  if (renamed.length > 0) return { names: renamed, state: `renamed from ${renamed[0]}` };
  const state = /\n(new file|deleted file|new mode \d+)/.exec(header)?.[1] ?? 'changed';
  return { names: [unquoted(first.slice((first.length + 1) / 2)).slice('b/'.length)], state };
}

/** Nothing for a patch of a file that is not text. */
function numbered(patch: string): string[] | undefined {
  const start = patch.search(/^@@ /m);
  if (start < 0) return /^Binary files /m.test(patch) ? undefined : [];
  let number = 0;
  return patch
    .slice(start)
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => {
      if (line.startsWith('@@')) number = Number(/\+(\d+)/.exec(line)?.[1]);
      return /^[ +]/.test(line) ? `${number++} ${line}` : line;
    });
}

async function newFileLines(path: string): Promise<string[] | undefined> {
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  const text = isLink
    ? `A link to ${readlinkSync(path)}`
    : await readText(path, MAX_NEW_FILE_BYTES).catch(() => undefined);
  return text
    ?.replace(/\n$/, '')
    .split('\n')
    .map((line, index) => `${index + 1} +${line}`);
}

export async function projectChanges(context: FeatureContext, base: string, signal: AbortSignal): Promise<Changes> {
  const { platform, places } = context;
  const cwd = places.project;
  const git: Git = (args, tolerated) => runGit(platform, args, { cwd, tolerated });
  if (!gitFolder(cwd)) throw new WeftError(phrase('review.noRepository'), 'usage');
  const from = await startingPoint(git, base);
  const filters = await withoutFilters(platform, cwd, signal);
  if (!filters) throw new WeftError(phrase('review.filters'));
  // Unlike `git diff`, this command never writes the index.
  const compare = ['diff-index', '-M', '--ignore-submodules=dirty', '--no-ext-diff', '--no-textconv', '-p'];
  const [diff, untracked] = await Promise.all([
    git([...filters, '-c', 'core.quotePath=false', ...compare, from, '--']),
    git(['ls-files', '-z', '--others', '--exclude-standard']),
  ]);

  const changes: Changes = { files: [], binary: [], hidden: [] };
  async function add(
    names: string[],
    state: string,
    read: (path: string) => Promise<string[] | undefined>,
  ): Promise<void> {
    const paths = names.map((name) => join(cwd, name));
    const full = paths.at(-1) ?? cwd;
    const path = displayPath(places.cwd, full);
    if (paths.some(context.isHidden)) return void changes.hidden.push(path);
    const lines = await read(full);
    if (lines) changes.files.push({ path, state, lines });
    else changes.binary.push(path);
  }
  for (const patch of diff
    .toString()
    .split(/(?<=^|\n)diff --git /)
    .slice(1)) {
    const { names, state } = headerOf(patch);
    await add(names, state, async () => numbered(patch));
  }
  for (const name of fieldsOf(untracked)) await add([name], 'new file', newFileLines);
  return changes;
}
