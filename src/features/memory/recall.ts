import { textOf } from '../../core/messages.ts';
import type { Model } from '../../core/model.ts';
import { rank } from '../../core/ranking.ts';
import { withTimeLimit } from '../../host/time-limit.ts';
import type { Memory } from './files.ts';

const MAX_CANDIDATES = 60;
const MAX_CHOSEN = 8;
/** This many of the best word matches are sent even if the model does not choose them. */
const SURE_MATCHES = 2;
const SUMMARY_CHARS = 160;
const REQUEST_CHARS = 2000;
const CHOICE_LIMIT_S = 4;

const CHOOSE = `You pick the saved notes that would help a coding agent with a request. Judge by meaning, across languages. Answer with only a JSON array of at most ${MAX_CHOSEN} note numbers, such as [3, 12], or [].`;

export function memoryLine({ name, scope, text }: Memory): string {
  return `- (${scope}/${name}) ${text}`;
}

export function searchMemories(memories: Memory[], query: string): Memory[] {
  return rank(memories, ({ name, text }) => [[`${text} ${name}`, 1]], query);
}

/** As many as fit, in order. */
export function withinBudget(memories: Memory[], chars: number): Memory[] {
  let room = chars;
  return memories.filter((memory) => {
    const size = memoryLine(memory).length;
    if (size > room) return false;
    room -= size;
    return true;
  });
}

/** The candidates that the model finds relevant. Nothing if it fails, is slow or does not answer with a list. */
async function chooseByMeaning(
  model: Model,
  candidates: Memory[],
  request: string,
  signal: AbortSignal,
): Promise<Memory[] | undefined> {
  const notes = candidates.map(
    ({ text }, index) => `${index + 1}. ${text.slice(0, SUMMARY_CHARS).replace(/\s+/g, ' ')}`,
  );
  const text = `Notes:\n${notes.join('\n')}\n\nRequest:\n${request.slice(0, REQUEST_CHARS)}`;
  const messages = [{ role: 'user' as const, text }];
  const reply = await withTimeLimit(
    CHOICE_LIMIT_S,
    (limited) => model.reply({ system: CHOOSE, tools: [], messages, thinking: 'off', maxOutput: 1000 }, limited),
    signal,
  ).catch(() => undefined);
  const list = reply && /\[[\d\s,"]*\]/.exec(textOf(reply))?.[0];
  return list ? (list.match(/\d+/g) ?? []).flatMap((number) => candidates[Number(number) - 1] ?? []) : undefined;
}

/** Cuts a long memory to its start and its path, so that it does not use up the whole budget. */
function shortened(memory: Memory, chars: number): Memory {
  const { text, path } = memory;
  return text.length <= chars
    ? memory
    : { ...memory, text: `${text.slice(0, chars).toWellFormed()}… (more in ${path})` };
}

/** All the memories if they fit the budget. Otherwise search narrows them, and the model chooses by meaning. */
export async function recall(
  memories: Memory[],
  request: string,
  budget: number,
  model: Model,
  signal: AbortSignal,
): Promise<Memory[]> {
  const fitting = (some: Memory[]): Memory[] =>
    withinBudget(
      some.map((memory) => shortened(memory, budget / 2)),
      budget,
    );
  // A memory's line has at least ten characters, so this many cannot all fit and need not be measured.
  const whole = memories.length * 10 > budget ? [] : fitting(memories);
  if (whole.length === memories.length) return whole;
  const matches = searchMemories(memories, request);
  // What the user said of themselves or their way of working often shares no word with the request.
  const personal = memories.filter(({ type }) => type === 'user' || type === 'feedback');
  const room = Math.min(MAX_CANDIDATES, Math.floor(model.info.window / SUMMARY_CHARS / 2));
  const candidates = [...new Set([...matches.slice(0, room / 2), ...personal, ...memories])].slice(0, room);
  const chosen = await chooseByMeaning(model, candidates, request, signal);
  const picked = chosen ? [...matches.slice(0, SURE_MATCHES), ...chosen] : matches;
  return fitting([...new Set(picked)].slice(0, MAX_CHOSEN + SURE_MATCHES));
}
