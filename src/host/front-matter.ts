import { attempt } from '../core/errors.ts';
import { isJsonObject, type JsonObject } from '../core/messages.ts';
import { parseYaml } from './yaml.bundle.ts';

/** Fields that hold prose, even where YAML would see a list or a map in it. */
const PROSE = ['name', 'description', 'when_to_use', 'argument-hint'];

/**
 * Other agents accept headers that YAML does not, such as `description: Use when: ...` or `globs: *.ts`. So each field
 * is read on its own, and one that is not valid YAML counts as the text that was written.
 */
function parseField(entry: string): [string, unknown][] {
  const [, key, written = ''] = /^([\w-]+) *:(.*)$/s.exec(entry) ?? [];
  if (!key) return [];
  // `Description` and `NAME` count as in lower case, and `alwaysApply` keeps its capital.
  const name = key.replace(/(?<![a-z])[A-Z]/g, (letter) => letter.toLowerCase());
  // Most fields are one line of plain text, which the parser would only be slower to give back.
  if (/^[\p{L}\p{N}*][^\n#]*$/u.test(written.trim()) && !written.trimEnd().includes('\n'))
    return [[name, written.trim()]];
  const parsed: unknown = attempt(() => parseYaml(entry, { schema: 'failsafe', logLevel: 'error' }));
  const value = isJsonObject(parsed) && Object.keys(parsed).length === 1 ? parsed[key] : undefined;
  const fits = PROSE.includes(name) ? typeof value === 'string' : value !== undefined;
  return [[name, fits ? value : written.replace(/^ *[|>][+-]?\n/, '').trim()]];
}

/** Splits Markdown with `\n` endings into its YAML header and its body. Every scalar is read as text. */
export function parseFrontMatter(text: string): { fields: JsonObject; body: string } {
  const [header = '', yaml = ''] = /^\s*---[ \t]*\n(.*?)(?<=\n)---[ \t]*(?:\n|$)/s.exec(text) ?? [];
  const fields = Object.fromEntries(yaml.split(/\n(?=[\w-]+ *:(?!\/\/))/).flatMap(parseField));
  // Without a field, the dashes were rules around the opening text.
  const isHeader = Object.keys(fields).length > 0 || !yaml.replace(/^#.*/gm, '').trim();
  return { fields, body: text.slice(isHeader ? header.length : 0).trim() };
}
