import { logIn } from '../../features/model-setup/index.ts';
import { printError, redirectConsole } from '../../host/stdio.ts';
import type { Invocation } from '../../runtime/subcommand.ts';
import { EXIT } from '../../runtime/subcommand.ts';
import { onTermination } from '../cli/signals.ts';
import { serveEditor } from './server.ts';

export async function run(invocation: Invocation): Promise<number> {
  if (invocation.words[0] === 'login') return logIn({ ...invocation, words: invocation.words.slice(1) });
  // Standard output carries the protocol, so what a plugin logs must go elsewhere.
  redirectConsole(printError);
  const server = serveEditor(invocation.overrides(), invocation.lang);
  onTermination(server.close);
  await server.closed;
  return EXIT.done;
}
