/**
 * Hides the project's secret files in a way that leaves the project working. A cover is a harmless file that a command
 * sees in place of the real one.
 */

import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { attempt } from '../../core/errors.ts';
import { gitFolder, readGitFile } from '../../host/git.ts';
import { isInside, realPath } from '../../host/paths.ts';
import { makePrivateFolder } from '../../host/private-files.ts';
import { type Area, type SandboxHost, trustedProgram } from './layout.ts';

const MAX_READ_BYTES = 1_000_000;
const NOTICE = "# Hidden by weft's sandbox.\n";
const FIXTURE_FOLDER = /(^|\/)(_*(tests?|fixtures?)_*|test-?data|spec)\//i;
const NPM_CREDENTIAL = /^\s*([#;_]|\/\/|[^=]*(auth|pass|token|secret|key|proxy))/i;
const GIT_TIMEOUT_MS = 10_000;

/** The registries and options stay, and so does a credential that only names a variable. */
function withoutCredentials(npmrc: string): string {
  const lines = npmrc
    .split(/\r?\n/)
    .filter((line) => !NPM_CREDENTIAL.test(line) || /=\s*"?\$\{\w+\??\}"?\s*$/.test(line));
  return lines.join('\n').replace(/(?<=:\/\/)[^/\s]*@/g, '');
}

/** Certificates and public keys share their file names with private keys. */
function isPublic(path: string): boolean {
  const text = /\.(pem|key)$/i.test(path) ? readGitFile(path, MAX_READ_BYTES) : '';
  return /-----BEGIN (CERTIFICATE|.*PUBLIC KEY)/.test(text) && !text.includes('PRIVATE KEY');
}

export class Covers {
  readonly #host: SandboxHost;
  readonly #folder: string;
  readonly #files = new Map<string, string>();
  #tracked: { key: string; files: string[] } | undefined;
  #index: { key: string; area: Area | undefined } | undefined;
  #made = 0;

  /** Commands must not be able to write in `folder`. */
  constructor(host: SandboxHost, folder: string) {
    this.#host = host;
    this.#folder = folder;
  }

  /** The areas that hide the secret files, and that keep git from showing what is hidden as a change. */
  areasFor(secrets: string[], denied: string[]): Area[] {
    const { project, userHome } = this.#host.places;
    const candidates = secrets.filter((path) => !isPublic(path));
    const tracked = this.#trackedAmong([...candidates, ...denied]);
    // A key that is committed among the tests is test data.
    const hidden = candidates.filter(
      (path) => !(tracked.includes(path) && FIXTURE_FOLDER.test(relative(project, path))),
    );
    if (this.#host.platform.os !== 'linux')
      return hidden.filter((path) => basename(path) !== '.npmrc').map((path) => ({ path, access: 'hide' }));

    const ownNpmrc = realPath(join(userHome, '.npmrc'));
    const isDenied = (path: string): boolean => denied.some((one) => isInside(one, path));
    const covers = [
      ...hidden.flatMap((path) => this.#cover(path) ?? []),
      ...(existsSync(ownNpmrc) && !isDenied(ownNpmrc) ? [this.#npmrcCover(ownNpmrc)] : []),
      ...denied.filter((path) => statSync(path).isFile()).map((path) => this.#blankCover(path)),
    ];
    const unseen = tracked.filter((file) => isDenied(file) || covers.some(({ path }) => isInside(path, file)));
    return [...covers, ...(unseen.length > 0 ? [this.#indexIgnoring(unseen) ?? []].flat() : [])];
  }

  #cover(path: string): Area | undefined {
    if (statSync(path).isDirectory()) return { path, access: 'hide' };
    if (basename(path) !== '.npmrc') return this.#blankCover(path);
    const text = readGitFile(path, MAX_READ_BYTES);
    return withoutCredentials(text) === text ? undefined : this.#npmrcCover(path);
  }

  #npmrcCover(path: string): Area {
    return this.#showing(path, `${withoutCredentials(readGitFile(path, MAX_READ_BYTES))}\n`);
  }

  #blankCover(path: string): Area {
    return this.#showing(path, /\.json$/i.test(path) ? '{}\n' : NOTICE);
  }

  #showing(path: string, text: string): Area {
    const source = this.#files.get(text) ?? this.#newPath();
    if (!existsSync(source)) writeFileSync(source, text);
    this.#files.set(text, source);
    return { path, access: 'read', source };
  }

  #newPath(): string {
    return join(makePrivateFolder(this.#folder), String(this.#made++));
  }

  /** The index, with a key that changes whenever it or the paths do. */
  #indexFor(paths: string[]): { index: string; key: string } | undefined {
    const folder = paths.length > 0 && gitFolder(this.#host.places.project);
    const index = folder && realPath(join(folder, 'index'));
    const stats = index && statSync(index, { throwIfNoEntry: false });
    return index && stats ? { index, key: [this.#folder, stats.ino, stats.ctimeMs, ...paths].join('\0') } : undefined;
  }

  #trackedAmong(paths: string[]): string[] {
    const { project } = this.#host.places;
    const inside = paths.filter((path) => isInside(project, path));
    const key = this.#indexFor(inside)?.key;
    if (!key) return [];
    if (this.#tracked?.key !== key) {
      const names = this.#git(['ls-files', '-z', '--', ...inside])?.split('\0') ?? [];
      this.#tracked = { key, files: names.filter(Boolean).map((name) => join(project, name)) };
    }
    return this.#tracked.files;
  }

  /** Git would take a hidden file for a changed one, and `git diff` would print all that it held. */
  #indexIgnoring(files: string[]): Area | undefined {
    const found = this.#indexFor(files);
    if (found && this.#index?.key !== found.key) {
      const { index, key } = found;
      const source = this.#newPath();
      const { atime, mtime } = statSync(index);
      copyFileSync(index, source);
      // Git compares each file's time with the index's own, to know which entries it may trust.
      utimesSync(source, atime, mtime);
      const args = ['update-index', '--no-split-index', '--skip-worktree', '-z', '--stdin'];
      const input = files.map((file) => `${relative(this.#host.places.project, file)}\0`).join('');
      const marked = this.#git(args, { GIT_INDEX_FILE: source }, input) !== undefined;
      this.#index = { key, area: marked ? { path: index, access: 'read', source } : undefined };
    }
    return this.#index?.area;
  }

  /** Runs none of the programs that the repository names. Nothing if git fails. */
  #git(args: string[], env: Record<string, string> = {}, input = ''): string | undefined {
    const { places } = this.#host;
    const git = trustedProgram(this.#host, 'git');
    if (!git) return undefined;
    const inert = ['--literal-pathspecs', '-c', 'core.fsmonitor=false', '-c', 'core.hooksPath=/dev/null'];
    return attempt(() =>
      execFileSync(git, [...inert, ...args], {
        cwd: places.project,
        env: { HOME: places.userHome, ...env },
        input,
        encoding: 'utf8',
        stdio: 'pipe',
        maxBuffer: Infinity,
        timeout: GIT_TIMEOUT_MS,
      }),
    );
  }
}
