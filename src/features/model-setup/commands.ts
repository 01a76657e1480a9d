/** `/model`, `/provider` and `/thinking`. A switch lasts for the session; the conversation carries over. */

import { parseChoice } from '../../config/values.ts';
import { THINKING_LEVELS } from '../../core/model.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { SlashCommand } from '../../runtime/feature.ts';
import { pick } from '../../runtime/pick.ts';
import { connectOrSetUp } from './connect.ts';
import { allProviders, availableModels, keyState, knownModels, modelDetail, usableProviders } from './inventory.ts';
import { phrase } from './phrases.ts';

interface Target {
  provider: string;
  model?: string;
}

async function switchTo(context: FeatureContext, target: Target | undefined): Promise<void> {
  const info = target && (await connectOrSetUp(context, target)) && context.connected?.main.info;
  if (info) context.notify(phrase('model.switched', { provider: info.provider, model: info.id }));
}

function providerNamed(context: FeatureContext, name: string): string | undefined {
  return allProviders(context).find((provider) => provider.toLowerCase() === name.toLowerCase());
}

/** A provider's name, a model that a usable provider is known to have, `provider/model`, or any id of the current one. */
function targetOf(context: FeatureContext, name: string): Target | undefined {
  const named = providerNamed(context, name);
  if (named) return { provider: named };
  const usable = usableProviders(context);
  const owner = usable.find((provider) => knownModels(context, provider).some(({ id }) => id === name));
  const prefix = owner ? undefined : usable.find((provider) => name.startsWith(`${provider}/`));
  const provider = owner ?? prefix ?? usable[0];
  return provider ? { provider, model: prefix ? name.slice(prefix.length + 1) : name } : undefined;
}

async function pickModel(context: FeatureContext): Promise<Target | undefined> {
  context.emit({ type: 'activity', phrase: phrase('model.listing') });
  const listed = await availableModels(context).finally(() => context.emit({ type: 'activity' }));
  const current = context.connected?.main.info;
  const others = listed.filter(({ provider, id }) => provider !== current?.provider || id !== current.id);
  const options = [...(current ? [current] : []), ...others].map((value) => ({
    label: `${value.provider}/${value.id}`,
    detail: modelDetail(value),
    value,
  }));
  const chosen = await pick(context, { title: context.t(phrase('wizard.model')), options, current });
  return chosen && { provider: chosen.provider, model: chosen.id };
}

async function pickProvider(context: FeatureContext): Promise<Target | undefined> {
  const options = allProviders(context).map((value) => ({ label: value, detail: keyState(context, value), value }));
  const provider = await pick(context, {
    title: context.t(phrase('wizard.provider')),
    options,
    current: context.connected?.main.info.provider,
  });
  return provider ? { provider } : undefined;
}

async function chooseThinking(context: FeatureContext, argument: string): Promise<void> {
  const options = THINKING_LEVELS.map((value) => ({ label: value, value }));
  const level = argument
    ? parseChoice('/thinking', argument, THINKING_LEVELS)
    : await pick(context, { title: context.t(phrase('slash.thinking')), options, current: context.agent.thinking });
  if (!level) return;
  context.agent.setThinking(level);
  context.notify(phrase('slash.thinkingSet', { level }));
}

export function modelCommands(context: FeatureContext): SlashCommand[] {
  return [
    {
      name: 'model',
      usage: '[name]',
      summary: phrase('slash.model'),
      complete: () =>
        usableProviders(context).flatMap((provider) => [
          provider,
          ...knownModels(context, provider).map(({ id }) => id),
        ]),
      run: async (name) => switchTo(context, name ? targetOf(context, name) : await pickModel(context)),
    },
    {
      name: 'provider',
      usage: '[name]',
      summary: phrase('slash.provider'),
      complete: () => allProviders(context),
      run: async (name) =>
        switchTo(context, name ? { provider: providerNamed(context, name) ?? name } : await pickProvider(context)),
    },
    {
      name: 'thinking',
      usage: '[level]',
      summary: phrase('slash.thinking'),
      whileBusy: true,
      complete: () => [...THINKING_LEVELS],
      run: (argument) => chooseThinking(context, argument),
    },
  ];
}
