/** Decides whether an answer that was written before the results of its calls were known still stands. */
import { isDeepStrictEqual } from 'node:util';
import type { Agent } from '../../core/agent.ts';
import type { ToolCall } from '../../core/messages.ts';
import type { JudgedCall, ToolOutput } from '../../core/tool.ts';
import type { Shell } from '../../host/shell.ts';
import { failsWithAnyPart } from '../../shell/exit-status.ts';
import { reportsTrouble } from '../../tools/output/noise.ts';
import { usesPipefail } from '../../tools/shell.ts';

/** A call as it ran, with what its tool returned before any hook added to that. */
export interface Ran extends Pick<JudgedCall, 'call' | 'action'> {
  output: ToolOutput;
}

/** Test runners exit with 0 when a filter matches nothing. Cargo always says so of some target, so it is judged by its sum. */
const NO_TESTS =
  /\bno tests? (to run|ran|found|were|matche[sd])|\b(ran|run:) 0\b|\b0 (passing|examples)\b|^\W+tests 0$/im;
const PASSED = /\b(\d+) passed\b/g;
const ALL_SKIPPED = /^(Tests:? +)?\W*\d+ (skipped|deselected)\b(?!.*passed)/m;

function testedNothing(output: string): boolean {
  const counts = [...output.matchAll(PASSED)].map(([, count]) => Number(count));
  return (
    NO_TESTS.test(output) || ALL_SKIPPED.test(output) || (counts.length > 0 && counts.every((count) => count === 0))
  );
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

async function doubtAboutCommand(line: string, { call, output }: Ran, shell: Shell): Promise<string | undefined> {
  if (!output.ended) return 'a command has not ended';
  if (!(await failsWithAnyPart(line, shell.syntax, usesPipefail(shell, call.args))))
    return 'the exit code may hide a failure, so join checks with && alone';
  if (testedNothing(output.text)) return 'it seems that no test ran';
  return reportsTrouble(output.text) ? 'the output may report trouble' : undefined;
}

/** Why the model must see the results before it answers, in words for the model. Nothing if it need not. */
export async function doubtAbout(
  agent: Agent,
  calls: ToolCall[],
  ran: Map<string, Ran>,
  shell: Shell,
): Promise<string | undefined> {
  let checked = false;
  for (const asked of calls) {
    const done = ran.get(asked.id);
    if (!done || !wentAsAsked(agent, asked, done)) return 'read the results first';
    const { effects } = done.action;
    const command = effects.find((effect) => effect.kind === 'command');
    const doubt = command && (await doubtAboutCommand(command.command, done, shell));
    if (doubt) return doubt;
    checked = command !== undefined || (checked && !effects.some(({ kind }) => kind === 'write'));
  }
  if (!checked) return 'the check must come after the last edit';
  // Errors that the edits introduced wait here, as does whatever the user has typed meanwhile.
  return agent.inbox.notes.length + agent.inbox.prompts.length > 0 ? 'there is news' : undefined;
}
