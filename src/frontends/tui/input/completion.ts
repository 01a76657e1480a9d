/** What may complete the text before the caret: a command, its argument or a path. */

import type { Option } from '../../../core/dialogs.ts';
import type { App } from '../../../runtime/app.ts';
import { fuzzyFilter } from '../pi-tui.bundle.ts';
import type { FileIndex } from './file-index.ts';

const MENTION = /(?<![\w@./-])@(?:"([^"\n]{0,200})|([^\s"@]{0,200}))$/;

export interface Completions {
  /** An option's value replaces the text from here to the caret. */
  from: number;
  options: Option<string>[];
}

export function mentionOf(path: string): string {
  const quote = /[\s，。、；：！？（）「」]/.test(path) ? '"' : '';
  return path.endsWith('/') ? `@${quote}${path}` : `@${quote}${path}${quote} `;
}

async function completeCommand(app: App, name: string, argument: string | undefined): Promise<Completions> {
  const commands = await app.slashCommands();
  if (argument !== undefined) {
    const values = (await commands.find((command) => command.name === name)?.complete?.()) ?? [];
    const options = fuzzyFilter(values, argument, (value) => value).map((value) => ({ label: value, value }));
    return { from: name.length + 2, options };
  }
  const options = commands
    .filter((command) => command.name.toLowerCase().startsWith(name))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map(({ name, usage, summary }) => ({
      label: `/${name} ${usage ?? ''}`,
      detail: app.t(summary),
      value: `/${name} `,
    }));
  return { from: 0, options };
}

export async function complete(app: App, files: FileIndex, before: string): Promise<Completions | undefined> {
  const mention = MENTION.exec(before);
  if (mention) {
    const paths = await files.search(mention[1] ?? mention[2] ?? '');
    return { from: mention.index, options: paths.map((path) => ({ label: path, value: mentionOf(path) })) };
  }
  const [, name, argument] = /^\/([^\s/]*)(?: (.*))?$/.exec(before) ?? [];
  return name === undefined ? undefined : completeCommand(app, name.toLowerCase(), argument);
}
