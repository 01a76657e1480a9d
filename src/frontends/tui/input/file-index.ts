/** The project's paths for `@` completion. Listed on first use, in slices, so that typing goes on meanwhile. */
import { locate, type Places } from '../../../host/paths.ts';
import { walk } from '../../../host/walk.ts';
import { fuzzyFilter } from '../pi-tui.bundle.ts';

const MAX_PATHS = 300_000;
const MAX_RANKED = 200;
const FRESH_MS = 5000;
const SLICE = 20_000;

/** Folders end in a slash. */
async function listPaths(root: string, project: string, depth?: number): Promise<string[]> {
  const paths: string[] = [];
  await walk(root, { project, depth }, ({ path, dirent, ignored }) => {
    if (!ignored) paths.push(dirent.isDirectory() ? `${path}/` : path);
    return paths.length < MAX_PATHS;
  }).catch(() => {});
  return paths;
}

async function firstMatches(paths: string[], pattern: RegExp): Promise<string[]> {
  const found: string[] = [];
  for (let start = 0; start < paths.length && found.length < MAX_RANKED; start += SLICE) {
    if (start > 0) await new Promise(setImmediate);
    found.push(...paths.slice(start, start + SLICE).filter((path) => pattern.test(path)));
  }
  return found.slice(0, MAX_RANKED);
}

export class FileIndex {
  readonly #places: Places;
  #paths: Promise<string[]> | undefined;
  #expiry: NodeJS.Timeout | undefined;

  constructor(places: Places) {
    this.#places = places;
  }

  /** Best first. A folder's own path gives its entries, also outside the project. */
  async search(query: string): Promise<string[]> {
    const folder = query.slice(0, query.lastIndexOf('/') + 1);
    const outside = /^(\.\.?\/|~\/|\/)/.test(query);
    if (outside || folder === query) {
      const entries = await listPaths(locate(this.#places, folder || '.').path, this.#places.project, 1);
      const wanted = entries.map((entry) => folder + entry).filter((path) => path.startsWith(query));
      if (outside || wanted.length > 0) return wanted;
    }

    const paths = await this.#list();
    const letters = [...query].map((letter) => `\\u{${letter.codePointAt(0)?.toString(16)}}`);
    const whole = await firstMatches(paths, new RegExp(letters.join(''), 'iu'));
    // Each gap excludes the letter that ends it, so that the pattern never backtracks.
    const scattered = new RegExp(`^${letters.map((letter) => `[^${letter}]*${letter}`).join('')}`, 'iu');
    return fuzzyFilter(whole.length > 0 ? whole : await firstMatches(paths, scattered), query, (path) => path);
  }

  /** The list is dropped after a pause, which frees its memory and lets the next mention see new files. */
  async #list(): Promise<string[]> {
    this.#paths ??= listPaths(this.#places.cwd, this.#places.project);
    const paths = await this.#paths;
    clearTimeout(this.#expiry);
    this.#expiry = setTimeout(() => {
      this.#paths = undefined;
    }, FRESH_MS);
    return paths;
  }
}
