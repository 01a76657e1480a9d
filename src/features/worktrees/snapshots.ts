/**
 * Snapshots of a copy and of its project, in a git folder of weft's own. Git sees no setting of the user's or the
 * repository's there, so it runs no filter, and a snapshot holds the files' exact bytes.
 */

import { copyFileSync, existsSync, mkdirSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { formatBytes } from '../../core/printable.ts';
import { commonFolder, gitFolder, readGitFile } from '../../host/git.ts';
import { fieldsOf, type GitOptions, runGit } from '../../host/git-command.ts';
import { isInside, realPath } from '../../host/paths.ts';
import { newId } from '../../host/private-files.ts';
import { decodeText } from '../../host/text.ts';
import { type Copy, type Host, SNAPSHOTS } from './copies.ts';
import { type Entry, kindOf, listFolder } from './folders.ts';
import { targetInProject } from './links.ts';
import { bytesOf, foldersOf, statRaw, toRaw, toText } from './raw-paths.ts';

/** Git attributes that turn off every conversion of a file's bytes. */
const AS_THEY_ARE = '* -text -eol -ident -filter -working-tree-encoding\n';
const MAX_SHOWN_BYTES = 4_000_000;
const AUTHOR = '[user]\nname = weft\nemail = weft@localhost\n';
/** Exit codes of `git show-ref`. */
const NO_REFS = 1;
const NO_REPOSITORY = 128;

export type Side = 'project' | 'copy';

export interface Change {
  /** Raw, and relative to the project. */
  path: string;
  /** Blob ids. Absent where there is no file. */
  before?: string;
  after?: string;
}

export function createSnapshotFolder({ folder, project }: Copy): void {
  const store = join(folder, SNAPSHOTS);
  const settings = readGitFile(join(commonFolder(gitFolder(project) ?? project), 'config'), 10_000_000);
  const format = /objectformat\s*=\s*sha256/i.test(settings) ? '[extensions]\nobjectformat = sha256\n' : '';
  // These three settings of the project say what its file system can do, so the snapshots need them too.
  const abilities = settings.match(/^\s*(filemode|symlinks|precomposeunicode)\s*=\s*(true|false)\s*$/gim) ?? [];
  for (const name of ['refs', 'info']) mkdirSync(join(store, name), { recursive: true });
  writeFileSync(join(store, 'HEAD'), 'ref: refs/heads/none\n');
  writeFileSync(join(store, 'info', 'attributes'), AS_THEY_ARE);
  const core = ['[core]', 'repositoryformatversion = 1', 'compression = 1', 'quotepath = false', ...abilities];
  writeFileSync(join(store, 'config'), `${core.join('\n')}\n${AUTHOR}${format}`);
}

/**
 * For a folder of the project that has a repository of its own: the path of that repository in a copy, relative to the
 * copy's root. Nothing for a git worktree, or for a repository outside the project. Such a folder is not copied,
 * because git commands in it would act on the original.
 */
export function innerRepository(project: string, folder: string): string | undefined {
  const [outer, own] = [gitFolder(project), gitFolder(resolve(project, folder))].map((one) => one && realPath(one));
  if (!own || !outer || commonFolder(own) !== own || !existsSync(join(own, 'HEAD'))) return undefined;
  if (isInside(outer, own)) return join('.git', relative(outer, own));
  return isInside(project, own) ? relative(project, own) : undefined;
}

export class Snapshots {
  readonly copy: Copy;
  readonly #host: Host;
  readonly #store: string;

  constructor(host: Host, copy: Copy) {
    this.copy = copy;
    this.#host = host;
    this.#store = join(copy.folder, SNAPSHOTS);
  }

  folderOf(side: Side): string {
    return side === 'copy' ? this.copy.files : this.copy.project;
  }

  git(args: string[], options: Partial<GitOptions> = {}): Promise<Buffer> {
    const cwd = options.cwd ?? this.copy.files;
    const alone = { GIT_CONFIG_NOSYSTEM: '1', GIT_ATTR_NOSYSTEM: '1', HOME: this.#store, XDG_CONFIG_HOME: this.#store };
    const env = {
      ...alone,
      GIT_CONFIG_GLOBAL: undefined,
      GIT_CONFIG_COUNT: undefined,
      GIT_CONFIG_PARAMETERS: undefined,
      GIT_DIR: this.#store,
      GIT_WORK_TREE: cwd,
      ...options.env,
    };
    return runGit(this.#host.platform, args, { ...options, cwd, env });
  }

  /**
   * Runs git on the folder's own repository, whose settings apply. Use only commands that read no file's content, so
   * that no filter runs.
   */
  ask(folder: string, args: string[], tolerated?: number[], input?: string): Promise<Buffer> {
    const env = { GIT_DIR: join(folder, '.git'), GIT_WORK_TREE: folder };
    return runGit(this.#host.platform, args, { cwd: folder, env, tolerated, input });
  }

  /** The folders of the copy's repositories, from its root. */
  repositories(): string[] {
    const { files, record } = this.copy;
    return ['', ...(record.repositories ?? [])].filter((folder) => existsSync(join(files, folder, '.git')));
  }

  /**
   * The branches, tags, stash and HEAD of each repository in the copy, and the commits that only its reflog reaches.
   * What a fetch brings is left out.
   */
  async refs(): Promise<string> {
    const questions = [
      ['show-ref', '--head'],
      ['rev-list', '--reflog', '--not', '--all'],
    ];
    let listed = '';
    for (const folder of this.repositories().map((one) => join(this.copy.files, one)))
      listed += (await Promise.all(questions.map((args) => this.ask(folder, args, [NO_REFS, NO_REPOSITORY])))).join('');
    return listed.replace(/^\w+ refs\/remotes\/.*\n/gm, '');
  }

  async commit(tree: string, parent?: string): Promise<string> {
    return (await this.git(['commit-tree', '-m', 'weft', ...(parent ? ['-p', parent] : []), tree])).toString().trim();
  }

  async paths(tree: string): Promise<string[]> {
    return fieldsOf(await this.git(['ls-tree', '-r', '-z', '--name-only', tree]), 'latin1');
  }

  async changes(from: string, to: string): Promise<Change[]> {
    const fields = from === to ? [] : fieldsOf(await this.git(['diff-tree', '-r', '-z', from, to]), 'latin1');
    const blob = (id = ''): string | undefined => (/^0+$/.test(id) ? undefined : id);
    return fields.flatMap((path, index) => {
      const [, , before, after] = fields[index - 1]?.split(' ') ?? [];
      return index % 2 === 1 ? { path, before: blob(before), after: blob(after) } : [];
    });
  }

  async blobs(ids: string[]): Promise<Map<string, Buffer>> {
    const input = ids.map((id) => `${id}\n`).join('');
    const output = await this.git(['cat-file', '--batch=%(objectsize)'], { input });
    const blobs = new Map<string, Buffer>();
    let at = 0;
    for (const id of ids) {
      const start = output.indexOf('\n', at) + 1;
      const end = start + Number(output.toString('latin1', at, start));
      blobs.set(id, output.subarray(start, end));
      at = end + 1;
    }
    return blobs;
  }

  /** The blobs as people see them in a review, by id. One that is large or not text is shown as its size and id. */
  async texts(ids: string[]): Promise<Map<string, string>> {
    const texts = new Map<string, string>();
    for (const [id, bytes] of await this.blobs(ids)) {
      const text = bytes.length < MAX_SHOWN_BYTES ? await decodeText(bytes) : undefined;
      texts.set(id, text ?? `[${formatBytes(bytes.length)}, ${id.slice(0, 7)}]\n`);
    }
    return texts;
  }

  /**
   * The tree of one side: the files that git would add, and those in the trees `known`, even if they are ignored now.
   * Whatever stands where a file of those trees would go is part of it too, so that a merge cannot overwrite it unseen.
   * The copy's links are stored with the targets that they would have in the project.
   */
  async take(side: Side, known: string[] = []): Promise<string> {
    const folder = this.folderOf(side);
    const [listed, ...inTrees] = await Promise.all([this.#listed(folder), ...known.map((tree) => this.paths(tree))]);
    const { files, links } = await filesAt(folder, listed, new Set(inTrees.flat()));
    const relinked = side === 'copy' ? await this.#linkEntries(links) : [];
    return this.withIndex(side, async (git) => {
      const update = async (flags: string[], paths: string[]): Promise<unknown> =>
        paths.length > 0 && git(['update-index', '-z', ...flags], { input: bytesOf(`${paths.join('\0')}\0`) });
      const indexed = known.length > 0 ? fieldsOf(await git(['ls-files', '-z']), 'latin1') : [];
      await update(
        ['--force-remove', '--stdin'],
        indexed.filter((path) => !files.has(path)),
      );
      await update(['--add', '--remove', '--replace', '--stdin'], [...files].sort());
      await update(['--index-info'], relinked);
      return (await git(['write-tree'])).toString().trim();
    });
  }

  /**
   * Runs `use` with a temporary copy of the side's index, and keeps that copy afterwards. The index spares git from
   * reading unchanged files again, and the copy lets several processes do this at once.
   */
  async withIndex<T>(side: Side, use: (git: Snapshots['git']) => Promise<T>): Promise<T> {
    const [kept, lent] = [join(this.#store, `${side}.index`), join(this.#store, `${newId()}.index`)];
    const stats = statSync(kept, { throwIfNoEntry: false });
    if (stats) {
      copyFileSync(kept, lent);
      // Git distrusts an entry that is as new as its index, and so notices a change made in that same second.
      utimesSync(lent, stats.atime, stats.mtime);
    }
    try {
      const result = await use((args, options) =>
        this.git(args, { ...options, cwd: this.folderOf(side), env: { GIT_INDEX_FILE: lent } }),
      );
      if (existsSync(lent)) renameSync(lent, kept);
      return result;
    } finally {
      rmSync(lent, { force: true });
    }
  }

  /** Index entries for those of the copy's links that would have another target in the project. */
  async #linkEntries(links: string[]): Promise<string[]> {
    const entries: string[] = [];
    for (const path of links) {
      const target = targetInProject(this.copy, path);
      const id = target && (await this.git(['hash-object', '-w', '--stdin'], { input: bytesOf(target) }));
      if (id) entries.push(`120000 ${id.toString().trim()}\t${path}`);
    }
    return entries;
  }

  /** The raw paths that git tracks or would add. The files of submodules and other inner repositories are included. */
  async #listed(root: string, folder = root): Promise<string[]> {
    const answer = await this.ask(folder, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
    const { home } = this.#host.places;
    const paths: string[] = [];
    for (const path of fieldsOf(answer, 'latin1').map((one) => one.replace(/\/$/, ''))) {
      const full = join(folder, toText(path));
      // weft's own folder may lie in the project, and is no part of a snapshot.
      if (full.startsWith(home) && isInside(folder, home) && isInside(home, full)) continue;
      if (!existsSync(join(full, '.git')) || !statRaw(toRaw(full))?.isDirectory()) paths.push(path);
      else if (innerRepository(root, full))
        for (const inner of await this.#listed(root, full)) paths.push(`${path}/${inner}`);
    }
    return paths;
  }
}

/**
 * Those of the paths that are files or links. For a `known` path, whatever now stands in its way is added: a file where
 * one of its folders was, or the content of a folder where the file was.
 */
async function filesAt(
  folder: string,
  listed: string[],
  known: Set<string>,
): Promise<{ files: Set<string>; links: string[] }> {
  const root = toRaw(folder);
  const kinds = new Map<string, Entry['kind'] | undefined>();
  function kindAt(path: string): Entry['kind'] | undefined {
    if (!kinds.has(path)) kinds.set(path, kindOf(statRaw(`${root}/${path}`)));
    return kinds.get(path);
  }
  const files = new Set<string>();
  for (const path of new Set([...listed, ...known])) {
    const end = foldersOf(path).find((outer) => kindAt(outer) !== 'folder') ?? path;
    const kind = kindAt(end);
    if (kind && kind !== 'folder' && (end === path || known.has(path))) files.add(end);
    else if (kind === 'folder' && known.has(path))
      for (const inner of await listFolder(join(folder, toText(path))))
        if (inner.kind !== 'folder') files.add(`${path}/${inner.path}`);
  }
  return { files, links: [...files].filter((path) => kindAt(path) === 'link') };
}
