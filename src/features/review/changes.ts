/** The project's changes as text for a reviewer, with the number of each new line. */

import { existsSync, lstatSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { WeftError } from '../../core/errors.ts';
import { readText } from '../../host/files.ts';
import { gitFolder } from '../../host/git.ts';
import { fieldsOf, runGit } from '../../host/git-command.ts';
import { withoutFilters } from '../../host/git-query.ts';
import { displayPath } from '../../host/paths.ts';
import { decodeText } from '../../host/text.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { phrase } from './phrases.ts';

const MAX_NEW_FILE_BYTES = 20_000_000;
/** Unlike `git diff`, this command never writes the index. Its settings undo those that would change the patch's form. */
const COMPARE = [
  ...['-c', 'core.quotePath=false', '-c', 'diff.suppressBlankEmpty=false'],
  ...['diff-index', '-M', '--ignore-submodules=dirty', '--no-ext-diff', '--no-textconv', '-p'],
];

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
  /** Folders that are repositories of their own, and no submodules. */
  repositories: string[];
}

type Git = (args: string[], tolerated?: number[]) => Promise<Buffer>;

/**
 * The commit to compare with. Without a `base` it is HEAD, or the empty tree before the first commit. With one it is
 * the commit at which HEAD's branch left `base`.
 */
async function startingPoint(git: Git, base: string): Promise<string> {
  const answer = async (...args: string[]): Promise<string> => (await git(args, [1])).toString().trim();
  const commit = (name: string): Promise<string> =>
    answer('rev-parse', '--quiet', '--verify', '--end-of-options', `${name}^{commit}`);
  const head = await commit('HEAD');
  if (!base) return head || answer('hash-object', '-t', 'tree', '--stdin');
  // `main..HEAD` and `main...` mean the same here as `main`.
  const name = base.replace(/\.{2,3}(HEAD)?$/, '');
  const named = name.includes('..') ? '' : await commit(name);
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

/**
 * Reads a patch's header. `names` holds the file's name, or the old and the new one after a rename. Without a rename
 * the first line is `a/NAME b/NAME`, so its second half is the name, even if that has spaces.
 */
function headerOf(patch: string): { names: string[]; state: string } {
  const header = patch.split(/\n(?:@@|---) /, 1)[0] ?? '';
  const [first = ''] = header.split('\n', 1);
  const renamed = [...header.matchAll(/\nrename (?:from|to) ([^\n]*)/g)].map(([, name = '']) => unquoted(name));
  if (renamed.length > 0) return { names: renamed, state: `renamed from ${renamed[0]}` };
  const state = /\n(new file|deleted file|new mode \d+)/.exec(header)?.[1] ?? 'changed';
  return { names: [unquoted(first.slice((first.length + 1) / 2)).slice('b/'.length)], state };
}

/** A patch's lines, each new or unchanged one with its number in the new file. Nothing if the file is not text. */
async function numbered(patch: Buffer): Promise<string[] | undefined> {
  const start = patch.indexOf('\n@@ ');
  if (start < 0) return patch.includes('\nBinary files ') ? undefined : [];
  const hunks = patch.subarray(start + 1);
  let number = 0;
  return ((await decodeText(hunks)) ?? String(hunks))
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

/** The submodules that are checked out. */
async function submodulesOf(git: Git, cwd: string): Promise<string[]> {
  const staged = fieldsOf(await git(['ls-files', '-z', '--stage']));
  const submodules = staged.flatMap((entry) => /^160000 [^\t]*\t(.*)$/s.exec(entry)?.[1] ?? []);
  return [...new Set(submodules)].filter((path) => {
    const repository = gitFolder(join(cwd, path));
    return repository && existsSync(join(repository, 'HEAD')) && lstatSync(join(cwd, path)).isDirectory();
  });
}

/** Of a submodule, the reviewer gets the commit that it has moved to and the changes that are not committed in it. */
export async function projectChanges(context: FeatureContext, base: string, signal: AbortSignal): Promise<Changes> {
  const { platform, places } = context;
  if (!gitFolder(places.project)) throw new WeftError(phrase('review.noRepository'), 'usage');
  const gitIn =
    (cwd: string): Git =>
    (args, tolerated) =>
      runGit(platform, args, { cwd, tolerated });
  const changes: Changes = { files: [], binary: [], hidden: [], repositories: [] };

  async function add(
    paths: string[],
    state: string,
    read: (path: string) => Promise<string[] | undefined>,
  ): Promise<void> {
    const full = paths.at(-1) ?? '';
    const path = displayPath(places.cwd, full);
    if (paths.some(context.isHidden)) return void changes.hidden.push(path);
    const lines = await read(full);
    if (lines) changes.files.push({ path, state, lines });
    else changes.binary.push(path);
  }

  async function addRepository(cwd: string, from: string): Promise<void> {
    const git = gitIn(cwd);
    const filters = await withoutFilters(platform, cwd, signal);
    if (!filters) throw new WeftError(phrase('review.filters'));
    const [diff, others] = await Promise.all([
      git([...filters, ...COMPARE, from, '--']),
      git(['ls-files', '-z', '--others', '--exclude-standard']),
    ]);
    // Each file has its own encoding, so the patches are parted as bytes.
    for (const bytes of diff
      .toString('latin1')
      .split(/(?<=^|\n)diff --git /)
      .slice(1)
      .map((patch) => Buffer.from(patch, 'latin1'))) {
      const { names, state } = headerOf(String(bytes));
      await add(
        names.map((name) => join(cwd, name)),
        state,
        () => numbered(bytes),
      );
    }
    for (const name of fieldsOf(others)) {
      // Git lists a repository that it does not track as one folder.
      if (name.endsWith('/')) changes.repositories.push(displayPath(places.cwd, join(cwd, name)));
      else await add([join(cwd, name)], 'new file', newFileLines);
    }
    for (const folder of await submodulesOf(git, cwd))
      await addRepository(join(cwd, folder), await startingPoint(gitIn(join(cwd, folder)), ''));
  }

  await addRepository(places.project, await startingPoint(gitIn(places.project), base));
  return changes;
}
