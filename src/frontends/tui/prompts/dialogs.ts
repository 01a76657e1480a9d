/** Pickers and text questions. A body goes to the scrollback, where it can be read at any length. */

import type { Choice, Dialogs, Option, TextQuestion } from '../../../core/dialogs.ts';
import { printable } from '../../../core/printable.ts';
import { Draft } from '../input/draft.ts';
import { editExternally } from '../input/external-editor.ts';
import { Menu } from '../input/menu.ts';
import { phrase } from '../phrases.ts';
import { fuzzyFilter } from '../pi-tui.bundle.ts';
import { letterOf } from '../screen/keyboard.ts';
import { bold, cyan, dim } from '../style.ts';
import { clip, oneLine, wrap } from '../text.ts';
import { drawView } from '../transcript/views.ts';
import type { Ui } from '../ui.ts';
import type { Prompt } from './queue.ts';

const MAX_OPTION_ROWS = 8;
const MAX_SPELLED = 12;
const MAX_TITLE_ROWS = 3;
/** The title, the hint, the status line, the input and the gaps. */
const OTHER_ROWS = 8;
/** Of no use once the question is answered. */
const HINT = / ?[(（][^(（]*[)）]$/;
const CANCEL = ['escape', 'ctrl+c'];

const titleRows = (title: string, width: number): string[] => wrap(printable(title), width).map(bold);

/** A title too long for the live region is printed above it. */
function heading(ui: Ui, title: string): Required<Pick<Prompt, 'introduce' | 'rows'>> {
  const long = titleRows(title, ui.terminal.width).length > MAX_TITLE_ROWS;
  return {
    introduce: () => long && ui.block(titleRows(title, ui.terminal.width)),
    rows: ({ width }) => (long ? [] : titleRows(title, width)),
  };
}

/** Matches in the label come before those that need the detail, and the person's own words come last. */
function matching<T>({ options, typed }: Choice<T>, text: string): Option<T>[] {
  const query = oneLine(text);
  const own = typed && query ? [{ label: `“${query}”`, value: typed(text.trim()) }] : [];
  // Where one option is a yes, a sentence must not be taken for it because their letters happen to match.
  if (query && options.some(({ key }) => key)) {
    const said = query.normalize('NFKC').toLowerCase();
    const named = options.filter(({ key, label }) => key === said || label.toLowerCase().startsWith(said));
    return named.length > 0 ? named : own;
  }
  const byLabel = fuzzyFilter(options, query, ({ label }) => label);
  return [
    ...new Set([...byLabel, ...fuzzyFilter(options, query, ({ label, detail }) => `${label} ${detail ?? ''}`), ...own]),
  ];
}

function picker<T>(ui: Ui, choice: Choice<T>, openedByAgent: boolean, settle: (value?: T) => void): Prompt {
  const { title, body, current } = choice;
  const options = choice.options.map((one) => (one.key ? { ...one, label: `${one.label} [${one.key}]` } : one));
  const [field, head] = [new Draft(), heading(ui, title)];
  let menu = new Menu(
    options,
    options.findIndex(({ value }) => value === current),
  );
  return {
    field,
    openedByAgent,
    introduce() {
      if (body) ui.block(drawView(body, ui.look));
      head.introduce();
      // The answers to a question must be readable in full, which a row of the list cannot promise.
      const spelled = options
        .slice(0, MAX_SPELLED + 1)
        .map(({ label }) => wrap(oneLine(label), ui.terminal.width, /^\d+\. /.test(label) ? '' : '• ', '  '));
      if (openedByAgent && spelled.length <= MAX_SPELLED && spelled.some((rows) => rows.length > 1))
        ui.block(spelled.flat());
    },
    rows(look) {
      const height = Math.max(1, Math.min(options.length, MAX_OPTION_ROWS, ui.terminal.height - OTHER_ROWS));
      const rows =
        menu.options.length > 0 ? menu.rows(look.width, height) : [dim(`  ${look.t(phrase('prompt.noMatch'))}`)];
      const filler = Array<string>(height - rows.length).fill('');
      return [...head.rows(look), ...rows, ...filler, dim(`${menu.position} · ${look.t(phrase('prompt.pickKeys'))}`)];
    },
    shortcut(key) {
      const option = field.text ? undefined : options.find((one) => one.key && one.key === letterOf(key));
      // A question that opened by itself may meet the first letter of a sentence, so there a yes takes Enter.
      return option && !(openedByAgent && option.key === 'y') ? () => settle(option.value) : undefined;
    },
    action: (key) => () => {
      const query = field.text;
      if (CANCEL.includes(key.name) || (key.name === 'ctrl+d' && !query)) settle();
      else if (key.name === 'enter' && menu.selected) settle(menu.selected.value);
      else if (!menu.press(key.name === 'ctrl+r' ? 'down' : key.name)) field.press(key);
      if (field.text !== query) menu = new Menu(matching({ ...choice, options }, field.value));
    },
  };
}

function question(ui: Ui, asked: TextQuestion, openedByAgent: boolean, settle: (text?: string) => void): Prompt {
  const { title, secret, initial = '' } = asked;
  const [field, head] = [new Draft(), heading(ui, title)];
  field.value = initial;
  return {
    field,
    secret,
    openedByAgent,
    introduce: head.introduce,
    rows: (look) => [...head.rows(look), dim(look.t(phrase('prompt.inputKeys')))],
    action: (key) => () => {
      if (CANCEL.includes(key.name) || (key.name === 'ctrl+d' && !field.text)) settle();
      else if (key.name === 'enter') settle(field.value.trim());
      else field.press(key);
    },
  };
}

export function pick<T>(
  ui: Ui,
  choice: Choice<T>,
  openedByAgent = false,
  signal?: AbortSignal,
): Promise<T | undefined> {
  return ui.prompts.ask<T>((settle) => picker(ui, choice, openedByAgent, settle), signal);
}

/** `openedByAgent` tells whether a dialog that opens now was not the person's own doing. */
export function createDialogs(ui: Ui, openedByAgent: () => boolean = () => false): Dialogs {
  function record(title: string, answer: string): void {
    const { width } = ui.terminal;
    const asked = clip(oneLine(title).replace(HINT, ''), Math.floor(width * 0.6));
    ui.block([clip(`${dim(asked)}  ${cyan(oneLine(answer))}`, width)], 'answer');
  }
  return {
    show: (view) => ui.block(drawView(view, ui.look)),
    async choose<T>(choice: Choice<T>, signal?: AbortSignal) {
      const value = await pick(ui, choice, openedByAgent(), signal);
      const chosen = choice.options.find((option) => option.value === value);
      if (chosen && value !== undefined) record(choice.title, chosen.label);
      return value;
    },
    async input(asked, signal) {
      const text = await ui.prompts.ask<string>((settle) => question(ui, asked, openedByAgent(), settle), signal);
      if (text) record(asked.title, asked.secret ? '••••' : text);
      return text;
    },
    edit: (text) => ui.terminal.lend(() => editExternally(text)),
  };
}
