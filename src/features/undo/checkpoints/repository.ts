/**
 * The files that git already holds. The index is read directly. Git is started only to read objects, and then with an
 * empty git folder of weft's own, so it never sees a setting, hook, filter or remote of the project or the user.
 */
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { attempt } from '../../../core/errors.ts';
import { commonFolder, gitFolder, readGitFile } from '../../../host/git.ts';
import { INDEX_FIELD, indexTime } from '../../../host/git-index.ts';
import type { Places } from '../../../host/paths.ts';
import type { Platform } from '../../../host/platform.ts';
import { makePrivateFolder, PRIVATE_FILE } from '../../../host/private-files.ts';
import { childPath, currentState, type PathState, type RawPath, rawPath, textPath } from './state.ts';
import { Tracked } from './tracked.ts';

const MAX_SETTINGS_BYTES = 10_000_000;
const MAX_INDEX_BYTES = 100_000_000;
const SAME_TIME_MS = 0.002;
const GIT_TIMEOUT_MS = 60_000;
/** Attributes that can make a blob differ from its file without changing the size. */
const HIDDEN_CONVERSION = /filter=|working-tree-encoding|\bident\b|attributesfile/i;

export class Repository {
  readonly algorithm: 'sha1' | 'sha256';
  /** The index as of the last `refresh`. */
  readonly tracked: Tracked;
  readonly #places: Places;
  readonly #platform: Platform;
  readonly #emptyFolder: string;
  #found: { own: string; common: string } | undefined;
  /** The project's path, with a separator at its end. */
  #prefix: RawPath;
  #indexState: PathState | undefined;

  constructor(places: Places, platform: Platform, emptyFolder: string) {
    this.#places = places;
    this.#platform = platform;
    this.#emptyFolder = emptyFolder;
    this.algorithm = /objectformat\s*=\s*sha256/i.test(this.setting('config')) ? 'sha256' : 'sha1';
    this.tracked = new Tracked(this.algorithm === 'sha1' ? 20 : 32);
    this.#prefix = childPath(rawPath(places.project), '');
  }

