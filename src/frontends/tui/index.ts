/** Opens the input before anything else is loaded, so that typing starts at once. */

import { translator } from '../../i18n/index.ts';
import type { Invocation } from '../../runtime/subcommand.ts';
import { Ui } from './ui.ts';

/** Two turns of the event loop read what was typed ahead, and draw it. */
async function echoTypeAhead(): Promise<void> {
  await new Promise(setImmediate);
  await new Promise(setImmediate);
}

export async function runTerminal(invocation: Invocation): Promise<number> {
  const ui = new Ui(translator(invocation.lang));
  try {
    ui.terminal.draw();
    await echoTypeAhead();
    return await (await import('./run.ts')).runConversation(invocation, ui);
  } finally {
    ui.terminal.close();
  }
}
