/** Decides whether an answer that was written before the results of its calls were known still stands. */
import { isDeepStrictEqual } from 'node:util';
import type { Agent } from '../../core/agent.ts';
import type { ToolCall } from '../../core/messages.ts';
import type { FileChange, JudgedCall, ToolOutput } from '../../core/tool.ts';
import type { Shell } from '../../host/shell.ts';
import { failsWithAnyPart } from '../../shell/exit-status.ts';
import { doubtAboutOutput } from './output.ts';

/** A call as it ran, with what its tool returned before any hook added to that. */
interface Ran extends Pick<JudgedCall, 'call' | 'action'> {
  output: ToolOutput;
}

/** An answer that was given in advance, and what has happened since. */
export interface Offer {
  answer: string;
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

async function doubtAboutCommand(
  line: string,
  { ended, text }: ToolOutput,
  changes: FileChange[],
  shell: Shell,
): Promise<string | undefined> {
  if (!ended) return 'a command has not ended';
  if (!(await failsWithAnyPart(line, shell.syntax)))
    return 'the exit code may hide a failure, so join checks with && alone';
  return doubtAboutOutput(text, changes);
}

/** Why the model must see the results before it answers, in words for the model. Nothing if it need not. */
export async function doubtAbout(
  agent: Agent,
  { calls, ran }: Offer,
  changes: FileChange[],
  shell: Shell,
): Promise<string | undefined> {
  let checked = false;
  for (const asked of calls) {
    const done = ran.get(asked.id);
    if (!done || !wentAsAsked(agent, asked, done)) return 'read the results first';
    const { effects } = done.action;
    const command = effects.find((effect) => effect.kind === 'command');
    const doubt = command && (await doubtAboutCommand(command.command, done.output, changes, shell));
    if (doubt) return doubt;
    checked = command !== undefined || (checked && !effects.some(({ kind }) => kind === 'write'));
  }
  if (!checked) return 'the check must come after the last edit';
  // Errors that the edits introduced wait here, as does whatever the user has typed meanwhile.
  return agent.inbox.notes.length + agent.inbox.prompts.length > 0 ? 'there is news' : undefined;
}
