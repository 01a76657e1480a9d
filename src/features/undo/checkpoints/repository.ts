/**
 * The files that git already holds. The index is read directly. Git is started only to read objects, and then with an
 * empty git folder of weft's own, so it never sees a setting, hook, filter or remote of the project or the user.
 */
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { commonFolder, gitFolder, readGitFile } from '../../../host/git.ts';
import { INDEX_FIELD as FIELD, forEachIndexEntry, indexTime } from '../../../host/git-index.ts';
import type { Places } from '../../../host/paths.ts';
import type { Platform } from '../../../host/platform.ts';
import { makePrivateFolder, PRIVATE_FILE } from '../../../host/private-files.ts';
import { childPath, currentState, type PathState, type RawPath, rawPath, textPath } from './state.ts';

const MAX_SETTINGS_BYTES = 10_000_000;
const MAX_INDEX_BYTES = 100_000_000;
const GIT_TIMEOUT_MS = 60_000;
/** Attributes that can make a blob differ from its file without changing the size. */
const HIDDEN_CONVERSION = /filter=|working-tree-encoding|\bident\b|attributesfile/i;

/** Each entry's offset by path, and -1 for the folders that lead to one. */
function parseIndex(index: Buffer, root: RawPath, idBytes: number): Map<RawPath, number> {
  const offsets = new Map<RawPath, number>();
  forEachIndexEntry(index, idBytes, (name, at) => {
    const path = childPath(root, sep === '/' ? name : name.replaceAll('/', sep));
    offsets.set(path, at);
    for (let folder = dirname(path); !offsets.has(folder); folder = dirname(folder)) offsets.set(folder, -1);
  });
  return offsets;
}

export class Repository {
  readonly algorithm: 'sha1' | 'sha256';
  /** The paths in the index as of the last `refresh`, and their folders. */
  tracked: ReadonlyMap<RawPath, number> = new Map();
  /** How many files the index lists, and their size. */
  files = 0;
  bytes = 0;
  readonly #places: Places;
  readonly #platform: Platform;
  readonly #emptyFolder: string;
  #found: { own: string; common: string } | undefined;
  #index = Buffer.alloc(0);
  #indexState: PathState | undefined;

  constructor(places: Places, platform: Platform, emptyFolder: string) {
    this.#places = places;
    this.#platform = platform;
    this.#emptyFolder = emptyFolder;
    this.algorithm = /objectformat\s*=\s*sha256/i.test(this.setting('config')) ? 'sha256' : 'sha1';
  }

  /** The git folders. They are looked up again until they exist, because a command may create the repository. */
  get #folders(): { own: string; common: string } | undefined {
    const own = this.#found ? undefined : gitFolder(this.#places.project);
    if (own) this.#found = { own, common: commonFolder(own) };
    return this.#found;
  }

  get #idBytes(): number {
    return this.algorithm === 'sha1' ? 20 : 32;
  }

  /** The text of a file in the git folder, such as `info/exclude`. */
  setting(name: string): string {
    const folder = this.#folders?.common;
    return folder ? readGitFile(childPath(folder, name), MAX_SETTINGS_BYTES) : '';
  }

  /** Call it after the project has been moved. */
  forget(): void {
    this.#found = this.#indexState = undefined;
  }

  refresh(): void {
    try {
      const folder = this.#folders?.own;
      const state = folder ? currentState(rawPath(childPath(folder, 'index')), this.#indexState) : undefined;
      if (state === this.#indexState) return;
      this.#indexState = state;
      this.tracked = new Map();
      if (!folder || state?.type !== 'file' || state.size > MAX_INDEX_BYTES) return;
      this.#index = readFileSync(childPath(folder, 'index'));
      this.tracked = parseIndex(this.#index, rawPath(this.#places.project), this.#idBytes);
      this.files = this.#index.readUInt32BE(8);
      this.bytes = 0;
      for (const at of this.tracked.values()) if (at >= 0) this.bytes += this.#index.readUInt32BE(at + FIELD.size);
    } catch {
      // Without an index every file is copied.
    }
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

  /** The blob that the index lists for the file. */
  indexedId(path: RawPath): string | undefined {
    const at = this.tracked.get(path) ?? -1;
    return at < 0 ? undefined : this.#index.toString('hex', at + FIELD.id, at + FIELD.id + this.#idBytes);
  }

  /** Whether the file is as it was when git listed it. */
  isUntouched(path: RawPath, state: PathState): boolean {
    const at = this.tracked.get(path) ?? -1;
    if (at < 0 || state.mtime >= (this.#indexState?.mtime ?? 0)) return false;
    const field = (offset: number): number => this.#index.readUInt32BE(at + offset);
    const agrees = (time: 'mtime' | 'ctime'): boolean =>
      Math.abs(indexTime(this.#index, at, time) - state[time]) < 0.002;
    // Git for Windows stores the creation time in place of ctime.
    return agrees('mtime') && (this.#platform.os === 'win32' || agrees('ctime')) && field(FIELD.size) === state.size;
  }

  /** Each blob's size, in the order asked; NaN or nothing for one that git lacks. */
  async sizes(ids: string[]): Promise<number[]> {
    const lines = (await this.#catFile('--batch-check=%(objectsize)', ids)).toString().split('\n');
    return lines.slice(0, -1).map((line) => (/^\d+$/.test(line) ? Number(line) : Number.NaN));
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
