/** Gathers the tools and the slash commands that the features offer, and settles which of two with one name wins. */
import type { Tool } from '../core/tool.ts';
import type { FeatureContext } from './context.ts';
import { shadowed } from './extensions.ts';
import type { Feature, SlashCommand } from './feature.ts';

function firstOfEach<T>(items: T[], keyOf: (item: T) => string): T[] {
  const seen = new Set<string>();
  return items.filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)));
}

/** Of two tools with one name, the one from the earlier feature wins. */
export async function toolsOf(features: Feature[]): Promise<Tool[]> {
  const all = (await Promise.all(features.map((feature) => feature.tools?.() ?? []))).flat();
  return firstOfEach(all, ({ name }) => name);
}

/** The earlier feature's command wins, unless it gives way. A file whose command has lost is named as unused. */
export async function commandsOf(
  { places, unused }: Pick<FeatureContext, 'places' | 'unused'>,
  features: Feature[],
): Promise<SlashCommand[]> {
  const all = (await Promise.all(features.map((feature) => feature.commands?.() ?? []))).flat();
  const ranked = [...all.filter(({ givesWay }) => !givesWay), ...all.filter(({ givesWay }) => givesWay)];
  const commands = firstOfEach(ranked, ({ name }) => name.toLowerCase());
  const kept = new Set(commands);
  for (const { name, path } of all.filter((command) => !kept.has(command)))
    if (path) unused.mention(shadowed(places, name, path));
  return commands;
}
