/** Keeps track of a language's files in the project, since a server learns of changes on disk only from its client. */
import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { attempt } from '../../core/errors.ts';
import { escapeRegExp } from '../../host/globs.ts';
import { breather } from '../../host/pace.ts';
import { walk } from '../../host/walk.ts';
import type { FileEvent } from './client.ts';

const MAX_FILES = 20_000;
const MAX_DEPENDENTS = 12;
const SEARCHED_BYTES = 20_000_000;
const LARGEST_SEARCHED_BYTES = 500_000;
/** Files that others name by their folder. */
const FOLDER_FILES = /^(index\.\w+|__init__\.py|mod\.rs|.*\.go)$/;

export class SourceFiles {
  readonly #project: string;
  readonly #extensions: string[];
  #known: Map<string, { changed: number; size: number }> | undefined;

  constructor(project: string, extensions: string[]) {
    this.#project = project;
    this.#extensions = extensions;
  }

  /** What has happened to the files since the last call. */
  async refresh(signal: AbortSignal): Promise<FileEvent[]> {
    const now = new Map<string, { changed: number; size: number }>();
    await walk(this.#project, { project: this.#project, signal }, ({ path: inner, dirent, ignored }) => {
      const path =
        !ignored &&
        dirent.isFile() &&
        this.#extensions.includes(extname(inner).toLowerCase()) &&
        join(this.#project, inner);
      const stats = path ? statSync(path, { throwIfNoEntry: false }) : undefined;
      if (path && stats) now.set(path, { changed: stats.ctimeMs, size: stats.size });
      return now.size < MAX_FILES;
    });
    const before = this.#known ?? now;
    this.#known = now;
    return [...new Set([...before.keys(), ...now.keys()])]
      .filter((path) => before.get(path)?.changed !== now.get(path)?.changed)
      .map((path) => ({ path, kind: !before.has(path) ? 'created' : now.has(path) ? 'changed' : 'deleted' }));
  }

  /** Files that an edit of these may have broken: those whose imports seem to name one of them, nearest first. */
  async dependentsOf(edited: string[], signal: AbortSignal): Promise<string[]> {
    const names = edited.map((path) =>
      FOLDER_FILES.test(basename(path)) ? basename(dirname(path)) : basename(path, extname(path)),
    );
    const imports = new RegExp(
      `^(?:[ \\t]*"|.{0,300}?\\b(?:import|from|include|require|use|mod)\\b).{0,300}?\\b(?:${names.map(escapeRegExp).join('|')})\\b`,
      'm',
    );
    const folders = new Set(edited.map(dirname));
    const isNeighbour = (path: string): boolean => folders.has(dirname(path));
    const candidates = [...(this.#known ?? [])]
      .filter(([path, { size }]) => size <= LARGEST_SEARCHED_BYTES && !edited.includes(path))
      .sort(([a], [b]) => Number(isNeighbour(b)) - Number(isNeighbour(a)));
    const found: string[] = [];
    const breathe = breather(signal);
    let room = SEARCHED_BYTES;
    for (const [path, { size }] of candidates) {
      room -= size;
      if (room < 0 || found.length === MAX_DEPENDENTS) break;
      await breathe();
      const text = attempt(() => readFileSync(path, 'utf8')) ?? '';
      // The files of one Go folder use each other without any import.
      const isSamePackage = extname(path) === '.go' && isNeighbour(path);
      if (isSamePackage || (names.some((name) => text.includes(name)) && imports.test(text))) found.push(path);
    }
    return found;
  }
}
