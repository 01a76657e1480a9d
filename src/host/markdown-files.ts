import type { JsonObject } from '../core/messages.ts';
import { readText } from './files.ts';

/** A skill's or a command's file. Nothing if it is absent. */
export async function readMarkdown(path: string): Promise<{ fields: JsonObject; body: string } | undefined> {
  const text = await readText(path, 1_000_000);
  return text === undefined ? undefined : parseMarkdown(text);
}

/** Splits off the header. The YAML parser loads only for a text that has one. */
export async function parseMarkdown(text: string): Promise<{ fields: JsonObject; body: string }> {
  return /^\s*---/.test(text)
    ? (await import('./front-matter.ts')).parseFrontMatter(text)
    : { fields: {}, body: text.trim() };
}

/** A header's value as one line of text. */
export function fieldText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.join(', ')}]`;
  return typeof value === 'string' ? value.replace(/\s+/g, ' ').trim() : '';
}

/** The form that a slash command's name must have. */
export function commandName(name: string): string {
  return name.normalize().replace(/[^\p{L}\p{N}_:-]+/gu, '-');
}

/** A header's list, whether it is written as YAML or as text with commas. A comma in braces belongs to its item. */
export function fieldList(value: unknown): string[] {
  return [value]
    .flat()
    .flatMap((item) =>
      typeof item === 'string' ? item.replace(/^\[(.*)\]$/s, '$1').split(/\n|,(?![^{},]*(?:,[^{},]*){0,20}\})/) : [],
    )
    .map((item) =>
      item
        .trim()
        .replace(/^- +/, '')
        .replace(/^["']|["']$/g, ''),
    )
    .filter(Boolean);
}

/** A header's switch. Nothing if the field is absent. */
export function fieldSwitch(value: unknown): boolean | undefined {
  return value === undefined ? undefined : /^(true|yes|on)$/i.test(fieldText(value));
}

/** A fenced block, which runs to the end of the text if it is never closed, or a code span within a line. */
const CODE = /^[ \t]*(`{3,}(?!.*`)|~{3,})[\s\S]*?(?:^[ \t]*\1[`~]*[ \t]*$|(?![\s\S]))|``[^\n]{1,500}?``|`[^`\n]+`/gm;

/** Rebuilds Markdown from its prose and its code, each passed through its own function. */
export function mapProse(text: string, prose: (text: string) => string, code = (text: string): string => text): string {
  let [result, at] = ['', 0];
  for (const { 0: piece, index } of text.matchAll(CODE)) {
    result += prose(text.slice(at, index)) + code(piece);
    at = index + piece.length;
  }
  return result + prose(text.slice(at));
}
