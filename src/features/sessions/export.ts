import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf, messageOf, WeftError } from '../../core/errors.ts';
import type { Message } from '../../core/messages.ts';
import { fenced } from '../../core/printable.ts';
import { PRIVATE_FILE } from '../../host/private-files.ts';
import type { Translator } from '../../i18n/index.ts';
import type { LogReader } from '../../session/reader.ts';
import { phrase } from './phrases.ts';

function blocks(message: Message, t: Translator): string[] {
  if (message.role === 'user') return message.note ? [] : [`## ${t(phrase('export.user'))}`, message.text];
  if (message.role === 'tool')
    return [
      `**${t(phrase(message.ok ? 'export.result' : 'export.failure', { tool: message.name }))}**`,
      fenced(message.output),
    ];
  const parts = message.parts.flatMap((part) => {
    if (part.type === 'call') return [`**${part.name}**`, fenced(JSON.stringify(part.args, null, 2), 'json')];
    return part.type === 'text' && part.text.trim() ? [part.text] : [];
  });
  return ['## weft', ...parts];
}

/** The whole conversation as Markdown, compacted parts included, piece by piece. */
export function* markdownOf(log: LogReader, id: string, t: Translator): Generator<string> {
  yield `# ${t(phrase('export.title', { id }))}\n`;
  for (const message of log.history()) for (const block of blocks(message, t)) yield `\n${block}\n`;
}

/** Never replaces a file. */
export function writeExport(path: string, pieces: Iterable<string>): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, '', { flag: 'wx', mode: PRIVATE_FILE });
    for (const piece of pieces) writeFileSync(path, piece, { flag: 'a' });
  } catch (error) {
    if (codeOf(error) === 'EEXIST') throw new WeftError(phrase('export.exists', { path }), 'usage');
    // Half an export would pass for a whole one, and block the next attempt.
    if (codeOf(error) === 'ENOSPC') rmSync(path, { force: true });
    throw new WeftError(phrase('export.unwritable', { path, detail: messageOf(error) }));
  }
}
