/** Finds the tool results that the model has no more use for. */
import { callsOf, type Message, type ToolCall, type ToolMessage } from '../../core/messages.ts';
import { messageTokens } from '../../core/tokens.ts';
import { reliesOnEarlierResult } from '../../tools/files/listing.ts';
import { SMALL_TOKENS } from './clear.ts';

/** The results of this many of the latest steps stay, and so does what was read of the files that those steps touch. */
const WORKING_STEPS = 8;
const FILE_CHANGERS = ['edit', 'write'];
/** The results of these tools always stay: repeating the call would not bring back the same report or answer. */
const KEPT_TOOLS = ['agent', 'ask', 'plan'];

export interface SpentResult {
  result: ToolMessage;
  tokens: number;
  /** How many requests have carried it. */
  requests: number;
  /** It is out of date, because the call was made again later or its file was changed. */
  stale: boolean;
}

interface Step {
  calls: Map<string, ToolCall>;
  results: ToolMessage[];
}

function stepsOf(messages: readonly Message[]): Step[] {
  const steps: Step[] = [];
  for (const message of messages) {
    if (message.role === 'assistant')
      steps.push({ calls: new Map(callsOf(message).map((call) => [call.id, call])), results: [] });
    else if (message.role === 'tool') steps.at(-1)?.results.push(message);
  }
  return steps;
}

/**
 * `fileOf` gives one name for all the ways of writing a path. The last step's results are never spent, because the
 * model has yet to see them.
 */
export function spentResults(messages: readonly Message[], fileOf: (path: string) => string): SpentResult[] {
  const spent: SpentResult[] = [];
  const [repeatedLater, changedLater, inUse] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const [age, { calls, results }] of stepsOf(messages).reverse().entries()) {
    for (const result of results.toReversed()) {
      const { path, timeout: _, ...others } = calls.get(result.callId)?.args ?? {};
      const file = typeof path === 'string' ? fileOf(path) : '';
      const key = JSON.stringify([result.name, file, others]);
      const tokens = messageTokens(result);
      if (file && age < WORKING_STEPS) inUse.add(file);
      // A job gives new output at each call, so asking again does not repeat the earlier result.
      const repeated = repeatedLater.has(key) && result.name !== 'job';
      // A short result, or one that leaves out what was shown before, does not replace the earlier one.
      if (tokens > SMALL_TOKENS && !reliesOnEarlierResult(result.output)) repeatedLater.add(key);
      const isNeeded = age < WORKING_STEPS || (result.name === 'read' && inUse.has(file));
      if (age > 0 && tokens > SMALL_TOKENS && (repeated || !isNeeded) && !KEPT_TOOLS.includes(result.name))
        spent.push({ result, tokens, requests: age, stale: repeated || changedLater.has(file) });
      if (file && result.ok && FILE_CHANGERS.includes(result.name)) changedLater.add(file);
    }
  }
  return spent.reverse();
}
