/** The slash commands that concern only the terminal: `/copy`, `/theme` and `/vim`. */

import { userSettingsPath } from '../../config/settings.ts';
import { updateSettings } from '../../config/update.ts';
import { parseChoice, THEMES } from '../../config/values.ts';
import { WeftError } from '../../core/errors.ts';
import { textOf } from '../../core/messages.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { SlashCommand } from '../../runtime/feature.ts';
import { pick } from '../../runtime/pick.ts';
import { copyText } from './input/clipboard.ts';
import { phrase } from './phrases.ts';

const SWITCH = ['on', 'off'] as const;

async function copy(context: FeatureContext, argument: string): Promise<void> {
  const replies = context.session.messages.map((message) => (message.role === 'assistant' ? textOf(message) : ''));
  const reply = replies.findLast((text) => text.trim()) ?? '';
  const blocks = [...reply.matchAll(/^ *(`{3,}|~{3,}).*\n([\s\S]*?)\n *\1 *$/gm)];
  const text = argument && parseChoice('/copy', argument, ['code']) ? blocks.at(-1)?.[2] : reply;
  if (!text) throw new WeftError(phrase('copy.nothing'), 'usage');
  if (await copyText(context.platform, text)) context.notify(phrase('copy.done'));
  else {
    process.stdout.write(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`);
    context.notify(phrase('copy.sent'));
  }
}

async function save(context: FeatureContext, key: string, value: unknown): Promise<void> {
  await updateSettings(userSettingsPath(context.places), [[[key], value]]);
  await context.reloadSettings();
}

async function chooseTheme(context: FeatureContext, argument: string): Promise<void> {
  const { t, settings } = context;
  const options = THEMES.map((value) => ({ label: value, detail: t(phrase(`theme.${value}`)), value }));
  const theme = argument
    ? parseChoice('/theme', argument, THEMES)
    : await pick(context, { title: t(phrase('theme.summary')), options, current: settings.theme ?? 'auto' });
  if (!theme) return;
  await save(context, 'theme', theme);
  context.notify(phrase('theme.set', { theme: context.settings.theme ?? theme }));
  const view = {
    path: 'sample.ts',
    before: "const greeting = say('hi', 1);\n",
    after: "const greeting = say('hello', 1);\n",
  };
  context.emit({ type: 'view', view: { type: 'change', ...view } });
}

async function switchVim(context: FeatureContext, argument: string): Promise<void> {
  await save(context, 'vim', argument ? parseChoice('/vim', argument, SWITCH) === 'on' : !context.settings.vim);
  context.notify(phrase(context.settings.vim ? 'vim.on' : 'vim.off'));
}

export function terminalCommands(context: FeatureContext): SlashCommand[] {
  const commands = [
    { name: 'copy', usage: '[code]', summary: phrase('copy.summary'), values: ['code'], act: copy },
    { name: 'theme', usage: '[name]', summary: phrase('theme.summary'), values: THEMES, act: chooseTheme },
    { name: 'vim', usage: '[on|off]', summary: phrase('vim.summary'), values: SWITCH, act: switchVim },
  ];
  return commands.map(({ values, act, ...command }) => ({
    ...command,
    whileBusy: true,
    givesWay: true,
    complete: () => [...values],
    run: (argument) => act(context, argument),
  }));
}
