/**
 * One request for approval on the screen. The input line is its answer line, and nothing but Enter answers, so no typed
 * sentence can approve anything. What fits the window stays live and is gone after the answer; anything longer goes to
 * the scrollback, whole.
 */

import { uptimeMs } from '../../../core/clock.ts';
import type { Approval, ApprovalRequest } from '../../../core/gate.ts';
import type { Phrase } from '../../../i18n/index.ts';
import { looksLikeCommand } from '../../../runtime/line-queue.ts';
import type { Look } from '../input/draft-layout.ts';
import { type Prompt, QUIET_MS } from '../prompts/queue.ts';
import type { Key } from '../screen/keyboard.ts';
import { bold, DUMB, dim, yellow } from '../style.ts';
import { oneLine, widthOf } from '../text.ts';
import type { Ui } from '../ui.ts';
import { phrase } from './phrases.ts';
import { barred, choiceRows, entryRows, type Part, partBody, partRow, questionOf, titleOf } from './rows.ts';
import { approvalOf, Entry } from './selection.ts';

/** The gap above, the status line, the input with its hint, and two rows for a note or for the input's padding. */
const OTHER_ROWS = 7;
/** A narrower window is likely a phone's. Its keyboard resizes it, and would push live rows into the scrollback. */
const MIN_LIVE_WIDTH = 50;
const MAX_LISTED = 8;
const LETTERS: Partial<Record<Choice['choice'], string>> = { once: 'y', no: 'n', session: 'a', project: 'p' };

interface Choice {
  choice: Approval['choice'] | 'parts';
  label: Phrase;
}

export interface PanelHost {
  settle(approval: Approval): void;
  /** Puts an item's rows in the scrollback, unless they are there already. */
  print(entry: Entry, rows: string[]): void;
  /** Lets the person change the item in their editor. */
  amend(entry: Entry): Promise<void>;
  /** Esc was pressed. */
  stop(): void;
}

/** The answer that a line stands for, if it is just one of the letters. An input method may give a full-width one. */
export function answerLetter(line: string): string | undefined {
  const letter = line.trim().normalize('NFKC').toLowerCase();
  return /^[ynap]$/.test(letter) ? letter : undefined;
}

export class Panel implements Prompt {
  readonly openedByAgent = true;
  readonly #ui: Ui;
  readonly #request: ApprovalRequest;
  readonly #host: PanelHost;
  readonly #entries: Entry[];
  readonly #choices: Choice[];
  /** Set while the person picks what to leave out. */
  #parts: Part[] | undefined;
  #index = 0;
  #isMessage = false;
  #armedAt = Infinity;
  #body: { width: number; rows: string[][] } | undefined;
  #inScrollback = false;

