/** What a call of the `agent` tool does. */

import { CallError } from '../../core/errors.ts';
import type { Action, CallContext } from '../../core/tool.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { loadWorktrees } from '../worktrees/index.ts';
import { type Definition, findDefinition } from './definitions.ts';
import { namesOfSubagent, UNNAMED } from './names.ts';
import { phrase } from './phrases.ts';
import { answerOf, type Team } from './team.ts';
import type { AgentArgs } from './tool.ts';

function definitionNamed(all: Definition[], name: string): Definition | undefined {
  const wanted = namesOfSubagent(name);
  const [found] = wanted.flatMap((one) => findDefinition(all, one) ?? []);
  if (found || wanted.includes(UNNAMED)) return found;
  const names = all.map((one) => one.name).join(', ');
  throw new CallError('invalid', `No sub-agent is named "${name}". Leave the name out, or use one of: ${names}.`);
}

export async function prepareDelegation(
  context: FeatureContext,
  team: Team,
  definitions: Definition[],
  args: AgentArgs,
  call: CallContext,
): Promise<Action> {
  if (args.apply) return (await loadWorktrees()).applyAction(context, args.apply);
  const { task = '', name = '' } = args;
  if (!task.trim()) throw new CallError('invalid', 'Give the sub-agent a task.');
  const definition = definitionNamed(definitions, name);
  const readOnly = args.read_only || definition?.readOnly;
  const background = args.background ?? definition?.background;
  const isolated = !readOnly && (args.isolated || definition?.isolated);
  const assignment = { task, definition, readOnly, background, isolated };
  return {
    effects: readOnly || isolated ? [] : [{ kind: 'exclusive' }],
    subject: definition ? `${definition.name}: ${task}` : task,
    async run() {
      if (background) {
        const { number } = team.start(call, assignment).summary;
        const text = `Sub-agent ${number} works in the background. Its answer will arrive as a message, also after you have ended your turn, so do not wait or poll.`;
        return { text, brief: phrase('agent.inBackground', { number }) };
      }
      const result = await team.start(call, { ...assignment, progress: call.progress }).result;
      call.turn.signal.throwIfAborted();
      return answerOf(result);
    },
  };
}
