/** Loop mode: the agent works in rounds until a check passes. */

import type { TurnResult } from '../../core/events.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import { afterSessionChange } from '../../runtime/session-change.ts';
import type { FlagSpecs } from '../../runtime/subcommand.ts';
import { phrase } from './phrases.ts';
import { briefing } from './prompts.ts';
import { loopTurns, saveProgress, unfinishedLoop } from './state.ts';

const LOOP_FLAGS: FlagSpecs = {
  until: { type: 'string' },
  spec: { type: 'string' },
  'max-rounds': { type: 'string' },
  attempts: { type: 'string' },
  models: { type: 'string' },
};

/** Whether the conversation ends in a loop that was cut short, so that continuing it means resuming that loop. */
export function endsInInterruptedLoop({ session }: FeatureContext): boolean {
  const stored = unfinishedLoop(session);
  return stored !== undefined && !stored.progress.halted;
}

/** Resolves with nothing if the conversation has no unfinished loop. */
export async function resumeLoop(context: FeatureContext): Promise<TurnResult | undefined> {
  return unfinishedLoop(context.session) && (await (await import('./run.ts')).runLoop(context, { goal: '' })).result;
}

function createLoop(context: FeatureContext): Feature {
  return {
    start() {
      if (!context.dialogs) return;
      afterSessionChange(context, () => unfinishedLoop(context.session) && context.notify(phrase('loop.resumable')));
    },
    // A turn that is not one of the loop's rounds shows that the conversation has moved on.
    turnStart({ agent: { transcript }, turn }) {
      const stored = unfinishedLoop(transcript);
      if (stored && !stored.progress.halted && !loopTurns.has(turn))
        saveProgress(transcript, { ...stored.progress, halted: true });
    },
    carryOver({ transcript }) {
      const mission = unfinishedLoop(transcript)?.mission;
      return mission && `The task of the latest loop:\n${briefing(mission)}`;
    },
    commands: () => [
      {
        name: 'loop',
        usage: '[goal] [--until CMD] [--spec FILE] [--attempts N]',
        summary: phrase('help.loop'),
        run: async (argument) => (await import('./run.ts')).loopCommand(context, argument),
      },
    ],
  };
}

export const loop: FeatureModule = {
  create: createLoop,
  subcommands: [
    {
      name: 'loop',
      usage: '"goal" --until CMD | --spec FILE [--max-rounds N] [--attempts N] [--models a,b]',
      summary: phrase('help.loop'),
      flags: LOOP_FLAGS,
      async run(invocation) {
        const { runLoop } = await import('./run.ts');
        const given = Object.fromEntries(Object.keys(LOOP_FLAGS).map((flag) => [flag, invocation.text(flag)]));
        return invocation.runHeadless(async (context, goal) => (await runLoop(context, { ...given, goal })).result);
      },
    },
  ],
};
