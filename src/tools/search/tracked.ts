/** The files that git tracks although an ignore rule matches them. They are part of the project all the same. */
import { existsSync, lstatSync, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { attempt } from '../../core/errors.ts';
import { gitFolder, gitIndexBytes } from '../../host/git.ts';
import { fieldsOf, runGit } from '../../host/git-command.ts';
import { queryGit } from '../../host/git-query.ts';
import { globalIgnoreFile } from '../../host/global-ignore.ts';
import { concernsOf, excludeFiles } from '../../host/ignore-rules.ts';
import { ancestors, isInside, realPath } from '../../host/paths.ts';
import type { FileHost } from '../host.ts';
import type { FileSearch } from './files.ts';

/** About 10,000 files. From there it pays to pick out the files that a rule may match before git is asked. */
const LARGE_INDEX_BYTES = 800_000;
/** Git judges a path that it is handed about four times more slowly than one from its index. */
const MAX_SUSPECT_SHARE = 0.2;
const NONE_IGNORED = 1;
/** A path, and those after it that lie in the same folder. */
const RUN_IN_FOLDER = /(?:([^\0]*)\/)?[^\0]*\0(?:\1\/[^\0/]*\0){0,1000}/g;

interface Listing {
  /** The folder that was listed, and the version of the index. */
  key: string;
  /** The paths from the folder, each with a NUL at its end. */
  listed: string;
  /** Where a `.gitignore` file would apply to them. */
  ignoreFiles: string[];
}

let lastListing: Listing | undefined;

async function listTracked(
  { platform, places }: FileHost,
  folder: string,
  signal: AbortSignal,
): Promise<Listing | undefined> {
  const index = attempt(() => statSync(join(gitFolder(places.project) ?? '', 'index')));
  const key = [folder, index?.ino, index?.size, index?.ctimeMs].join();
  if (lastListing?.key === key) return lastListing;
  const listed = await queryGit(platform, folder, ['ls-files', '-z'], signal);
  if (listed === undefined) return undefined;
  const folders = new Set(ancestors(folder).filter((one) => isInside(places.project, one)));
  for (const [, path = ''] of listed.matchAll(RUN_IN_FOLDER))
    for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1))
      folders.add(`${folder}/${path.slice(0, end)}`);
  lastListing = { key, listed, ignoreFiles: [...folders].map((one) => `${one}/.gitignore`) };
  return lastListing;
}

/**
 * Asked about all of its files, git looks at each on the disk, which takes a quarter as long as searching them. So it is
 * asked only about those whose path has a word from a rule. Nothing if that does not help.
 */
async function ignoredAmongSuspects(
  host: FileHost,
  folder: string,
  signal: AbortSignal,
): Promise<string[] | undefined> {
  const { platform, places } = host;
  const listing = await listTracked(host, folder, signal);
  if (!listing) return undefined;
  const { listed, ignoreFiles } = listing;
  const general = excludeFiles(places.project, globalIgnoreFile(places.project));
  const concerns = concernsOf([...general, ...ignoreFiles.filter(existsSync)]);
  if (!concerns) return [];
  if (concerns.test(relative(places.project, folder).replaceAll(sep, '/'))) return undefined;
  const suspects = Array.from(listed.matchAll(new RegExp(`(?:${concerns.source})[^\\0]*\\0`, 'gi')), (found) =>
    listed.slice(listed.lastIndexOf('\0', found.index) + 1, found.index + found[0].length),
  );
  if (suspects.length === 0) return [];
  const input = suspects.map((path) => `./${path}`).join('');
  if (input.length > listed.length * MAX_SUSPECT_SHARE) return undefined;
  const args = ['--no-literal-pathspecs', 'check-ignore', '--no-index', '-z', '--stdin'];
  return runGit(platform, args, { cwd: folder, input, tolerated: [NONE_IGNORED], env: { GIT_FLUSH: '0' } }).then(
    (answer) => fieldsOf(answer).map((path) => path.slice('./'.length)),
    () => undefined,
  );
}

/** Paths from the folder. */
export async function trackedButIgnored(host: FileHost, { folder, wanted, signal }: FileSearch): Promise<string[]> {
  const { project } = host.places;
  if (!isInside(project, folder) || !attempt(() => gitFolder(project))) return [];
  const isLarge = gitIndexBytes(project) > LARGE_INDEX_BYTES;
  const paths =
    (isLarge ? await ignoredAmongSuspects(host, folder, signal) : undefined) ??
    (await queryGit(host.platform, folder, ['ls-files', '-z', '-ci', '--exclude-standard'], signal))?.split('\0');
  // A folder on the way may have become a link since git listed the file.
  const isPlainFile = (path: string): boolean =>
    realPath(path) === path && attempt(() => lstatSync(path).isFile()) === true;
  return (paths ?? []).filter((path) => path && wanted(path) && isPlainFile(join(folder, path)));
}
