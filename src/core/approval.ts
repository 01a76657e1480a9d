/** Puts a question to the person, one at a time, and keeps the rules that the answer allows. */

import { createQueue, untilAborted } from './abort.ts';
import type { Agent } from './agent.ts';
import type { Approval, ApprovalItem, Approver } from './gate.ts';
import type { Awaitable, JsonObject, ToolCall } from './messages.ts';
import { offersFor } from './offers.ts';
import type { Action } from './tool.ts';

export interface Prepared {
  call: ToolCall;
  action: Action;
  /** Prepares the same call afresh, against the files as they are now, and with other arguments if given. */
  again(args?: JsonObject): Promise<Prepared>;
}

export interface Asking {
  items: ApprovalItem[];
  /** The person may leave items out. */
  divisible?: boolean;
  /** The question waits without taking the keyboard. By default this follows the agent. */
  background?: boolean;
  /** Whether a rule or the mode has made the question needless. That counts as a yes. */
  isSettled?(): Awaitable<boolean>;
}

const queues = new WeakMap<Approver | Agent, ReturnType<typeof createQueue>>();

/**
 * Runs the task once no other question is open. An agent in the background has a queue of its own, because its question
 * may stay unanswered for long.
 */
export function inTurn<T>(agent: Agent, task: () => Promise<T>, background = agent.background): Promise<T> {
  const key = background ? agent : (agent.approve ?? agent);
  const queue = queues.get(key) ?? createQueue();
  queues.set(key, queue);
  return queue(task);
}

/** Call this inside `inTurn`. Without anybody to ask, the answer is no. */
export async function askOnce(agent: Agent, asking: Asking, signal: AbortSignal): Promise<Approval> {
  const { items, divisible, background = agent.background } = asking;
  const offers = offersFor(items);
  const request = { agent: { id: agent.id, name: agent.name, background }, items, offers, divisible };
  signal.throwIfAborted();
  if (agent.approve) for (const hooks of agent.hooksWith('onApproval')) hooks.onApproval(items);
  const answer = await untilAborted<Approval>(agent.approve?.(request, signal) ?? { choice: 'no' }, signal);
  signal.throwIfAborted();
  const offer = offers.find(({ choice }) => choice === answer.choice);
  for (const scope of ['session', 'project'] as const)
    if (offer?.[scope]?.length) await agent.gate.grant(offer[scope], scope);
  return answer;
}

/**
 * Asks about something that is not a call of the model's, such as a host that a running command wants to reach. Resolves
 * with nothing when nobody can answer, and rejects when the signal fires.
 */
export async function requestApproval(
  agent: Agent,
  asking: Asking,
  signal: AbortSignal,
): Promise<Approval | undefined> {
  if (!agent.approve) return undefined;
  async function ask(): Promise<Approval> {
    if (await asking.isSettled?.()) return { choice: 'once' };
    const answer = await askOnce(agent, asking, signal);
    return answer.choice === 'again' ? ask() : answer;
  }
  return inTurn(agent, ask, asking.background ?? agent.background);
}
