/** What a plugin's tool or command can do besides its own work. */
import type { Scope } from '../../core/agent.ts';
import { runUnlogged } from '../../core/calls.ts';
import { WeftError } from '../../core/errors.ts';
import type { JsonObject } from '../../core/messages.ts';
import { newId } from '../../host/private-files.ts';
import { withTimeLimit } from '../../host/time-limit.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { phrase } from './phrases.ts';

export interface Reach {
  /** The working folder, which in a copy of the project is not the process's. */
  cwd: string;
  signal: AbortSignal;
  /** Calls one of the model's tools, with the same rules, approvals and masks. */
  call(tool: string, args?: JsonObject): Promise<{ ok: boolean; text: string }>;
}

/** Runs a plugin's work within a time limit. Code that outlives it can make no calls, so it never acts in a later turn. */
export function withReach(
  context: FeatureContext,
  { agent, turn }: Scope,
  seconds: number,
  work: (reach: Reach) => unknown,
): Promise<unknown> {
  let isOver = false;
  const reachOf = (signal: AbortSignal): Reach => ({
    cwd: context.places.cwd,
    signal,
    async call(name, args = {}) {
      signal.throwIfAborted();
      if (isOver) throw new WeftError(phrase('plugin.lateCall', { name }));
      if (agent.tools.size === 0) await context.prepareAgent();
      const call = { type: 'call', id: `plugin-${newId()}`, name, args: structuredClone(args) } as const;
      const { ok = true, text } = await runUnlogged({ agent, turn }, call);
      return { ok, text };
    },
  });
  return withTimeLimit(seconds, (signal) => work(reachOf(signal)), turn.signal).finally(() => {
    isOver = true;
  });
}
