import type { Dialogs } from '../../core/dialogs.ts';
import { printError } from '../../host/stdio.ts';
import type { Invocation } from '../../runtime/subcommand.ts';
import { EXIT } from '../../runtime/subcommand.ts';
import { phrase } from './phrases.ts';
import { runWizard } from './wizard.ts';

export async function run(invocation: Invocation): Promise<number> {
  const flags = invocation.overrides();
  const named = invocation.words[0] ?? flags.provider;
  const context = await invocation.open({ overrides: { ...flags, provider: named } });
  const wizard = (dialogs: Dialogs): Promise<unknown> =>
    runWizard(context, dialogs, named || flags.baseUrl ? context.settings.provider : undefined);
  const saved = await invocation.withDialogs(context.t, wizard);
  if (saved) return EXIT.done;
  printError(context.t(phrase('wizard.cancelled')));
  return EXIT.error;
}
