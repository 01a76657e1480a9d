import { createQueue } from '../../core/abort.ts';
import { readText } from '../../host/files.ts';
import type { Launch } from '../../host/shell.ts';
import { withTimeLimit } from '../../host/time-limit.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { LanguageServer } from './client.ts';
import { type ServerProcess, startProcess } from './launch.ts';
import { type Finding, introduced, type Revision } from './problems.ts';
import type { ServerSpec } from './servers.ts';
import { SourceFiles } from './source-files.ts';

/** A server that takes longer for one check is taken to hang. No step waits this long. */
const CHECK_LIMIT_S = 120;

/** One running language server, which tells what errors a set of edits has added. */
export class TypeChecker {
  readonly #context: FeatureContext;
  readonly #process: ServerProcess;
  readonly #server: LanguageServer;
  readonly #files: SourceFiles;
  readonly #inOrder = createQueue();
  #initialized: Promise<void> | undefined;

  constructor(context: FeatureContext, spec: ServerSpec, launch: Launch) {
    this.#context = context;
    this.#process = startProcess(context, launch);
    this.#server = new LanguageServer(this.#process);
    this.#files = new SourceFiles(context.places.project, spec.extensions);
  }

  /** Rejects if the server has ended or hangs. */
  check(edited: Revision[]): Promise<Finding[]> {
    return this.#inOrder(() =>
      withTimeLimit(CHECK_LIMIT_S, (signal) => this.#compare(edited, signal), this.#server.ended),
    );
  }

  stop(): void {
    this.#process.stop();
  }

  async #dependents(edited: Revision[], signal: AbortSignal): Promise<Revision[]> {
    const revisions: Revision[] = [];
    for (const path of await this.#files.dependentsOf(
      edited.map(({ path }) => path),
      signal,
    )) {
      const text = this.#context.isHidden(path) ? undefined : await readText(path).catch(() => undefined);
      if (text !== undefined) revisions.push({ path, before: text, after: text });
    }
    return revisions;
  }

  /** The server is shown the earlier texts only if the present ones have errors, which spares most checks a second pass. */
  async #compare(edited: Revision[], signal: AbortSignal): Promise<Finding[]> {
    const server = this.#server;
    this.#initialized ??= server.initialize(this.#context.places.project);
    const [, events] = await Promise.all([this.#initialized, this.#files.refresh(signal)]);
    await server.reportFiles(events);
    const revisions = [...edited, ...(await this.#dependents(edited, signal))];
    const errorsWith = (side: 'before' | 'after'): ReturnType<LanguageServer['errorsOf']> =>
      server.errorsOf(
        revisions.map((revision) => [revision.path, revision[side] ?? '']),
        signal,
      );
    const later = await errorsWith('after');
    const earlier = later.flat().length > 0 ? await errorsWith('before') : [];
    await server.closeAll();
    return revisions.flatMap((revision, index) =>
      introduced(revision, revision.before === undefined ? [] : (earlier[index] ?? []), later[index] ?? []),
    );
  }
}