  /** The git folders. They are looked up again until they exist, because a command may create the repository. */
  get #folders(): { own: string; common: string } | undefined {
    const own = this.#found ? undefined : gitFolder(this.#places.project);
    if (own) this.#found = { own, common: commonFolder(own) };
    return this.#found;
  }

  /** The text of a file in the git folder, such as `info/exclude`. */
  setting(name: string): string {
    const folder = this.#folders?.common;
    return folder ? readGitFile(childPath(folder, name), MAX_SETTINGS_BYTES) : '';
  }

  /** Call it after the project has been moved. */
  forget(): void {
    this.#found = this.#indexState = undefined;
    this.#prefix = childPath(rawPath(this.#places.project), '');
  }

  refresh(): void {
    const path = attempt(() => this.#folders && childPath(this.#folders.own, 'index'));
    const state = path ? attempt(() => currentState(rawPath(path), this.#indexState)) : undefined;
    if (state === this.#indexState) return;
    this.#indexState = state;
    const isUsable = path && state?.type === 'file' && state.size <= MAX_INDEX_BYTES;
    this.tracked.load(isUsable ? { path, size: state.size } : undefined);
  }

  /** Whether the index lists the path, or a file below it. */
  tracks(path: RawPath): boolean {
    return this.tracked.has(this.#nameOf(path));
  }

  /** Whether the index lists this very path. */
  lists(path: RawPath): boolean {
    return this.tracked.offsetOf(this.#nameOf(path)) !== undefined;
  }

  /** The files whose blob the index has stopped listing since `tracked.outdated` was last cleared. */
  get outdated(): RawPath[] {
    return [...this.tracked.outdated].map((name) => this.#prefix + name.replaceAll('/', sep));
  }

  /**
   * Whether git stores files as they are. With a filter or an encoding attribute, a blob can differ from its unchanged
   * file even though their sizes are equal.
   */
  storesPlainly(paths: Iterable<RawPath>): boolean {
    const { userHome } = this.#places;
    const own = join(this.#platform.env.XDG_CONFIG_HOME || join(userHome, '.config'), 'git');
    const files = [join(userHome, '.gitconfig'), join(own, 'config'), join(own, 'attributes'), '/etc/gitattributes'];
    for (const path of paths) if (path.endsWith('.gitattributes')) files.push(textPath(path));
    const texts = files.map((path) => readGitFile(path, MAX_SETTINGS_BYTES));
    return !HIDDEN_CONVERSION.test([...texts, this.setting('config'), this.setting('info/attributes')].join('\n'));
  }

  /** The blob that the index lists for the file, and whether the file is as it was when git listed it. */
  entryOf(path: RawPath, state: PathState): { id: string; isUntouched: boolean } | undefined {
    const { tracked } = this;
    const at = tracked.offsetOf(this.#nameOf(path));
    if (!at) return undefined;
    const isUntouched =
      state.mtime < (this.#indexState?.mtime ?? 0) &&
      Math.abs(indexTime(tracked.index, at, 'mtime') - state.mtime) < SAME_TIME_MS &&
      // Git for Windows stores the creation time in place of ctime.
      (this.#platform.os === 'win32' || Math.abs(indexTime(tracked.index, at, 'ctime') - state.ctime) < SAME_TIME_MS) &&
      tracked.index.readUInt32BE(at + INDEX_FIELD.size) === state.size;
    return { id: tracked.idAt(at), isUntouched };
  }

  /**
   * Each blob's size, in the order asked. It is NaN or absent for a blob that git lacks. An element of `ids` may hold
   * several ids, one on each line.
   */
  async sizes(ids: string[]): Promise<number[]> {
    const answer = (await this.#catFile('--batch-check=%(objectsize)', ids)).toString();
    return answer.split('\n').slice(0, -1).map(Number);
  }

  /** The bytes of those blobs that git has. */
  async blobs(ids: string[]): Promise<Buffer[]> {
    const output = await this.#catFile('--batch=%(objectsize)', ids);
    const blobs: Buffer[] = [];
    for (let at = 0, end = output.indexOf(0x0a); end >= 0; end = output.indexOf(0x0a, at)) {
      const size = Number(output.toString('latin1', at, end));
      at = end + 1;
      if (Number.isNaN(size)) continue;
      blobs.push(output.subarray(at, at + size));
      at += size + 1;
    }
    return blobs;
  }

  /** The path as the index writes it. */
  #nameOf(path: RawPath): string {
    const name = path.slice(this.#prefix.length);
    return sep === '/' ? name : name.replaceAll(sep, '/');
  }

  async #catFile(batch: string, ids: string[]): Promise<Buffer> {
    const [git, folder] = [this.#platform.find('git'), this.#folders?.common];
    if (!git || !folder || ids.length === 0) return Buffer.alloc(0);
    const cwd = this.#makeEmptyFolder();
    const env = {
      SystemRoot: this.#platform.env.SystemRoot,
      GIT_DIR: cwd,
      GIT_OBJECT_DIRECTORY: join(folder, 'objects'),
      GIT_CONFIG_NOSYSTEM: '1',
      HOME: cwd,
    };
    const options = { cwd, env, maxBuffer: Infinity, timeout: GIT_TIMEOUT_MS, windowsHide: true };
    return new Promise((resolve) => {
      // An error is ignored, because the objects that git printed before it are still right.
      execFile(git, ['cat-file', batch, '--buffer'], { ...options, encoding: 'buffer' }, (_, output) => resolve(output))
        .stdin?.on('error', () => {})
        .end(`${ids.join('\n')}\n`);
    });
  }

  #makeEmptyFolder(): string {
    const folder = join(this.#emptyFolder, this.algorithm);
    makePrivateFolder(join(folder, 'refs'));
    const format = '[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n';
    const files = { HEAD: 'ref: refs/heads/none', config: this.algorithm === 'sha256' ? format.trim() : '' };
    for (const [name, text] of Object.entries(files))
      if (readGitFile(join(folder, name)) !== text) writeFileSync(join(folder, name), text, { mode: PRIVATE_FILE });
    return folder;
  }
}
