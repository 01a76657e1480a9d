/** Reads the instruction files of one folder, with the files that they import. */
import { join } from 'node:path';
import { importsOf, instructionFilesIn, MAX_FILES } from '../../config/instruction-files.ts';
import { IMPORT_MARK } from '../../config/project.ts';
import { messageOf } from '../../core/errors.ts';
import { readText } from '../../host/files.ts';
import { Finder } from '../../host/finder.ts';
import { displayPath, isInside, realPath } from '../../host/paths.ts';
import { isSecretFile } from '../../policy/sensitive.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { reportMisnamed } from '../../runtime/extensions.ts';
import { phrase } from './phrases.ts';
import { type PathScope, readRule } from './rule-files.ts';

const MAX_CHARS = 200_000;
/** One folder's files may together be this many times as long as one file. */
const FILES_WORTH = 2;

export interface InstructionFile {
  /** As shown to the model. */
  path: string;
  /** Absolute. */
  source: string;
  text: string;
}

/** A rule that waits until one of its paths is touched. */
interface PathRule extends PathScope {
  source: string;
  files: InstructionFile[];
}

export interface FolderInstructions {
  files: InstructionFile[];
  rules: PathRule[];
}

class FolderReader {
  readonly #context: FeatureContext;
  readonly #folder: string;
  /**
   * The most characters of one file. It equals the window's tokens, so most text fills a quarter to a third of the
   * window.
   */
  readonly #limit: number;
  #filesLeft = MAX_FILES;

  constructor(context: FeatureContext, folder: string) {
    this.#context = context;
    this.#folder = folder;
    this.#limit = Math.min(MAX_CHARS, context.connected?.main.info.window ?? Infinity);
  }

  async read(): Promise<FolderInstructions> {
    const { places, unused } = this.#context;
    const find = new Finder();
    const { files, rules } = instructionFilesIn(places, this.#folder, find);
    for (const misnamed of find.misnamed) reportMisnamed(this.#context, misnamed);
    const found: FolderInstructions = { files: [], rules: [] };
    const standing = new Set<string>();
    for (const file of files) found.files.push(...(await this.#withImports(file, await this.#text(file), standing)));
    for (const source of rules) {
      const rule = await readRule(await this.#text(source));
      if (rule.when === 'named') unused.mention(phrase('instructions.manual', { path: this.#shown(source) }));
      else if (rule.when === 'described')
        found.files.push({
          path: this.#shown(source),
          source,
          text: `Read this file when it is relevant: ${rule.description}`,
        });
      else if (rule.when === 'always') found.files.push(...(await this.#withImports(source, rule.body, standing)));
      else
        found.rules.push({
          ...rule.scope,
          source,
          files: await this.#withImports(source, rule.body, new Set(standing)),
        });
    }
    return { ...found, files: this.#fitted(found.files) };
  }

  #shown(path: string): string {
    return displayPath(this.#context.places.cwd, path);
  }

  #fitted(files: InstructionFile[]): InstructionFile[] {
    let room = this.#limit * FILES_WORTH;
    return files.map((file) => {
      if (file.text.length <= room) {
        room -= file.text.length;
        return file;
      }
      this.#context.unused.warn(phrase('instructions.noRoom', { path: file.path }));
      return { ...file, text: '[Left out for lack of room. Read the file.]' };
    });
  }

  /**
   * Where a link or an import leads. The user's own files may lead anywhere but to a secret. Any other file may come
   * from a stranger, and must not bring private files into the prompt.
   */
  #reach(target: string): 'within' | 'outside' | 'protected' {
    const { places, isHidden } = this.#context;
    if (this.#folder === places.home) return isSecretFile(target) ? 'protected' : 'within';
    const bounds = isInside(places.project, this.#folder) ? places.project : this.#folder;
    // A remote's address in .git/config may hold a token.
    if (isInside(join(bounds, '.git'), target) || isHidden(target)) return 'protected';
    return isInside(bounds, target) ? 'within' : 'outside';
  }

  /** Empty if the file must not or cannot be read. */
  async #text(file: string, mayLeave = false): Promise<string> {
    const { unused, mask } = this.#context;
    const [path, limit, reach] = [this.#shown(file), this.#limit, this.#reach(realPath(file))];
    try {
      if (reach === 'protected' || (reach === 'outside' && !mayLeave)) {
        unused.warn(phrase('instructions.offLimits', { path }));
        return '';
      }
      if (this.#filesLeft-- <= 0) {
        if (this.#filesLeft === -1) unused.warn(phrase('instructions.tooMany', { path, limit: MAX_FILES }));
        return '';
      }
      const text = mask((await readText(file)) ?? '').trim();
      if (text.length <= limit) return text;
      unused.warn(phrase('instructions.cut', { path, limit }));
      return `${text.slice(0, limit).toWellFormed()}\n[Cut here. Read the file for the rest.]`;
    } catch (error) {
      unused.warn(phrase('instructions.unreadable', { path, detail: messageOf(error) }));
      return '';
    }
  }

  /** `seen` holds the files that are sent already, which also ends a cycle. What a trusted file imports is trusted. */
  async #withImports(source: string, text: string, seen: Set<string>, trusted = false): Promise<InstructionFile[]> {
    const { places, settings, overrides, unused } = this.#context;
    if (!text || seen.has(realPath(source))) return [];
    seen.add(realPath(source));
    const files = [{ path: this.#shown(source), source, text }];
    const { found, missing } = importsOf(places, source, text);
    if (missing.length > 0)
      unused.mention(phrase('instructions.missing', { path: this.#shown(source), names: missing.join(', ') }));
    for (const { path, named } of found) {
      // The notice about trust names a file that is withheld.
      if (seen.has(path) || settings.withheld?.parts.includes(IMPORT_MARK + path)) continue;
      const mayLeave = trusted || overrides.trust || settings.trustedParts.includes(IMPORT_MARK + path);
      const inner = await this.#text(named, mayLeave);
      files.push(...(await this.#withImports(named, inner, seen, this.#reach(path) === 'outside')));
    }
    return files;
  }
}

export function instructionsIn(context: FeatureContext, folder: string): Promise<FolderInstructions> {
  return new FolderReader(context, folder).read();
}
