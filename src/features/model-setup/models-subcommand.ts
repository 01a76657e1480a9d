import type { ModelInfo } from '../../core/model.ts';
import { columns } from '../../core/printable.ts';
import { printError, printLine } from '../../host/stdio.ts';
import { SERVICES } from '../../providers/services.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Invocation } from '../../runtime/subcommand.ts';
import { EXIT } from '../../runtime/subcommand.ts';
import { availableModels, knownModels, usableProviders, windowAndPrice } from './inventory.ts';
import { phrase } from './phrases.ts';

/** A service without a key is never asked: the catalogue answers for it. */
async function findModels(context: FeatureContext, named: string | undefined): Promise<ModelInfo[]> {
  if (named)
    return context.models.endpoint(named).missingKey ? knownModels(context, named) : availableModels(context, [named]);
  const available = await availableModels(context);
  if (available.length > 0 || usableProviders(context).length > 0) return available;
  const withAddress = Object.keys(SERVICES).filter((provider) => SERVICES[provider]?.baseUrl);
  return withAddress.flatMap((provider) => knownModels(context, provider));
}

export async function run(invocation: Invocation): Promise<number> {
  const context = await invocation.open();
  invocation.reportProgress(context);
  const named =
    invocation.words[0] ??
    (invocation.has('provider') || invocation.has('base-url') ? context.settings.provider : undefined);
  const models = await findModels(context, named);
  if (models.length === 0) {
    printError(context.t(phrase('models.none')));
    return EXIT.error;
  }
  printError(context.t(phrase('models.legend')));
  printLine(columns(models.map((model) => [model.provider, model.id, ...windowAndPrice(model)])));
  return EXIT.done;
}
