/** After a reply's edits, tells the model of the errors that they introduced: of syntax always, and of types where a language server is installed. */
import type { Agent, Scope } from '../../core/agent.ts';
import { note } from '../../core/messages.ts';
import { readText } from '../../host/files.ts';
import { displayPath } from '../../host/paths.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import { phrase } from './phrases.ts';
import { describeFindings, type Finding, type Revision } from './problems.ts';
import { type ServerSpec, serverFor } from './servers.ts';
import { newSyntaxErrors } from './syntax.ts';
import type { TypeErrors } from './type-errors.ts';

/** A larger file is generated or is data, and is not checked. */
const MAX_CHECKED_BYTES = 1_000_000;
/** How long a step waits for a language server, and how long the end of a turn does. */
const WAIT_S = { step: 3, finish: 5 };

/** One agent's edits that have not been checked to the end. */
interface Edits {
  /** Each file's text before the edits. A file with new syntax errors stays here, so that its types are checked once it is mended. */
  before: Map<string, string | undefined>;
  /** The files that the latest reply has edited. */
  latest: Set<string>;
}

function createDiagnostics(context: FeatureContext): Feature {
  const editsByAgent = new WeakMap<Agent, Edits>();
  let types: TypeErrors | undefined;

  async function checkTypes(scope: Scope, revisions: Revision[]): Promise<void> {
    const byServer = new Map<string, [ServerSpec, Revision[]]>();
    for (const revision of revisions) {
      const spec = serverFor(context, revision.path);
      const key = String(spec?.command);
      if (spec) byServer.set(key, [spec, [...(byServer.get(key)?.[1] ?? []), revision]]);
    }
    for (const [spec, edited] of byServer.values()) {
      const { TypeErrors } = await import('./type-errors.ts');
      types ??= new TypeErrors(context);
      await types.submit(scope, spec, edited);
    }
  }

  /** Returns the syntax errors, and hands the other files to their language servers. */
  async function checkEdits(scope: Scope, { before, latest }: Edits): Promise<Finding[]> {
    const [findings, sound]: [Finding[], Revision[]] = [[], []];
    for (const path of latest) {
      // A hook or a command of the same reply may have changed the file again.
      const after = await readText(path, MAX_CHECKED_BYTES).catch(() => undefined);
      const revision = after === undefined ? undefined : { path, before: before.get(path), after };
      const errors = revision ? await newSyntaxErrors(context, revision) : [];
      findings.push(...errors);
      if (errors.length > 0) continue;
      before.delete(path);
      if (revision) sound.push(revision);
    }
    latest.clear();
    await checkTypes(scope, sound);
    return findings;
  }

  function tell({ agent }: Scope, findings: Finding[]): boolean {
    if (findings.length === 0) return false;
    agent.inbox.add(
      note(
        'diagnostics',
        describeFindings(findings, (path) => displayPath(context.places.cwd, path), context.mask),
      ),
    );
    agent.emit({ type: 'notice', level: 'info', phrase: phrase('diagnostics.found', { count: findings.length }) });
    return true;
  }

  return {
    async aroundRun({ agent }, { action }, run) {
      const output = await run();
      const { ok = true, view } = output;
      const written = action.effects.find((effect) => effect.kind === 'write');
      if (!ok || view?.type !== 'change' || written?.kind !== 'write') return output;
      const edits = editsByAgent.get(agent) ?? { before: new Map(), latest: new Set() };
      editsByAgent.set(agent, edits);
      if (!edits.before.has(written.path)) edits.before.set(written.path, view.before);
      edits.latest.add(written.path);
      return output;
    },

    async afterCalls(scope) {
      const edits = editsByAgent.get(scope.agent);
      const syntax = edits?.latest.size ? await checkEdits(scope, edits) : [];
      tell(scope, [...syntax, ...((await types?.collect(scope, WAIT_S.step, { lateOnes: false })) ?? [])]);
    },

    beforeFinish: async (scope) => tell(scope, (await types?.collect(scope, WAIT_S.finish, { lateOnes: true })) ?? []),
    turnEnd: ({ agent }) => void editsByAgent.delete(agent),
    status: () =>
      [...(types?.running.values() ?? [])].map(({ name, command }) => ({
        kind: phrase('diagnostics.servers'),
        name,
        detail: command.join(' '),
      })),
    reload: () => types?.stopAll(),
    close: () => types?.stopAll(),
  };
}

export const diagnostics: FeatureModule = { create: createDiagnostics };
