/** A sub-agent is the same loop with an empty conversation. It has its parent's hooks, gate and approver. */

import type { Scope } from '../../core/agent.ts';
import type { Emit, TurnResult } from '../../core/events.ts';
import type { Gate } from '../../core/gate.ts';
import type { Hooks } from '../../core/hooks.ts';
import { runTurn } from '../../core/loop.ts';
import { type Effect, mayChangeFiles } from '../../core/tool.ts';
import { newId } from '../../host/private-files.ts';
import type { Sandbox } from '../../host/shell-runner.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { MemoryTranscript } from '../../session/transcript.ts';
import { phrase } from './phrases.ts';

const PARENT_ONLY = ['agent', 'ask', 'plan', 'todo', 'memory'];
const WRITERS = ['edit', 'write'];
const ROLE =
  'You are a sub-agent. Do the task you are given. Only your last message is passed on, so make it a complete, concise answer with the paths that matter.';

export interface Assignment {
  task: string;
  readOnly: boolean;
  /** Gets one line for each thing that the sub-agent does. */
  progress(line: string): void;
}

const parentOnly: Hooks = {
  shapeCall(_scope, call) {
    if (!PARENT_ONLY.includes(call.name)) return call;
    throw new Error(`A sub-agent cannot use the ${call.name} tool. Do the work yourself, or say so in your answer.`);
  },
};

/** A gate that refuses whatever could change a file, and allows nothing that the parent's would not. */
function readOnlyGate(parent: Gate, sandbox: Sandbox): Gate {
  const forbidden = async (effect: Effect): Promise<boolean> =>
    effect.kind === 'command'
      ? effect.unsandboxed ||
        (effect.typedInto && effect.typedInto.confinement !== 'read-only') ||
        (await sandbox.problem('read-only')) !== undefined
      : mayChangeFiles(effect) || effect.kind === 'exclusive';
  return {
    grant: (rules, scope) => parent.grant(rules, scope),
    async decide(tool, effects) {
      const verdict = await parent.decide(tool, effects);
      if (verdict.decision === 'deny') return verdict;
      if ((await Promise.all(effects.map(forbidden))).includes(true))
        return { decision: 'deny', reason: phrase('agent.readOnly') };
      return { ...verdict, confinement: 'read-only' };
    },
  };
}

/** People still see every change, refusal and notice; the sub-agent's own words stay out of the parent's stream. */
function relay(emit: Emit, progress: Assignment['progress']): Emit {
  const names = new Map<string, string>();
  return (event) => {
    if (event.type === 'notice') emit(event);
    else if (event.type === 'retry') progress(`${event.error}\n`);
    else if (event.type === 'tool_call') names.set(event.id, event.name);
    else if (event.type === 'tool_start' && names.has(event.id))
      progress(`${names.get(event.id)} ${event.subject.split('\n', 1)[0]}\n`);
    else if (event.type === 'tool_result') {
      const { ok, brief, view, refused } = event;
      if (refused && brief) {
        const refusal = phrase('agent.refused', { tool: names.get(event.id) ?? '', reason: brief });
        emit({ type: 'notice', level: 'warning', phrase: refusal });
      }
      if (view && (!ok || view.type === 'change')) emit({ type: 'view', view });
    }
  };
}

export function runSubagent(
  context: FeatureContext,
  { agent: parent, turn }: Scope,
  { task, readOnly, progress }: Assignment,
): Promise<TurnResult> {
  const { system = '', tools = [] } = parent.transcript.prefix ?? {};
  const withheld = readOnly ? [...PARENT_ONLY, ...WRITERS] : PARENT_ONLY;
  const id = newId();
  const transcript = new MemoryTranscript(id, context.mask);
  transcript.setPrefix({
    system: `${system}\n\n${ROLE}${readOnly ? ' You may only read.' : ''}`,
    tools: tools.filter(({ name }) => !withheld.includes(name)),
  });
  const hooks = [...parent.hooks, parentOnly];
  const gate = readOnly ? readOnlyGate(parent.gate, context.sandbox) : parent.gate;
  const agent = parent.spawn(
    { id, transcript: () => transcript, hooks: () => hooks, gate },
    relay(parent.emit, progress),
  );
  agent.setModel(context.modelFor('subagent', 'main', id));
  return agent.work((own) => runTurn(agent, [{ role: 'user', text: task }], own), turn);
}
