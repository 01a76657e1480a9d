import { fstatSync } from 'node:fs';
import { attempt, WeftError } from '../../core/errors.ts';
import { formatBytes } from '../../core/printable.ts';
import { readBody } from '../../host/http.ts';
import { printError } from '../../host/stdio.ts';
import { decodeText } from '../../host/text.ts';
import { translate } from '../../i18n/index.ts';
import type { Invocation } from '../../runtime/subcommand.ts';
import { phrase } from './phrases.ts';

const MAX_STDIN_BYTES = 10_000_000;
const SILENCE_MS = 1000;

function isPiped(): boolean {
  return attempt(() => !fstatSync(0).isCharacterDevice()) ?? false;
}

/** What was piped in. A slow writer is waited for, since dropping its input would change the task in silence. */
export async function pipedText(invocation: Invocation): Promise<string> {
  if (invocation.has('no-stdin') || !isPiped()) return '';
  const silence = setTimeout(() => printError(translate(phrase('cli.silentStdin'), invocation.lang)), SILENCE_MS);
  const reading = readBody(process.stdin, MAX_STDIN_BYTES + 1);
  process.stdin.once('data', () => clearTimeout(silence));
  const bytes = await reading.finally(() => clearTimeout(silence));
  const text = bytes.length > MAX_STDIN_BYTES ? undefined : await decodeText(bytes);
  if (text === undefined) throw new WeftError(phrase('cli.badStdin', { limit: formatBytes(MAX_STDIN_BYTES) }), 'usage');
  return text;
}
