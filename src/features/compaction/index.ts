/** Keeps a conversation within the model's window. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makePrivateFolder, newId, PRIVATE_FILE } from '../../host/private-files.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import { fallback } from '../fallback/index.ts';
import { contextGuard, type Summariser, windowOf } from './guard.ts';
import { tally } from './tally.ts';
import { tidying } from './tidy.ts';

export { withoutUsage } from './commit.ts';
export { compactNow, limitWindow } from './guard.ts';
export { isRequest, isSummary } from './layout.ts';
export { savingsOf } from './tidy.ts';

declare module '../../core/events.ts' {
  interface FeatureEvents {
    compaction: { method: 'clear' | 'summary' | 'trim'; tokensBefore: number; tokensAfter: number };
  }
}

/** Both are in tokens, and the window is 0 until a model is connected. This is cheap enough to call for every frame. */
export function contextUsage(context: FeatureContext): { used: number; window: number } {
  return { used: tally(context.session).used, window: context.connected ? windowOf(context.agent.model.info) : 0 };
}

export function summariserOf(context: FeatureContext): Summariser {
  return {
    model: (agent) => context.modelFor('compaction', agent.model),
    canSwitch: (agent) => context.feature(fallback).canSwitch(agent),
    save(text) {
      try {
        const path = join(makePrivateFolder(context.session.outputsFolder), `${newId()}.txt`);
        writeFileSync(path, text, { mode: PRIVATE_FILE });
        return path;
      } catch {
        return undefined;
      }
    },
  };
}

function createCompaction(context: FeatureContext): Feature {
  const summariser = summariserOf(context);
  const [tidy, guard] = [tidying(context, summariser.save), contextGuard(summariser)];
  return {
    ...guard,
    async beforeRequest(scope) {
      await tidy.beforeRequest(scope);
      await guard.beforeRequest?.(scope);
    },
    shapeReply: async (scope, reply) => tidy.shapeReply(scope, (await guard.shapeReply?.(scope, reply)) ?? reply),
    turnEnd: tidy.turnEnd,
    commands: async () => (await import('./commands.ts')).compactionCommands(context, summariser),
  };
}

export const compaction: FeatureModule = { create: createCompaction };
