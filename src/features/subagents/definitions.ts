/** Named sub-agents: the two that weft ships, and those in the user's Markdown files, in Claude Code's form. */

import { basename } from 'node:path';
import { WeftError } from '../../core/errors.ts';
import type { JsonObject } from '../../core/messages.ts';
import { commandName, fieldSwitch, fieldText, readMarkdown } from '../../host/markdown-files.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { mayLoad, skipping } from '../../runtime/extensions.ts';
import { ownToolName } from '../hooks/index.ts';
import { commandFiles, mentionUnusedFields, summaryOf } from '../markdown-commands/index.ts';
import { phrase } from './phrases.ts';

const MAX_DESCRIPTION_CHARS = 400;
/** The header fields that weft reads, and those that change nothing about a sub-agent's work. */
const KNOWN_FIELD =
  /^(name|description|tools|allowed-tools|disallowed(Tools|-tools)|model|permissionMode|background|isolation|color|version|author)$/;
/** A sub-agent whose file names only these tools is read-only. */
const READERS = ['read', 'list', 'glob', 'grep', 'web_fetch', 'web_search', 'todo', 'ask', 'NotebookRead'];

export interface Definition {
  name: string;
  description: string;
  prompt: string;
  /** The only tools that it may use, and those that it may not. */
  tools?: string[];
  withheld?: string[];
  model?: string;
  readOnly?: boolean;
  background?: boolean;
  isolated?: boolean;
  /** Its file. */
  source?: string;
}

const BUILT_IN: Definition[] = [
  {
    name: 'explorer',
    description: 'Searches the project on the fast model, read-only.',
    prompt:
      'You explore a code base to answer a question. Search broadly, read only what you need, and stop once you know. Give each fact with its path and line, and say what you looked for and did not find.',
    model: 'fast',
    readOnly: true,
  },
  {
    name: 'reviewer',
    description: 'Finds the faults in a change, read-only.',
    prompt:
      'You review a change that someone else made. Look for wrong results, lost data, security holes, broken callers and missing tests. Read the surrounding code to confirm each suspicion. Report only real faults that the change brings, worst first, each with its file and line, and leave out taste and praise.',
    readOnly: true,
  },
];

/**
 * Reads a YAML list, or names separated by commas or spaces. A pattern in brackets, as in `Bash(git:*)`, is dropped,
 * since weft limits a sub-agent only by tool. Nothing means that there is no limit.
 */
function toolNames(value: unknown): string[] | undefined {
  if (value === undefined || value === null || value === '') return undefined;
  const written = [value]
    .flat()
    .join(',')
    .replace(/\([^)]*\)/g, '');
  const names: string[] = written.match(/[\w*-]+/g) ?? [];
  // A command that outlasts its call becomes a job, so the two tools belong together.
  return names.includes('*')
    ? undefined
    : names.map(ownToolName).flatMap((name) => (name === 'shell' ? [name, 'job'] : name));
}

/** `mcp__SERVER` stands for all of that server's tools, and a final `*` for any rest of a name. */
export function namesTool(names: string[], tool: string): boolean {
  return names.some((name) =>
    name.endsWith('*')
      ? tool.startsWith(name.slice(0, -1))
      : name === tool || (name.startsWith('mcp__') && tool.startsWith(`${name}__`)),
  );
}

/** `allowed-tools` is the field's name in a skill, and people use it for sub-agents too. */
const toolsField = (fields: JsonObject): unknown => fields.tools ?? fields['allowed-tools'];

function define(path: string, fields: JsonObject, body: string): Definition {
  const description = summaryOf(fields, body).slice(0, MAX_DESCRIPTION_CHARS).toWellFormed();
  if (!description) throw new WeftError(phrase('agent.emptyFile'));
  const tools = toolNames(toolsField(fields));
  return {
    name: commandName(fieldText(fields.name) || basename(path).slice(0, -'.md'.length)),
    description,
    prompt: body || description,
    tools,
    withheld: toolNames(fields.disallowedTools ?? fields['disallowed-tools']),
    model: fieldText(fields.model) || undefined,
    readOnly: fields.permissionMode === 'plan' || tools?.every((name) => READERS.includes(name)),
    background: fieldSwitch(fields.background),
    isolated: fields.isolation === 'worktree',
    source: path,
  };
}

/** Of two with one name the earlier wins: the project's, then the user's, then weft's own. */
export async function loadDefinitions(context: FeatureContext, folders: string[]): Promise<Definition[]> {
  const skip = skipping(context);
  const found: Definition[] = [];
  const headers = new Map<string, JsonObject>();
  for (const { path } of folders.flatMap((folder) => commandFiles(context, folder))) {
    if (!mayLoad(context, path) || /^readme\.md$/i.test(basename(path))) continue;
    try {
      const { fields = {}, body = '' } = (await readMarkdown(path)) ?? {};
      const definition = define(path, fields, body);
      found.push(definition);
      headers.set(definition.name, fields);
      if (/\(/.test(String(toolsField(fields)))) context.unused.mention(phrase('agent.toolPatterns', { path }));
    } catch (error) {
      skip(path, error);
    }
  }
  mentionUnusedFields(context, headers, (key) => !KNOWN_FIELD.test(key));
  const all = [...found, ...BUILT_IN];
  return all.filter(({ name }, index) => findDefinition(all, name) === all[index]);
}

export function findDefinition(all: Definition[], wanted: string): Definition | undefined {
  return all.find(({ name }) => name.toLowerCase() === commandName(wanted).toLowerCase());
}
