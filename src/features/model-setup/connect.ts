import { SetupError } from '../../core/errors.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { phrase } from './phrases.ts';

/** Connects, through the wizard if something is missing. False if the person left the wizard. */
export async function connectOrSetUp(
  context: FeatureContext,
  choice?: { provider: string; model?: string },
): Promise<boolean> {
  const { dialogs } = context;
  try {
    if (choice || !context.connected) await context.connect(choice);
    return true;
  } catch (error) {
    if (!dialogs || !(error instanceof SetupError)) throw error;
  }
  if (!choice) dialogs.show({ type: 'text', text: context.t(phrase('wizard.welcome')) });
  const { runWizard } = await import('./wizard.ts');
  const saved = await runWizard(context, dialogs, choice?.provider ?? context.settings.provider);
  if (saved) await context.connect(saved);
  return saved !== undefined;
}
