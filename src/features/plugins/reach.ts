/** What a plugin's tool or command can do besides its own work. */
import type { Scope } from '../../core/agent.ts';
import { runUnlogged } from '../../core/calls.ts';
import type { JsonObject } from '../../core/messages.ts';
import { newId } from '../../host/private-files.ts';
import type { FeatureContext } from '../../runtime/context.ts';

export interface Reach {
  /** The working folder, which in a copy of the project is not the process's. */
  cwd: string;
  signal: AbortSignal;
  /** Calls one of the model's tools, with the same rules, approvals and masks. */
  call(tool: string, args?: JsonObject): Promise<{ ok: boolean; text: string }>;
}

export function reachOf(context: FeatureContext, { agent, turn }: Scope, signal: AbortSignal): Reach {
  return {
    cwd: context.places.cwd,
    signal,
    async call(name, args = {}) {
      // Code that outlives its call must not act in a later turn.
      signal.throwIfAborted();
      if (agent.tools.size === 0) await context.prepareAgent();
      const call = { type: 'call', id: `plugin-${newId()}`, name, args: structuredClone(args) } as const;
      const { ok = true, text } = await runUnlogged({ agent, turn }, call);
      return { ok, text };
    },
  };
}
