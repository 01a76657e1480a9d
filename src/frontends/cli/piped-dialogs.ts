/** Questions on stderr, answered by one line of stdin each. */

import { createInterface } from 'node:readline';
import type { Dialogs } from '../../core/dialogs.ts';
import { viewText } from '../../core/diff.ts';
import { printError, printLine } from '../../host/stdio.ts';
import type { Translator } from '../../i18n/index.ts';
import { phrase } from './phrases.ts';

export function pipedDialogs(t: Translator): Dialogs {
  const lines = createInterface({ input: process.stdin, crlfDelay: Infinity })[Symbol.asyncIterator]();

  let next: ReturnType<typeof lines.next> | undefined;

  async function ask(question: string, signal?: AbortSignal): Promise<string | undefined> {
    printError(question);
    next ??= lines.next();
    const { value } = await next;
    // A question that was withdrawn leaves the line to the next one.
    if (signal?.aborted) return undefined;
    next = undefined;
    return (value as string | undefined)?.trim();
  }

  return {
    show: (view) => printLine(viewText(view)),
    input: ({ title }, signal) => ask(title, signal),
    edit: async () => undefined,
    async choose({ title, options, current }) {
      const rows = options.map(({ label, value }, index) => `${value === current ? '*' : ' '} ${index + 1}. ${label}`);
      const answer = (await ask([title, ...rows].join('\n')))?.toLowerCase();
      if (!answer) return current;
      const chosen =
        options[Number(answer) - 1] ??
        options.find(({ label, key }) => [label.toLowerCase().replace(/…$/, ''), key].includes(answer));
      if (!chosen) printError(t(phrase('wizard.noMatch')));
      return chosen?.value;
    },
  };
}
