/** Finds the files that a search covers, and keeps note of the places that it passes over. */
import { join } from 'node:path';
import { readGitFile } from '../../host/git.ts';
import { displayPath, isInside, realPath } from '../../host/paths.ts';
import { type Entry, ignoreTest, walk } from '../../host/walk.ts';
import type { FileHost } from '../host.ts';
import { filesThatMayMatch } from './ripgrep.ts';
import { sieveFor } from './sieve.ts';
import { trackedButIgnored } from './tracked.ts';

export interface FileSearch {
  folder: string;
  /** Gets a path from the folder, with forward slashes. */
  wanted(path: string): boolean;
  /** Whether links count as files. They are never followed. */
  withLinks?: boolean;
  /** What the files must hold. Files that do not may be left out. */
  content?: { pattern: RegExp; names?: string };
  signal: AbortSignal;
}

export interface FoundFiles {
  /** Sorted paths from the folder. They are checked as they are taken, so a search that ends early pays for no more. */
  files(): Promise<Iterable<string>>;
  /** A sentence on the places that were passed over, or an empty text. */
  passedOver(): string;
}

interface Survey {
  files: string[];
  ignored: Entry[];
  links: Entry[];
  gitignores: string[];
  /** False if the walk ended at its limit. */
  complete: boolean;
}

const MAX_NAMED = 6;
/** A tree with fewer entries is searched sooner than ripgrep starts and reports. */
const LARGE_TREE_ENTRIES = 1000;
const MAX_GITIGNORE_BYTES = 1_000_000;
/** What nobody means to search. */
const UNINTERESTING = /^(\.(git|hg|svn|DS_Store|\w+_cache)|__pycache__)$/;

async function survey(host: FileHost, search: FileSearch, maxEntries: number): Promise<Survey> {
  const { folder, wanted, withLinks, signal } = search;
  const result: Survey = { files: [], ignored: [], links: [], gitignores: [], complete: true };
  let entries = 0;
  await walk(folder, { project: host.places.project, signal }, (entry) => {
    const { path, dirent, ignored } = entry;
    if (dirent.name === '.gitignore') result.gitignores.push(join(folder, path));
    if (ignored && !UNINTERESTING.test(dirent.name)) result.ignored.push(entry);
    if (!ignored && dirent.isSymbolicLink()) result.links.push(entry);
    if (!ignored && (dirent.isFile() || (withLinks && dirent.isSymbolicLink())) && wanted(path))
      result.files.push(path);
    result.complete = ++entries < maxEntries;
    return result.complete;
  });
  return result;
}

function describe(host: FileHost, { folder, wanted }: FileSearch, { ignored, links, complete }: Survey): string {
  function listed(kind: string, entries: Entry[]): string[] {
    const names = entries
      .filter(({ path, dirent }) => (!dirent.isFile() || wanted(path)) && !host.isHidden(join(folder, path)))
      .map(({ path, dirent }) => displayPath(host.places.cwd, join(folder, path)) + (dirent.isDirectory() ? '/' : ''));
    const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '';
    return names.length > 0 ? [`${kind} ${names.slice(0, MAX_NAMED).join(', ')}${more}`] : [];
  }
  const leaving = links.filter(({ path }) => !isInside(folder, realPath(join(folder, path))));
  const deeper = complete ? [] : ['links and ignored places deep in the tree'];
  const places = [...listed('linked', leaving), ...listed('ignored', ignored), ...deeper];
  return places.length > 0 ? ` Not searched, unless given as path: ${places.join('; ')}.` : '';
}

/** Nothing if ripgrep failed. `start` is the part of the tree that was walked before it turned out to be large. */
async function narrowed(host: FileHost, search: FileSearch, start: Survey): Promise<Iterable<string> | undefined> {
  const { folder, wanted, content, signal } = search;
  const program = host.platform.find('rg');
  const sieve = content && sieveFor(content.pattern);
  if (!program || !sieve) return undefined;
  // Git takes braces literally, and ripgrep does not.
  const trustsGitignore = !start.gitignores.some((path) =>
    /^[^#].*\{|^\{/m.test(readGitFile(path, MAX_GITIGNORE_BYTES)),
  );
  const ignored = start.ignored.filter(({ dirent }) => dirent.isDirectory()).map(({ path }) => path);
  const [found, tracked] = await Promise.all([
    filesThatMayMatch(program, { sieve, names: content.names, folder, ignored, trustsGitignore }, signal),
    trackedButIgnored(host, search).then((paths) => new Set(paths)),
  ]);
  const isIgnored = ignoreTest(folder, host.places.project);
  function* covered(paths: string[]): Generator<string> {
    for (const path of paths) if (tracked.has(path) || (wanted(path) && !isIgnored(path))) yield path;
  }
  return found && covered([...new Set([...found, ...tracked])].sort());
}

/** In a large tree it resolves while ripgrep is still at work. */
export async function findFiles(host: FileHost, search: FileSearch): Promise<FoundFiles> {
  const mayNarrow = search.content && host.platform.find('rg');
  let seen = await survey(host, search, mayNarrow ? LARGE_TREE_ENTRIES : Infinity);
  const narrowing = seen.complete ? undefined : narrowed(host, search, seen);
  // A failure surfaces in `files`; until then it must not count as unhandled.
  narrowing?.catch(() => {});
  // Ripgrep starts to search when its input is closed, which happens in the event loop's next round.
  if (narrowing) await new Promise(setImmediate);

  async function files(): Promise<Iterable<string>> {
    const narrow = await narrowing;
    if (narrow) return narrow;
    if (!seen.complete) seen = await survey(host, search, Infinity);
    const tracked = seen.ignored.length > 0 ? await trackedButIgnored(host, search) : [];
    return (tracked.length > 0 ? [...new Set([...seen.files, ...tracked])] : seen.files).sort();
  }
  return { files, passedOver: () => describe(host, search, seen) };
}
