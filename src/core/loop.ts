/** The one agent loop. Every front end, loop mode and sub-agents run turns through `runTurn`. */

import type { Agent, Scope, Turn } from './agent.ts';
import { runCalls } from './calls.ts';
import { ContentError, LimitError, ProviderError, phraseOf, RefusalError, WeftError } from './errors.ts';
import type { TurnResult } from './events.ts';
import { missingFacts } from './facts.ts';
import { type AssistantMessage, callsOf, note, textOf, type UserMessage } from './messages.ts';
import type { ModelRequest, StreamEvent } from './model.ts';
import { phrase } from './phrases.ts';
import { repetitionGuard } from './repetition.ts';

const MAX_CUT_CALLS = 2;
const MAX_EMPTY_REPLIES = 2;
const EMPTY = 'Your reply was empty. Continue with the task, or, if it is done, say so in a sentence.';
const CUT_CALL =
  'Your last tool call was cut off or malformed, so it did not run. Send it again; if it was long, in smaller pieces.';
const REPEATING =
  'You have repeated the same calls with the same results three times. Try another approach, or say what blocks you.';

/** Never rejects: every ending is a result. */
export async function runTurn(agent: Agent, prompts: UserMessage[], turn: Turn): Promise<TurnResult> {
  const scope: Scope = { agent, turn };
  const outcome: Omit<TurnResult, 'steps' | 'denied'> = { status: 'done', text: '' };
  const fail = (error: unknown): void => {
    if (turn.signal.aborted) outcome.status = 'interrupted';
    else {
      outcome.status = error instanceof WeftError && error.kind === 'limit' ? 'limit' : 'error';
      outcome.error = phraseOf(error);
      if (error instanceof LimitError) outcome.limit = error.limit;
      if (error instanceof RefusalError) outcome.refused = true;
      if (error instanceof ContentError) outcome.contentRejected = true;
    }
  };
  const result = (): TurnResult => ({ ...outcome, steps: turn.steps, denied: turn.denied });

  agent.emit({ type: 'turn_start' });
  try {
    turn.signal.throwIfAborted();
    for (const hooks of agent.hooksWith('turnStart')) await hooks.turnStart(scope, prompts);
    for (const prompt of prompts) agent.inbox.add(prompt);
    await runSteps(scope, (text) => {
      outcome.text = text;
    });
    if (turn.denied.length > 0) outcome.status = 'denied';
  } catch (error) {
    fail(error);
    // A turn that was stopped or has failed must not start again by itself.
    agent.inbox.letSleep();
    // A prompt that never entered the conversation goes back to its sender, so it must not leave with the next one.
    for (const prompt of prompts) agent.inbox.remove(prompt);
  }
  for (const hooks of agent.hooksWith('turnEnd')) {
    try {
      await hooks.turnEnd(scope, result());
    } catch (error) {
      fail(error);
    }
  }
  agent.emit({ type: 'turn_end', result: result() });
  return result();
}

async function runSteps(scope: Scope, onText: (text: string) => void): Promise<void> {
  const { agent, turn } = scope;
  const repetition = repetitionGuard(agent.withoutPointers);
  let cutCalls = 0;
  let emptyReplies = 0;

  for (;;) {
    await deliverInbox(scope);
    turn.signal.throwIfAborted();
    if (turn.steps >= turn.maxSteps) throw new LimitError('steps', phrase('limit.steps', { steps: turn.maxSteps }));
    turn.steps++;

    const reply = await nextReply(scope);
    agent.transcript.append(reply);
    onText(textOf(reply));
    const calls = callsOf(reply);

    if (calls.length > 0) {
      const repeated = repetition(calls, await runCalls(scope, calls));
      turn.signal.throwIfAborted();
      for (const hooks of agent.hooksWith('afterCalls')) await hooks.afterCalls(scope);
      if (repeated === 'stop') throw new LimitError('repetition', phrase('limit.repetition'));
      if (repeated === 'nudge') agent.inbox.add(note('repetition', REPEATING));
    }
    turn.signal.throwIfAborted();

    cutCalls = reply.cutCall ? cutCalls + 1 : 0;
    const outOfRoom = reply.cutCall ? cutCalls > MAX_CUT_CALLS : reply.stop === 'length' && calls.length === 0;
    if (outOfRoom) throw new LimitError('output', phrase(reply.stop === 'length' ? 'limit.output' : 'limit.badCalls'));
    if (reply.cutCall) agent.inbox.add(note('cut-call', CUT_CALL));

    if (reply.stop === 'refusal') throw new RefusalError();
    const last = (calls.length > 0 && (await answerGivenAhead(scope, reply))) || reply;
    onText(textOf(last));
    const unfinished = callsOf(last).length > 0 || last.cutCall || last.stop === 'pause';
    emptyReplies = unfinished || textOf(last).trim() ? 0 : emptyReplies + 1;
    if (emptyReplies > MAX_EMPTY_REPLIES) throw new WeftError(phrase('model.empty'));
    if (emptyReplies > 0) {
      agent.emit({ type: 'notice', level: 'warning', phrase: phrase('model.askedAgain') });
      agent.inbox.add(note('empty', EMPTY));
    }
    if (!unfinished && emptyReplies === 0 && !(await hasMoreToDo(scope))) return;
  }
}

