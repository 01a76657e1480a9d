import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import { PROJECT_SETTINGS } from '../../config/project.ts';
import { userSettingsPath } from '../../config/settings.ts';
import { Finder } from '../../host/finder.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { shortPath } from '../../runtime/extensions.ts';
import type { Loaded } from '../../runtime/feature.ts';
import { phrase } from './phrases.ts';

function overview({ places, session, connected, agent, mode, t }: FeatureContext): string[] {
  const info = connected && agent.model.info;
  return [
    `weft ${manifest.version}`,
    t(phrase('status.folder', { path: places.cwd })),
    t(phrase('status.session', { id: session.id })),
    ...(info ? [t(phrase('status.model', { model: `${info.provider}/${info.id}` }))] : []),
    t(phrase('status.mode', { mode })),
  ];
}

function settingsFiles({ places, settings }: FeatureContext): Loaded[] {
  const ofProject =
    settings.trusted || settings.untrustedDeny?.length ? [new Finder().one(places.project, PROJECT_SETTINGS)] : [];
  return [...new Set([userSettingsPath(places), ...ofProject])]
    .filter(existsSync)
    .map((source) => ({ kind: phrase('status.settings'), source }));
}

export async function statusReport(context: FeatureContext): Promise<string> {
  const { places, t } = context;
  const sections = new Map<string, string[]>();
  for (const { kind, name, source, detail } of [...settingsFiles(context), ...(await context.loaded())]) {
    const from = source && isAbsolute(source) ? shortPath(places, source) : source;
    const lines = sections.get(t(kind)) ?? [];
    lines.push([name, from, detail && `(${t(detail)})`].filter(Boolean).join('  '));
    sections.set(t(kind), lines);
  }
  const parts = context.settings.withheld?.parts.join(', ');
  const unused = [...(parts ? [phrase('status.untrusted', { parts })] : []), ...context.unused.all];
  if (unused.length > 0) sections.set(t(phrase('status.unused')), unused.map(t));
  // A line break in a name must not pass for a heading.
  const listed = [...sections].flatMap(([heading, lines]) => [
    '',
    heading,
    ...lines.map((line) => `  ${line.replace(/\n/g, ' ')}`),
  ]);
  return context.mask([...overview(context), ...listed].join('\n'));
}