  constructor(ui: Ui, request: ApprovalRequest, host: PanelHost) {
    this.#ui = ui;
    this.#request = request;
    this.#host = host;
    const { items, offers, divisible } = request;
    this.#entries = items.map((item) => new Entry(item));
    const hasParts = divisible && (items.length > 1 || items[0]?.unmasked);
    this.#choices = [
      { choice: 'once', label: phrase('approval.once') },
      ...offers,
      ...(hasParts ? [{ choice: 'parts', label: phrase('approval.parts') } as const] : []),
      { choice: 'no', label: phrase('approval.no') },
    ];
  }

  get isCutDown(): boolean {
    return this.#entries.some((entry) => !entry.isWhole || entry.edited !== undefined);
  }

  /** The draft was begun before the panel opened, and so is no answer. */
  get holdsMessage(): boolean {
    return this.#isMessage;
  }

  introduce(): void {
    this.#isMessage = this.#ui.draft.text !== '';
  }

  shown(): void {
    this.#armedAt = uptimeMs() + QUIET_MS;
  }

  hint(): Phrase {
    const { text } = this.#ui.draft;
    if (text && this.#isMessage) return phrase('hint.message');
    if (text && !answerLetter(text) && !text.startsWith('/')) return phrase('hint.note');
    return phrase(this.#parts ? 'hint.parts' : 'hint.approval');
  }

  rows(look: Look): string[] {
    const { width, t } = look;
    const { name } = this.#request.agent;
    const room = this.#ui.terminal.height - OTHER_ROWS;
    const asker = name ? `${t(phrase('approval.from', { name: oneLine(name) }))}: ` : '';
    const whole = this.#entries.every((entry) => entry.isWhole);
    const asked = this.#parts || !whole ? phrase('approval.some') : questionOf(this.#entries);
    const question = `${bold(yellow('?'))} ${bold(asker + t(asked))}`;
    if (this.#parts) return this.#partRows(this.#parts, question, room, look);

    const choices = this.#choices.map(({ choice, label }, index) =>
      choiceRows(t(label), LETTERS[choice], index === this.#index, width),
    );
    const first = choices.flat().length < room ? 0 : this.#index;
    const foot = [
      question,
      ...choices
        .slice(first)
        .flat()
        .slice(0, Math.max(1, room - 1)),
    ];
    // Gaps around the question come last, when there is room for them.
    const body = this.#bodyRows(room - foot.length, look);
    const gap = body.length + foot.length + 2 <= room && look.width >= MIN_LIVE_WIDTH ? [''] : [];
    return [...body, ...(body.length > 0 ? gap : []), ...foot, ...gap];
  }

  action(key: Key): (() => void) | undefined {
    const { name } = key;
    const { text } = this.#ui.draft;
    if (!text) this.#isMessage = false;
    if (name === 'resume') return () => this.shown();
    if (name === 'escape' && !text.startsWith('/')) return () => this.#host.stop();
    if (name === 'enter') return this.#enter();
    if (text) return undefined;

    const part = this.#parts?.[this.#index];
    const count = (this.#parts ?? this.#choices).length;
    if (name === 'up' || name === 'down')
      return () => this.#select((this.#index + count + (name === 'up' ? -1 : 1)) % count);
    if (part && key.text === ' ') return () => part.entry.toggle(part.hunk);
    if (part && name === 'left') return () => this.#showParts(false);
    const amendable = part?.entry ?? this.#entries.find(({ item }) => item.unmasked);
    return name === 'ctrl+g' && amendable?.item.unmasked ? () => void this.#amend(amendable) : undefined;
  }

  #select(index: number): void {
    this.#index = index;
  }

  /** Nothing if the line is for the conversation. */
  #enter(): (() => void) | undefined {
    const { draft } = this.#ui;
    const line = draft.value.trim();
    const early = uptimeMs() < this.#armedAt;
    // Enter pressed twice, or held, must not answer either.
    this.shown();
    if ((this.#isMessage && line) || (/^[/／]/.test(line) && looksLikeCommand(`/${line.slice(1)}`))) return undefined;
    if (draft.text.endsWith('\\')) return undefined;
    const letter = answerLetter(line);
    return () => {
      if (early && line && !letter) return;
      const blank = draft.take();
      if (early) return;
      if (letter) this.#choose(this.#choices.find(({ choice }) => LETTERS[choice] === letter)?.choice);
      else if (line) this.#host.settle({ choice: 'no', note: line });
      else if (!blank) this.#choose(this.#parts ? 'once' : this.#choices[this.#index]?.choice);
    };
  }

  #choose(choice: Choice['choice'] | undefined): void {
    if (choice === 'parts') this.#showParts(true);
    else if (choice) this.#host.settle(approvalOf(this.#entries, choice));
  }

  #showParts(on: boolean): void {
    const partsOf = (entry: Entry): Part[] => [
      { entry },
      ...Array.from({ length: entry.countHunks() }, (_, hunk) => ({ entry, hunk })),
    ];
    this.#parts = on ? this.#entries.flatMap(partsOf) : undefined;
    this.#index = 0;
  }

  async #amend(entry: Entry): Promise<void> {
    await this.#host.amend(entry);
    this.#body = undefined;
    if (this.#parts) {
      this.#showParts(true);
      this.#select(this.#parts.findIndex((part) => part.entry === entry));
    }
    this.#ui.terminal.draw();
    this.shown();
  }

  /** All items if they fit. Otherwise they go to the scrollback, and a list of them stays. */
  #bodyRows(room: number, look: Look): string[] {
    const entries = this.#entries;
    const fresh = !this.#body;
    if (!this.#body || (this.#body.width !== look.width && !this.#inScrollback))
      this.#body = { width: look.width, rows: entries.map((entry) => entryRows(entry, look)) };
    const { rows } = this.#body;
    const height = rows.reduce((sum, { length }) => sum + length + 1, 0);
    const heading = `${yellow('╭')} ${yellow(look.t(phrase('approval.heading')))}`;
    const fits = (): boolean => height <= room && rows.flat().every((row) => widthOf(row) <= look.width);
    if (!this.#inScrollback && !DUMB && look.width >= MIN_LIVE_WIDTH && fits())
      return [heading, ...rows.flatMap((own, index) => (index > 0 ? [...barred(['']), ...own] : own))];

    if (fresh || !this.#inScrollback)
      for (const [index, entry] of entries.entries())
        this.#host.print(entry, [index === 0 ? heading : barred(['']).join(''), ...(rows[index] ?? [])]);
    this.#inScrollback = true;
    if (height <= room || room < 1) return [];
    const listed = entries.length > 1 ? entries.slice(0, Math.max(0, Math.min(MAX_LISTED, room - 2))) : [];
    const count = entries.length - listed.length;
    return [
      yellow(look.t(phrase('approval.scroll', { rows: height }))),
      ...listed.map((entry) => `  ${titleOf(entry, look)}`),
      ...(listed.length > 0 && count > 0 ? [dim(`  … +${count}`)] : []),
    ];
  }

  #partRows(parts: Part[], question: string, room: number, look: Look): string[] {
    const height = Math.max(1, Math.min(parts.length, MAX_LISTED, room - 1));
    const first = Math.max(0, Math.min(this.#index - (height >> 1), parts.length - height));
    const list = parts.slice(first, first + height).map((part, at) => partRow(part, first + at === this.#index, look));
    const selected = parts[this.#index];
    const position = parts.length > height ? dim(`  ${this.#index + 1}/${parts.length}`) : '';
    const body = selected ? partBody(selected, look).slice(0, Math.max(0, room - height - 1)) : [];
    return [...body, question + position, ...list];
  }
}
