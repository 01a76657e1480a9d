/** Decides whether an answer that was written before the results of its calls were known still stands. */
import { isDeepStrictEqual } from 'node:util';
import type { Agent } from '../../core/agent.ts';
import type { ToolCall } from '../../core/messages.ts';
import { type FileChange, type JudgedCall, mayChangeFiles, type ToolOutput } from '../../core/tool.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { failsWithAnyPart } from '../../shell/exit-status.ts';
import { doubtAboutOutput } from './output.ts';

const READ_FIRST = 'read the results first';

/** A call as it ran, with what its tool returned before any hook added to that. */
interface Ran extends Pick<JudgedCall, 'call' | 'action'> {
  output: ToolOutput;
}

/** An answer that was given in advance, and what has happened since. */
export interface Offer {
  answer: string;
  /** The call that came with the answer. */
  check: ToolCall;
  calls: ToolCall[];
  ran: Map<string, Ran>;
}

/** Whether the call ran with the model's own arguments, and its result holds nothing from the user or a hook. */
function wentAsAsked({ transcript }: Agent, asked: ToolCall, { call, output }: Ran): boolean {
  const logged = transcript.messages.findLast((message) => message.role === 'tool' && message.callId === asked.id);
  const given = ({ args }: ToolCall): unknown[] => Object.entries(args).filter(([, value]) => value !== null);
  return (
    logged?.role === 'tool' &&
    logged.ok &&
    logged.output === output.text &&
    isDeepStrictEqual(given(asked), given(call))
  );
}

/** Why the model must see the results before it answers, in words for the model. Nothing if it need not. */
export async function doubtAbout(
  context: FeatureContext,
  agent: Agent,
  { check, calls, ran }: Offer,
  changes: FileChange[],
): Promise<string | undefined> {
  if (context.mode === 'plan') return 'in plan mode there is no change to check';
  let lastWork: ToolCall | undefined;
  for (const asked of calls) {
    const done = ran.get(asked.id);
    if (!done || !wentAsAsked(agent, asked, done)) return READ_FIRST;
    const { action, output } = done;
    // Any other result may be news, as a sub-agent's report, the user's answer or what a search has found is.
    if (!output.uneventful && output.view?.type !== 'change') return READ_FIRST;
    if (action.effects.some(mayChangeFiles)) lastWork = asked;
    const command = action.effects.find((effect) => effect.kind === 'command');
    if (!command) continue;
    if (!(await failsWithAnyPart(command.command, context.shell.program.syntax)))
      return 'the exit code may hide a failure, so join checks with && alone';
    const doubt = doubtAboutOutput(output.text, changes);
    if (doubt) return doubt;
  }
  if (lastWork !== check) return 'the check must come after the last edit and command';
  // Errors that the edits introduced wait here, as does whatever the user has typed meanwhile.
  return agent.inbox.notes.length + agent.inbox.prompts.length > 0 ? 'there is news' : undefined;
}
