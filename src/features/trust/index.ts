import type { CommandLine } from '../../config/run-words.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import { phrase } from './phrases.ts';
import type { CodeCheck, Pins } from './pin.ts';

export type { CodeCheck } from './pin.ts';

export function reportWithheld(context: FeatureContext): void {
  const { withheld } = context.settings;
  if (!withheld || (withheld.state === 'declined' && context.dialogs)) return;
  const parts = withheld.parts.join(', ');
  const whole = withheld.state === 'changed' ? 'trust.ignoredChanged' : 'trust.ignored';
  context.notify(phrase(context.settings.trusted ? 'trust.ignoredPart' : whole, { parts }), 'warning');
  if (withheld.offer.problem) context.notify(withheld.offer.problem.phrase, 'warning');
}

/** Call it before the features start. Asks only if the project brings something that is not trusted yet. */
export async function askTrust(context: FeatureContext): Promise<void> {
  const { withheld } = context.settings;
  const { dialogs } = context;
  if (dialogs && withheld && withheld.state !== 'declined')
    await (await import('./question.ts')).promptForTrust(
      context,
      dialogs,
      withheld,
      await context.feature(trust).pins(),
    );
}

/**
 * Notes the project's files that a command runs. Call it as settings load, and call its result before each start of
 * the command outside the sandbox.
 */
export async function pinCode(context: FeatureContext, command: CommandLine): Promise<CodeCheck> {
  return (await context.feature(trust).pins()).add([command]);
}

/** Like `pinCode`, for an entry of the settings with a `command`. */
export async function pinEntry(context: FeatureContext, entry: unknown): Promise<CodeCheck> {
  const { commandsInSettings } = await import('../../config/run-files.ts');
  return (await context.feature(trust).pins()).add(commandsInSettings(entry), context.places.project);
}

/** Like `pinCode`, for what a loaded plugin may still import or start. Nothing if there is no such code. */
export async function pinLateCode(context: FeatureContext, plugin: string): Promise<CodeCheck | undefined> {
  return (await context.feature(trust).pins()).addLateCode(plugin);
}

interface TrustFeature extends Feature {
  pins(): Promise<Pins>;
}

export const trust: FeatureModule<TrustFeature> = {
  create(context) {
    let pins: Promise<Pins> | undefined;
    return {
      start: () => reportWithheld(context),
      reload: () => reportWithheld(context),
      turnEnd: () => pins?.then((all) => all.noteChanges()),
      pins() {
        pins ??= import('./pin.ts').then(({ Pins }) => new Pins(context));
        return pins;
      },
    };
  },
  subcommands: [
    {
      name: 'trust',
      usage: '[--show|--revoke]',
      summary: phrase('help.trust'),
      flags: { revoke: { type: 'boolean' }, show: { type: 'boolean' } },
      run: async (invocation) => (await import('./subcommand.ts')).run(invocation),
    },
  ],
};
