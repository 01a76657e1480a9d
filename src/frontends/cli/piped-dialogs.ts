/** Questions on stderr, answered by one line of stdin each. */

import { createInterface } from 'node:readline';
import type { Dialogs } from '../../core/dialogs.ts';
import { viewText } from '../../core/diff.ts';
import { printError, printLine } from '../../host/stdio.ts';
import type { Translator } from '../../i18n/index.ts';
import { phrase } from './phrases.ts';

export function pipedDialogs(t: Translator): Dialogs {
  const lines = createInterface({ input: process.stdin, crlfDelay: Infinity })[Symbol.asyncIterator]();

  async function ask(question: string): Promise<string | undefined> {
    printError(question);
    return ((await lines.next()).value as string | undefined)?.trim();
  }

  return {
    show: (view) => printLine(viewText(view)),
    input: ({ title }) => ask(title),
    edit: async () => undefined,
    async choose({ title, options, current }) {
      const rows = options.map(({ label, value }, index) => `${value === current ? '*' : ' '} ${index + 1}. ${label}`);
      const answer = (await ask([title, ...rows].join('\n')))?.toLowerCase();
      if (!answer) return current;
      const chosen =
        options[Number(answer) - 1] ?? options.find(({ label }) => label.toLowerCase().replace(/…$/, '') === answer);
      if (!chosen) printError(t(phrase('wizard.noMatch')));
      return chosen?.value;
    },
  };
}
