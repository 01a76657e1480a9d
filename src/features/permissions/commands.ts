import { statSync } from 'node:fs';
import { parseChoice } from '../../config/values.ts';
import { attempt, WeftError } from '../../core/errors.ts';
import { MODES } from '../../core/gate.ts';
import { note } from '../../core/messages.ts';
import { locate } from '../../host/paths.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { SlashCommand } from '../../runtime/feature.ts';
import { pick } from '../../runtime/pick.ts';
import type { Rulebook } from '../../runtime/rulebook.ts';
import { phrase } from './phrases.ts';

const USAGE = '[list | allow RULE | deny RULE | remove RULE]';

function listing(context: FeatureContext, { grants, roots, foreign }: Rulebook): string {
  const { t } = context;
  const written = (list: 'allow' | 'deny'): string[] => [...new Set(foreign()[list].map(({ text }) => text))];
  const sources = [
    [t(phrase('permissions.fromSettings')), context.settings.permissions],
    ['Claude Code', { allow: written('allow'), deny: written('deny') }],
    [t(phrase('permissions.fromProject')), grants.project],
    [t(phrase('permissions.fromSession')), grants.session],
  ] as const;
  const sections = sources.flatMap(([title, lists]) => {
    const rows = (['deny', 'allow'] as const).flatMap((list) =>
      (lists?.[list] ?? []).map((rule) => `  ${list.padEnd(5)}  ${rule}`),
    );
    return rows.length > 0 ? [title, ...rows] : [];
  });
  return [
    t(phrase('permissions.heading', { mode: context.mode, folders: roots().join(', ') })),
    ...(sections.length > 0 ? sections : [t(phrase('permissions.none'))]),
    t(phrase('permissions.usage', { usage: USAGE })),
  ].join('\n');
}

function permissionsCommand(context: FeatureContext): SlashCommand {
  const { rulebook } = context;
  const { grants } = rulebook;
  return {
    name: 'permissions',
    usage: USAGE,
    summary: phrase('permissions.summary'),
    whileBusy: true,
    complete: () => {
      const granted = [grants.project, grants.session].flatMap((lists) => Object.values(lists).flat());
      return ['list', 'allow', 'deny', 'remove', ...granted.map((rule) => `remove ${rule}`)];
    },
    async run(argument) {
      // A verb and a rule. `add allow RULE` and `add deny RULE` are taken as if `add` were not there.
      const [, verb = '', written = ''] = /^(?:add\s+(?=(?:allow|deny)\s))?(\S*)\s*(.*)$/s.exec(argument.trim()) ?? [];
      const rule = written.replace(/^(['"])(.*)\1$/s, '$2');
      if (verb === '' || verb === 'list') {
        await grants.load();
        context.show(listing(context, rulebook));
      } else if (rule && /^(add|allow|deny)$/.test(verb)) {
        await grants.add('project', verb === 'deny' ? 'deny' : 'allow', [rule]);
        context.notify(phrase(verb === 'deny' ? 'permissions.denied' : 'permissions.allowed', { rule }));
      } else if (rule && verb === 'remove') {
        if (!(await grants.remove(rule))) throw new WeftError(phrase('permissions.notGranted', { rule }), 'usage');
        context.notify(phrase('permissions.removed', { rule }));
      } else throw new WeftError(phrase('permissions.usage', { usage: USAGE }), 'usage');
    },
  };
}

async function chooseMode(context: FeatureContext, argument: string): Promise<void> {
  const options = MODES.map((value) => ({ label: value, detail: context.t(phrase(`slash.mode.${value}`)), value }));
  const mode = argument
    ? parseChoice('/mode', argument, MODES)
    : await pick(context, { title: context.t(phrase('slash.mode')), options, current: context.mode });
  if (!mode) return;
  context.setMode(mode);
  context.notify(phrase('slash.modeSet', { mode, detail: phrase(`slash.mode.${mode}`) }));
}

/** The folder counts as part of the project until weft ends, as with `--add-dir`. */
async function addFolder(context: FeatureContext, argument: string): Promise<void> {
  const written = argument
    .trim()
    .replace(/^@/, '')
    .replace(/^(['"])(.*)\1$/s, '$2');
  if (!written) throw new WeftError(phrase('permissions.whichFolder'), 'usage');
  const { path } = locate(context.places, written);
  if (!attempt(() => statSync(path).isDirectory()))
    throw new WeftError(phrase('permissions.notFolder', { path }), 'usage');
  context.override({ addDirs: [...(context.overrides.addDirs ?? []), path] });
  await context.reloadSettings();
  context.agent.inbox.add(note('added-folder', `The user added the folder ${path}. Work in it as in the project.`));
  context.notify(phrase('permissions.folderAdded', { path }));
}

export function permissionCommands(context: FeatureContext): SlashCommand[] {
  return [
    permissionsCommand(context),
    {
      name: 'add-dir',
      givesWay: true,
      usage: 'FOLDER',
      summary: phrase('permissions.addFolder'),
      whileBusy: true,
      run: (argument) => addFolder(context, argument),
    },
    {
      name: 'mode',
      usage: '[name]',
      summary: phrase('slash.mode'),
      whileBusy: true,
      complete: () => [...MODES],
      run: (argument) => chooseMode(context, argument),
    },
  ];
}
