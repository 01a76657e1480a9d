/** Has edits checked by language servers in the background, so that a slow server delays its findings and not the work. */
import type { Agent, Scope } from '../../core/agent.ts';
import { withTimeLimit } from '../../host/time-limit.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { causeOf } from '../../runtime/extensions.ts';
import { TypeChecker } from './checker.ts';
import { launchFor } from './launch.ts';
import { phrase } from './phrases.ts';
import type { Finding, Revision } from './problems.ts';
import type { ServerSpec } from './servers.ts';

/** What one server has yet to check for one agent. */
interface Backlog {
  /** Replaced whenever edits are added, which makes a running check out of date. */
  revisions: Revision[];
  findings: Finding[];
  running?: Promise<void>;
  /** A step has waited for it in vain, so later steps do not wait until it has caught up. */
  late?: boolean;
}

export class TypeErrors {
  /** The servers that are running. */
  readonly running = new Map<TypeChecker, ServerSpec>();
  readonly #context: FeatureContext;
  /** By command. Nothing stands for a server that was refused or has failed, and is not tried again. */
  readonly #checkers = new Map<string, Promise<TypeChecker | undefined>>();
  readonly #backlogs = new WeakMap<Agent, Map<TypeChecker, Backlog>>();

  constructor(context: FeatureContext) {
    this.#context = context;
  }

  /** Starts the server if need be, and the check. */
  async submit(scope: Scope, spec: ServerSpec, edited: Revision[]): Promise<void> {
    const checker = await this.#checkerFor(scope, spec);
    if (!checker || !this.running.has(checker)) return;
    const backlogs = this.#backlogs.get(scope.agent) ?? new Map<TypeChecker, Backlog>();
    const backlog = backlogs.get(checker) ?? { revisions: [], findings: [] };
    this.#backlogs.set(scope.agent, backlogs.set(checker, backlog));
    const merged = new Map(backlog.revisions.map((revision) => [revision.path, revision]));
    for (const revision of edited)
      merged.set(revision.path, { ...(merged.get(revision.path) ?? revision), after: revision.after });
    backlog.revisions = [...merged.values()];
    backlog.running ??= this.#workOff(checker, backlog);
  }

  /** The findings that have arrived within the time. Later ones are kept for the next call. */
  async collect({ agent, turn }: Scope, seconds: number, { lateOnes }: { lateOnes: boolean }): Promise<Finding[]> {
    const backlogs = [...(this.#backlogs.get(agent)?.values() ?? [])];
    const awaited = backlogs.filter(({ running, late }) => running && (lateOnes || !late));
    if (awaited.length > 0)
      await withTimeLimit(seconds, () => Promise.all(awaited.map(({ running }) => running)), turn.signal).catch(
        () => {},
      );
    for (const backlog of backlogs) backlog.late = backlog.running !== undefined;
    return backlogs.flatMap(({ findings }) => findings.splice(0));
  }

  stopAll(): void {
    for (const checker of this.running.keys()) checker.stop();
    this.running.clear();
    this.#checkers.clear();
  }

  #checkerFor(scope: Scope, spec: ServerSpec): Promise<TypeChecker | undefined> {
    const start = async (): Promise<TypeChecker | undefined> => {
      const launch = await launchFor(this.#context, scope, spec);
      const checker = launch && new TypeChecker(this.#context, spec, launch);
      if (checker) this.running.set(checker, spec);
      return checker;
    };
    const key = spec.command.join('\0');
    const checker = this.#checkers.get(key) ?? start().catch((error: unknown) => void this.#report(spec, error));
    this.#checkers.set(key, checker);
    return checker;
  }

  async #workOff(checker: TypeChecker, backlog: Backlog): Promise<void> {
    try {
      for (let { revisions } = backlog; revisions.length > 0; { revisions } = backlog) {
        const findings = await checker.check(revisions);
        if (backlog.revisions !== revisions) continue;
        backlog.findings.push(...findings);
        backlog.revisions = [];
      }
    } catch (error) {
      const spec = this.running.get(checker);
      this.running.delete(checker);
      checker.stop();
      if (spec) this.#report(spec, error);
    }
    Object.assign(backlog, { running: undefined, late: false });
  }

  #report({ name }: ServerSpec, error: unknown): void {
    const { unused, settings } = this.#context;
    // One that was merely found may be only a stand-in, as rustup's is, and is then not worth a warning in every run.
    unused[settings.languageServers?.[name] ? 'warn' : 'mention'](
      phrase('diagnostics.failed', { name, cause: causeOf(error) }),
    );
  }
}
