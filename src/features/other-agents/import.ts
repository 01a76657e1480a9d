/** Shows what other agents hold in the user's home, and copies what the user picks. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { masked } from '../../config/mask.ts';
import { readSettingsFile } from '../../config/read.ts';
import { userSettingsPath } from '../../config/settings.ts';
import { type SettingChange, updateSettings } from '../../config/update.ts';
import type { Dialogs } from '../../core/dialogs.ts';
import { attempt, WeftError } from '../../core/errors.ts';
import type { JsonObject } from '../../core/messages.ts';
import { replacePrivateFile } from '../../host/records.ts';
import { printLine } from '../../host/stdio.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { shortPath, skipping } from '../../runtime/extensions.ts';
import { EXIT, type Invocation } from '../../runtime/subcommand.ts';
import { offerRecord } from './homes.ts';
import { phrase } from './phrases.ts';
import { type Finding, surveyHomes } from './survey.ts';

interface Offer {
  findings: Finding[];
  /** All that was found, for people. */
  text: string;
}

const destination = ({ places }: FeatureContext, name: string): string => join(places.home, 'rules', name);

/** Two entries with the same target are the same server. */
const targetOf = (entry: unknown): string => JSON.stringify(entry, ['command', 'args', 'url']);

function describe({ places, t }: FeatureContext, finding: Finding): string {
  const path = shortPath(places, finding.source);
  if (finding.kind === 'instructions') return t(phrase('import.instructions', { path }));
  if (finding.kind === 'rules') {
    const lines = (['deny', 'allow'] as const).flatMap((list) =>
      finding[list].length > 0 ? `  ${list}: ${finding[list].join(', ')}` : [],
    );
    return [t(phrase('import.rules', { path })), ...lines].join('\n');
  }
  const { url, command, args = [] } = masked(finding.entry) as JsonObject;
  return t(phrase('import.server', { path, name: finding.name, target: [url ?? command, args].flat().join(' ') }));
}

/** Leaves out what weft has already, so that nothing of the user's is ever replaced. The first server of a name wins. */
async function findOffer(context: FeatureContext): Promise<Offer> {
  const { findings: all, remarks } = await surveyHomes(context);
  const { mcpServers = {}, permissions = {} } = await readSettingsFile(userSettingsPath(context.places));
  const servers = new Map<string, unknown>(Object.entries(mcpServers));
  const findings = all.filter((finding) => {
    if (finding.kind === 'instructions') return !existsSync(destination(context, finding.name));
    if (finding.kind === 'rules')
      return (['allow', 'deny'] as const).some((list) =>
        finding[list].some((rule) => !permissions[list]?.includes(rule)),
      );
    const { name, entry, source } = finding;
    const isNew = !servers.has(name);
    if (isNew) servers.set(name, entry);
    else if (targetOf(servers.get(name)) !== targetOf(entry))
      remarks.push(phrase('import.nameTaken', { name, path: shortPath(context.places, source) }));
    return isNew;
  });
  const intro = findings.length > 0 ? [context.t(phrase('import.intro'))] : [];
  const lines = [...intro, ...findings.map((finding) => describe(context, finding)), ...remarks.map(context.t)];
  return { findings, text: context.mask(lines.join('\n')) };
}

async function copyOne(context: FeatureContext, finding: Finding): Promise<void> {
  if (finding.kind === 'instructions') return replacePrivateFile(destination(context, finding.name), finding.text);
  const path = userSettingsPath(context.places);
  if (finding.kind === 'server') return updateSettings(path, [[['mcpServers', finding.name], finding.entry]]);
  const { permissions = {} } = await readSettingsFile(path);
  const changes = (['allow', 'deny'] as const)
    .filter((list) => finding[list].length > 0)
    .map(
      (list): SettingChange => [['permissions', list], [...new Set([...(permissions[list] ?? []), ...finding[list]])]],
    );
  await updateSettings(path, changes);
}

/**
 * Copies the findings. One that cannot be copied is reported, and does not stop the others. Returns whether all were
 * copied.
 */
async function copy(context: FeatureContext, findings: Finding[]): Promise<boolean> {
  let count = 0;
  for (const finding of findings) {
    try {
      await copyOne(context, finding);
      count++;
    } catch (error) {
      skipping(context)(shortPath(context.places, finding.source), error);
    }
  }
  const { places } = context;
  context.notify(
    findings.length > 0
      ? phrase('import.done', { count, path: shortPath(places, places.home) })
      : phrase('import.later'),
  );
  return count === findings.length;
}

async function pickFindings(
  context: FeatureContext,
  dialogs: Dialogs,
  findings: Finding[],
  text?: string,
): Promise<Finding[]> {
  const { t } = context;
  const answer = await dialogs.choose<'none' | 'all' | 'some'>({
    title: t(phrase('import.question')),
    body: text ? { type: 'text', text } : undefined,
    options: [
      { label: t(phrase('import.none')), value: 'none', key: 'n' },
      { label: t(phrase('import.all')), value: 'all', key: 'y' },
      { label: t(phrase('import.some')), value: 'some' },
    ],
    current: 'none',
  });
  if (answer !== 'some') return answer === 'all' ? findings : [];
  const picked: Finding[] = [];
  for (const finding of findings) {
    const wanted = await dialogs.choose({
      title: t(phrase('import.one')),
      body: { type: 'text', text: context.mask(describe(context, finding)) },
      options: [
        { label: t(phrase('import.yes')), value: true, key: 'y' },
        { label: t(phrase('import.no')), value: false, key: 'n' },
      ],
    });
    if (wanted === undefined) return [];
    if (wanted) picked.push(finding);
  }
  return picked;
}

function recordOffer(context: FeatureContext): void {
  // If the record cannot be written, the offer is only made again.
  attempt(() => replacePrivateFile(offerRecord(context), '{ "version": 1 }\n'));
}

/** Offers the import once, the first time that weft starts in a terminal. */
export async function offerImport(context: FeatureContext, dialogs: Dialogs): Promise<void> {
  const { findings, text } = await findOffer(context);
  if (findings.length > 0) {
    await copy(context, await pickFindings(context, dialogs, findings, text));
    await context.reloadSettings();
  }
  recordOffer(context);
}

export async function run(invocation: Invocation): Promise<number> {
  const context = await invocation.open();
  invocation.reportProgress(context);
  if (invocation.words.length > 0)
    throw new WeftError(phrase('extension.usage', { usage: 'weft import [--yes]' }), 'usage');
  const { findings, text } = await findOffer(context);
  if (text) printLine(text);
  if (findings.length === 0) {
    printLine(context.t(phrase('import.nothing')));
    return EXIT.done;
  }
  const picked = invocation.has('yes')
    ? findings
    : await invocation.withDialogs(context.t, (dialogs) => pickFindings(context, dialogs, findings));
  if (picked.length > 0) recordOffer(context);
  return (await copy(context, picked)) ? EXIT.done : EXIT.error;
}
