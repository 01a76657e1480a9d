import type { Dialogs } from '../../core/dialogs.ts';
import type { Translator } from '../../i18n/index.ts';
import { createDialogs } from './prompts/dialogs.ts';
import { Ui } from './ui.ts';

/** The terminal's pickers and questions, for a subcommand that holds no conversation. */
export async function withDialogs<T>(t: Translator, task: (dialogs: Dialogs) => Promise<T>): Promise<T> {
  const ui = new Ui(t);
  const none = (): string[] => [];
  ui.show({
    tail: none,
    progress: none,
    waiting: none,
    status: none,
    hint: () => undefined,
    menu: none,
    press: ({ name }) => name === 'ctrl+c' && process.emit('SIGINT'),
  });
  try {
    return await task(createDialogs(ui));
  } finally {
    ui.terminal.close();
  }
}