/** Logs and shows, as a reply of its own, the answer that the model sent along with its calls, if it still stands. */
async function answerGivenAhead(scope: Scope, { origin }: AssistantMessage): Promise<AssistantMessage | undefined> {
  const { agent } = scope;
  for (const hooks of agent.hooksWith('readyAnswer')) {
    const text = await hooks.readyAnswer(scope);
    if (text === undefined) continue;
    const answer: AssistantMessage = {
      role: 'assistant',
      parts: [{ type: 'text', text }],
      origin,
      stop: 'end',
      givenAhead: true,
    };
    agent.transcript.append(answer);
    agent.emit({ type: 'text', delta: text });
    return answer;
  }
  return undefined;
}

async function hasMoreToDo(scope: Scope): Promise<boolean> {
  for (const hooks of scope.agent.hooksWith('beforeFinish')) if (await hooks.beforeFinish(scope)) return true;
  return scope.agent.inbox.prompts.length > 0 || scope.agent.inbox.wakes;
}

/**
 * Notes go first, so that the user's own words stay the latest message. A message leaves the inbox only as it is
 * logged, and one that arrives after the hooks have begun waits for the next step, so that none passes them unseen.
 */
async function deliverInbox(scope: Scope): Promise<void> {
  const { agent } = scope;
  const { inbox, transcript } = agent;
  const { prompts } = inbox;
  if (prompts.length > 0)
    for (const hooks of agent.hooksWith('beforePrompts')) await hooks.beforePrompts(scope, prompts);
  for (const fact of missingFacts(agent, transcript.messages)) transcript.append(fact);
  for (const message of [...inbox.notes, ...prompts]) {
    // The user may have taken it back meanwhile.
    if (!inbox.remove(message)) continue;
    try {
      transcript.append(message);
    } finally {
      // Even when it cannot be saved yet, it is in the conversation, and must not be sent a second time.
      if (!message.note) agent.emit({ type: 'user', text: message.text, typed: message.typed });
    }
  }
}

async function nextReply(scope: Scope): Promise<AssistantMessage> {
  const { agent } = scope;
  for (;;) {
    try {
      // A compaction asks the provider too, and its failure may have the same remedy.
      for (const hooks of agent.hooksWith('beforeRequest')) await hooks.beforeRequest(scope);
      let reply = await stream(scope);
      for (const hooks of agent.hooksWith('shapeReply')) reply = await hooks.shapeReply(scope, reply);
      return reply;
    } catch (error) {
      if (!(error instanceof ProviderError && (await recovered(scope, error)))) throw error;
    }
  }
}

async function recovered(scope: Scope, error: ProviderError): Promise<boolean> {
  for (const hooks of scope.agent.hooksWith('recover')) if (await hooks.recover(scope, error)) return true;
  return false;
}

/** After an interrupt, resolves with the text that had arrived. */
async function stream(scope: Scope): Promise<AssistantMessage> {
  const { agent, turn } = scope;
  const { transcript, model, thinking } = agent;
  const prefix = transcript.prefix ?? { system: '', tools: [] };
  let request: ModelRequest = { ...prefix, messages: transcript.messages, thinking, cacheKey: transcript.id };
  for (const hooks of agent.hooksWith('shapeRequest')) request = hooks.shapeRequest(scope, request);

  let text = '';
  const listen = (event: StreamEvent): void => {
    if (event.type === 'text') text += event.delta;
    if (event.type === 'retry') text = '';
    agent.emit(event);
  };
  agent.emit({ type: 'step' });
  try {
    return await model.reply(request, turn.signal, listen);
  } catch (error) {
    if (!turn.signal.aborted || !text) throw error;
    const { provider, protocol, id } = model.info;
    return {
      role: 'assistant',
      parts: [{ type: 'text', text }],
      origin: { provider, protocol, model: id },
      stop: 'interrupted',
    };
  }
}
