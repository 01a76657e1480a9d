import type { Audience } from './context.ts';

/** Calls `act` after each switch of conversation, once the front ends have drawn the new one. */
export function afterSessionChange(context: Audience, act: () => void): void {
  context.subscribe((event) => {
    if (event.type === 'session_changed') queueMicrotask(act);
  });
}
