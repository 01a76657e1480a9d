/** Code of the project that runs outside the sandbox must still be what the user has accepted. */
import { dirname, relative } from 'node:path';
import { findRunFiles, type RunFiles } from '../../config/run-files.ts';
import { type CommandLine, commandsOfScript } from '../../config/run-words.ts';
import { createQueue } from '../../core/abort.ts';
import { attempt, WeftError } from '../../core/errors.ts';
import { readText } from '../../host/files.ts';
import { displayPath } from '../../host/paths.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { phrase } from './phrases.ts';
import { readUnreviewed, saveUnreviewed } from './unreviewed.ts';

/** Resolves if the code is unchanged or the user accepts the change, and otherwise throws. */
export type CodeCheck = (signal?: AbortSignal) => Promise<void>;

/**
 * Stands for accepted content that is known only by its digest, from an earlier run. It equals no file's content,
 * because files are read as Latin-1.
 */
const UNKNOWN = '\ufffd';

async function digestOf(content: string | undefined): Promise<string> {
  const { createHash } = await import('node:crypto');
  return createHash('sha256')
    .update(JSON.stringify(content ?? null))
    .digest('hex');
}

export class Pins {
  readonly #context: FeatureContext;
  /** The accepted content of every pinned file. */
  readonly #accepted: RunFiles = new Map();
  /** For each pinned command, the function that finds the files which it runs now. */
  readonly #finders = new Map<string, () => RunFiles>();
  readonly #oneAtATime = createQueue();

  constructor(context: FeatureContext) {
    this.#context = context;
  }

  /** Accepts a file as it is, unless it is pinned already or an earlier run has left it unreviewed. */
  async add(lines: CommandLine[], folder = this.#context.places.cwd): Promise<CodeCheck> {
    const { places, overrides } = this.#context;
    const find = (): RunFiles => findRunFiles(places.project, folder, lines);
    this.#finders.set(JSON.stringify([lines, folder]), find);
    const unreviewed = overrides.trust ? {} : readUnreviewed(places);
    for (const [path, content] of find()) {
      if (this.#accepted.has(path)) continue;
      const before = unreviewed[relative(places.project, path)];
      this.#accepted.set(path, before && before !== (await digestOf(content)) ? UNKNOWN : content);
    }

    let declined = '';
    return (signal) =>
      this.#oneAtATime(async () => {
        const changed = this.#changedAmong(find());
        if (changed.length === 0) return;
        await this.#store(changed);
        const files = changed.map(([path]) => displayPath(places.cwd, path)).join(', ');
        const text = changed.map(([, content = '']) => Buffer.from(content, 'latin1').toString()).join('\n');
        // The same change is not asked about at every call.
        if (files + text === declined || !(await this.#ask(files, text, signal))) {
          if (!signal?.aborted) declined = files + text;
          throw new WeftError(phrase('trust.codeChanged', { files }));
        }
        const left = readUnreviewed(places);
        for (const [path, content] of changed) {
          this.#accepted.set(path, content);
          delete left[relative(places.project, path)];
        }
        attempt(() => saveUnreviewed(places, left));
      });
  }

  /** Pins what a loaded plugin may still import or start, if there is such code. */
  async addLateCode(plugin: string): Promise<CodeCheck | undefined> {
    // What the plugin imports at its top is in memory already, so a change to that file has no effect.
    const source = (await readText(plugin).catch(() => '')) ?? '';
    // This removes the imports and `require` calls on lines that are not indented.
    const later = source.replace(/^(?:\S.*?\b(?:from |require\()|import )['"][^'"]*['"]/gm, '');
    const lines = commandsOfScript(plugin, later);
    return lines.length > 0 ? this.add(lines, dirname(plugin)) : undefined;
  }

  /** The user has trusted the project as it is now. The commands are pinned anew as the settings load again. */
  acceptAll(): void {
    this.#accepted.clear();
    saveUnreviewed(this.#context.places, {});
  }

  /** Stores which files have changed, also those whose command has not been started since. */
  noteChanges(): Promise<void> {
    return this.#store([...this.#finders.values()].flatMap((find) => this.#changedAmong(find())));
  }

  #changedAmong(files: RunFiles): [string, string | undefined][] {
    return [...files].filter(([path, content]) => content !== this.#accepted.get(path));
  }

  async #store(changed: [string, unknown][]): Promise<void> {
    if (changed.length === 0) return;
    const { places } = this.#context;
    const files = readUnreviewed(places);
    for (const [path] of changed) {
      const accepted = this.#accepted.get(path);
      if (accepted !== UNKNOWN) files[relative(places.project, path)] = await digestOf(accepted);
    }
    attempt(() => saveUnreviewed(places, files));
  }

  async #ask(files: string, text: string, signal?: AbortSignal): Promise<boolean> {
    const { dialogs, t, mask } = this.#context;
    const answer = await dialogs?.choose(
      {
        title: t(phrase('trust.runChanged', { files })),
        body: { type: 'text', text: mask(text) },
        options: [
          { label: t(phrase('trust.later')), value: false, key: 'n' },
          { label: t(phrase('trust.yes')), value: true, key: 'y' },
        ],
        current: false,
      },
      signal,
    );
    return answer === true;
  }
}
