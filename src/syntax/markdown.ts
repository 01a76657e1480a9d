import { Lexer } from 'marked';
import { countLines } from '../core/diff.ts';
import type { Definition } from './types.ts';

/** Each heading defines a section, which lasts until the next heading of its level or a higher one. */
export function sectionsOf(source: string): Definition[] {
  // The line that closes front matter would otherwise make a heading of the line above it.
  const text = source.replaceAll('\r\n', '\n').replace(/^---\n.*?\n---$/ms, (found, at) => {
    return at === 0 ? found.replace(/.+/g, '') : found;
  });
  const last = countLines(text.trimEnd()) + 1;
  const sections: Definition[] = [];
  const open: { level: number; section: Definition }[] = [];
  let [at, line] = [0, 1];
  for (const token of new Lexer().blockTokens(text)) {
    const start = text.indexOf(token.raw, at);
    if (start < 0) continue;
    const first = line + countLines(text.slice(at, start));
    [at, line] = [start + token.raw.length, first + countLines(token.raw)];
    if (token.type !== 'heading') continue;
    while ((open.at(-1)?.level ?? 0) >= token.depth) Object.assign(open.pop()?.section ?? {}, { last: first - 1 });
    const title = token.text.replace(/\s+/g, ' ');
    const label = `${'#'.repeat(token.depth)} ${title}`;
    const name = [open.at(-1)?.section.name, title].filter(Boolean).join('.');
    const section = { name, label, signature: label, first, last, depth: open.length };
    sections.push(section);
    open.push({ level: token.depth, section });
  }
  return sections;
}
