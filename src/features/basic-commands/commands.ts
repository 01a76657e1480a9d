import type { FeatureContext } from '../../runtime/context.ts';
import type { SlashCommand } from '../../runtime/feature.ts';
import { askTrust } from '../trust/index.ts';
import { phrase } from './phrases.ts';

const HELP_COLUMN = 20;
/** The message `slash.keys` explains them in this order. */
const KEYS = [
  '@path',
  '!command',
  'Alt+Enter, Ctrl+J',
  'Esc',
  'Esc Esc',
  'Ctrl+V',
  'Ctrl+B',
  'Shift+Tab',
  'Ctrl+P',
  'Ctrl+R',
  'Ctrl+G',
  'Ctrl+O',
  'Ctrl+D',
];

function helpRow(syntax: string, summary = ''): string {
  if (syntax.length > HELP_COLUMN) return `${syntax}\n${helpRow('', summary)}`;
  return `${syntax.padEnd(HELP_COLUMN)}  ${summary}`;
}

async function showHelp(context: FeatureContext): Promise<void> {
  const commands = (await context.slashCommands())
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map(({ name, usage = '', summary }) => helpRow(`/${name} ${usage}`.trim(), context.t(summary)));
  const meanings = context.t(phrase('slash.keys')).split('|');
  const keys = context.terminal ? ['', ...KEYS.map((key, index) => helpRow(key, meanings[index]))] : [];
  context.show([...commands, ...keys].join('\n'));
}

function configuredModel({ settings: { provider = '', providers } }: FeatureContext): string {
  return JSON.stringify([provider, providers[provider]?.model, providers[provider]?.contextWindow]);
}

async function reload(context: FeatureContext): Promise<void> {
  const before = configuredModel(context);
  await context.reloadSettings();
  await askTrust(context);
  await context.reload();
  // The model in use is kept, even one chosen with `/model`, and reconnected with any new key or address. It changes
  // only if the settings now name another model.
  const info = configuredModel(context) === before ? context.connected?.main.info : undefined;
  await context.connect(info && { provider: info.provider, model: info.id, window: info.window });
  context.notify(phrase('slash.reloaded'));
}

function clear(context: FeatureContext): void {
  context.useSession();
  context.notify(phrase('slash.cleared'));
}

export function commandsOf(context: FeatureContext): SlashCommand[] {
  const { terminal } = context;
  const quit = terminal && { summary: phrase('slash.quit'), whileBusy: true, run: () => terminal.quit() };
  return [
    { name: 'help', summary: phrase('slash.help'), whileBusy: true, withoutModel: true, run: () => showHelp(context) },

    { name: 'reload', summary: phrase('slash.reload'), run: () => reload(context) },
    { name: 'new', givesWay: true, summary: phrase('slash.clear'), run: () => clear(context) },
    { name: 'clear', summary: phrase('slash.clear'), run: () => clear(context) },
    ...(quit
      ? [
          { name: 'quit', ...quit },
          { name: 'exit', givesWay: true as const, ...quit },
        ]
      : []),
  ];
}
