/** Finds the commands' files, and reads their headers. */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { WeftError } from '../../core/errors.ts';
import type { JsonObject } from '../../core/messages.ts';
import { commandName, fieldText, readMarkdown } from '../../host/markdown-files.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { mayLoad, reportMisnamed, skipping } from '../../runtime/extensions.ts';
import { phrase } from './phrases.ts';

const MAX_DEPTH = 3;
const MAX_NAMED = 5;
/** Header fields with which Claude Code changes how a command or a skill runs. */
const UNUSED_FIELDS = ['disallowed-tools', 'model', 'effort', 'context', 'agent', 'hooks', 'paths', 'shell'];

export interface MarkdownCommand {
  name: string;
  summary: string;
  usage: string | undefined;
  path: string;
  grant: Grant | undefined;
}

/** A file's `allowed-tools` and its text, as they were when it was loaded. */
export interface Grant {
  tools: unknown;
  body: string;
}

export function grantOf(fields: JsonObject, body: string): Grant | undefined {
  return fields['allowed-tools'] ? { tools: fields['allowed-tools'], body } : undefined;
}

/** The description, or else the first line of the text. */
export function summaryOf(fields: JsonObject, body: string): string {
  return (
    fieldText(fields.description) ||
    body
      .slice(0, 200)
      .replace(/^#+ *|\n.*/gs, '')
      .toWellFormed()
  );
}

/**
 * Reports in one line the header fields that weft ignores. `headers` are keyed by the name of their command, skill or
 * sub-agent.
 */
export function mentionUnusedFields(
  { unused }: FeatureContext,
  headers: Map<string, JsonObject>,
  isUnused = (key: string): boolean => UNUSED_FIELDS.includes(key),
): void {
  const names = [...headers].flatMap(([name, fields]) => (Object.keys(fields).some(isUnused) ? name : []));
  if (names.length === 0) return;
  const fields = [...new Set([...headers.values()].flatMap(Object.keys))].filter(isUnused).join(', ');
  const more = names.length > MAX_NAMED ? [`+${names.length - MAX_NAMED}`] : [];
  unused.mention(phrase('command.unusedFields', { fields, names: [...names.slice(0, MAX_NAMED), ...more].join(', ') }));
}

/** The Markdown files in a folder and the folders within it. */
export function commandFiles(
  context: FeatureContext,
  folder: string,
  prefix: string[] = [],
): { name: string; path: string }[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const [path, parts] = [join(folder, entry.name), [...prefix, entry.name]];
      if (entry.name.startsWith('.')) return [];
      if (/\.md$/i.test(entry.name)) return { name: commandName(parts.join(':').slice(0, -'.md'.length)), path };
      if (/\.(txt|markdown|mdx)$/i.test(entry.name))
        reportMisnamed(context, { path, wanted: path.replace(/(\.md)?\.\w+$/i, '.md') });
      const enter = prefix.length < MAX_DEPTH && (entry.isDirectory() || entry.isSymbolicLink());
      return enter ? commandFiles(context, path, parts) : [];
    });
  } catch (error) {
    skipping(context)(folder, error);
    return [];
  }
}

export async function loadCommands(context: FeatureContext, folders: string[]): Promise<MarkdownCommand[]> {
  const skip = skipping(context);
  const commands: MarkdownCommand[] = [];
  const headers = new Map<string, JsonObject>();
  for (const { name, path } of folders.flatMap((folder) => commandFiles(context, folder))) {
    if (!mayLoad(context, path)) continue;
    try {
      const { fields = {}, body = '' } = (await readMarkdown(path)) ?? {};
      if (!body) throw new WeftError(phrase('command.noText'));
      commands.push({
        name,
        summary: summaryOf(fields, body),
        usage: fieldText(fields['argument-hint']) || undefined,
        path,
        grant: grantOf(fields, body),
      });
      headers.set(`/${name}`, fields);
    } catch (error) {
      skip(path, error);
    }
  }
  mentionUnusedFields(context, headers);
  return commands;
}
