/** Finds and reads the commands' files, and puts arguments into their text. */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { WeftError } from '../../core/errors.ts';
import { commandName, fieldText, readMarkdown } from '../../host/markdown-files.ts';
import type { Skip } from '../../runtime/extensions.ts';
import { splitWords } from '../../runtime/extensions.ts';
import { phrase } from './phrases.ts';

const MAX_DEPTH = 3;
/** `$5.00` and `$100` are prices. */
const PLACEHOLDER = /\$(?:ARGUMENTS\[(\d+)\]|ARGUMENTS\b|@|([1-9])(?![.,]?\d)|\{([1-9]):-([^}\n]{0,500})\})/g;

export interface MarkdownCommand {
  name: string;
  summary: string;
  usage: string | undefined;
  template: string;
}

/** An argument is inserted as it is, and never read for placeholders. One that has no place follows the text. */
export function fillArguments(template: string, argument: string): string {
  const words = splitWords(argument);
  if (template.search(PLACEHOLDER) < 0) return [template, argument].filter(Boolean).join('\n\n');
  return template.replace(PLACEHOLDER, (_all, index?: string, plain?: string, braced?: string, fallback = '') => {
    const position = index ? Number(index) + 1 : Number(plain ?? braced);
    return position ? (words[position - 1] ?? fallback) : argument;
  });
}

function commandFiles(folder: string, skip: Skip, prefix: string[] = []): { name: string; path: string }[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const [path, parts] = [join(folder, entry.name), [...prefix, entry.name]];
      if (entry.name.startsWith('.')) return [];
      if (/\.md$/i.test(entry.name)) return { name: commandName(parts.join(':').slice(0, -'.md'.length)), path };
      const enter = prefix.length < MAX_DEPTH && (entry.isDirectory() || entry.isSymbolicLink());
      return enter ? commandFiles(path, skip, parts) : [];
    });
  } catch (error) {
    skip(folder, error);
    return [];
  }
}

export async function loadCommands(
  folders: string[],
  mayLoad: (path: string) => boolean,
  skip: Skip,
): Promise<MarkdownCommand[]> {
  const commands: MarkdownCommand[] = [];
  for (const { name, path } of folders.flatMap((folder) => commandFiles(folder, skip))) {
    if (!mayLoad(path)) continue;
    try {
      const { fields = {}, body = '' } = (await readMarkdown(path)) ?? {};
      if (!body) throw new WeftError(phrase('command.noText'));
      const summary = fieldText(fields.description) || body.slice(0, 80).replace(/^#+ *|\n.*/gs, '');
      commands.push({ name, summary, usage: fieldText(fields['argument-hint']) || undefined, template: body });
    } catch (error) {
      skip(path, error);
    }
  }
  return commands;
}
