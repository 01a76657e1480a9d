/** `/resume`, `/fork`, `/rename` and `/export`. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { WeftError } from '../../core/errors.ts';
import { displayPath, locate } from '../../host/paths.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { SlashCommand } from '../../runtime/feature.ts';
import { markdownOf, writeExport } from './export.ts';
import { nameOf, setName } from './names.ts';
import { phrase } from './phrases.ts';
import { openSession, pickSession, rememberSetup } from './resume.ts';

function requireStarted(context: FeatureContext): void {
  if (!context.session.started) throw new WeftError(phrase('session.empty'), 'usage');
}

function fork(context: FeatureContext): void {
  requireStarted(context);
  rememberSetup(context);
  const { id } = context.session;
  context.useSession(context.session.fork(), { keepInbox: true });
  context.notify(phrase('session.forked', { id, fork: context.session.id }));
}

async function rename(context: FeatureContext, argument: string): Promise<void> {
  const { session, places, dialogs, t } = context;
  if (session.unsaved) throw new WeftError(phrase('session.unsaved'), 'usage');
  const initial = nameOf(places.projectData, session.id);
  const name = (argument || (await dialogs?.input({ title: t(phrase('session.nameQuestion')), initial })))?.trim();
  if (!name) return;
  setName(places.projectData, session.id, context.mask(name));
  context.notify(phrase('session.renamed', { name }));
}

function freeName(context: FeatureContext, attempt = 1): string {
  const name = `weft-${context.session.id}${attempt > 1 ? `-${attempt}` : ''}.md`;
  return existsSync(join(context.places.cwd, name)) ? freeName(context, attempt + 1) : name;
}

function exportSession(context: FeatureContext, argument: string): void {
  requireStarted(context);
  const { session, places, t } = context;
  const { named } = locate(places, argument.replace(/^(["'])(.+)\1$/, '$2') || freeName(context));
  session.read((log) => writeExport(named, markdownOf(log, session.id, t)));
  context.notify(phrase('export.done', { path: displayPath(places.cwd, named) }));
}

export function sessionCommands(context: FeatureContext): SlashCommand[] {
  return [
    {
      name: 'resume',
      usage: '[id|name]',
      summary: phrase('session.resumeCommand'),
      run: (id) => (id ? openSession(context, id) : pickSession(context)),
    },
    {
      name: 'rename',
      usage: '[name]',
      summary: phrase('session.renameCommand'),
      givesWay: true,
      whileBusy: true,
      run: (name) => rename(context, name),
    },
    { name: 'fork', summary: phrase('session.forkCommand'), run: () => fork(context) },
    {
      name: 'export',
      usage: '[file]',
      summary: phrase('export.command'),
      whileBusy: true,
      run: (argument) => exportSession(context, argument),
    },
  ];
}
