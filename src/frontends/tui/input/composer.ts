/** The keys of the main input that go beyond editing: sending, completion, history and the external editor. */

import { join } from 'node:path';
import { phraseOf } from '../../../core/errors.ts';
import type { App } from '../../../runtime/app.ts';
import { phrase } from '../phrases.ts';
import { pick } from '../prompts/dialogs.ts';
import type { Key } from '../screen/keyboard.ts';
import type { Ui } from '../ui.ts';
import { complete } from './completion.ts';
import { moveVertically } from './draft-layout.ts';
import { editExternally } from './external-editor.ts';
import { FileIndex } from './file-index.ts';
import { History } from './history.ts';
import { Menu } from './menu.ts';
import { droppedMentions, pastedImageMention } from './pasted-files.ts';
import { Vim } from './vim.ts';

const MENU_ROWS = 6;
/** As an input method types it before a command's name. */
const WIDE_SLASH = /^／(?=[a-z]+(\s|$))/;

export interface Outbox {
  submit(line: string): void;
  /** Withdraws the latest line that has not been acted on. */
  takeBack(): string | undefined;
}

export class Composer {
  readonly #app: App;
  readonly #ui: Ui;
  readonly #outbox: Outbox;
  readonly #history: History;
  readonly #files: FileIndex;
  /** `before` is the text that it completes. `browsed` is set once the selection was moved. */
  #offer: { before: string; from: number; menu: Menu<string>; browsed?: true } | undefined;
  readonly #vim: Vim;
  #lookup = 0;
  #images = 0;

  constructor(app: App, ui: Ui, outbox: Outbox) {
    this.#app = app;
    this.#ui = ui;
    this.#outbox = outbox;
    this.#history = new History(join(app.places.projectData, 'history.jsonl'), app.mask, !app.session.unsaved);
    this.#files = new FileIndex(app.places);
    this.#vim = new Vim(ui.draft, (step) => this.#climb(step));
  }

  get inNormalMode(): boolean {
    return this.#app.settings.vim === true && this.#vim.normal;
  }

  menuRows(width: number): string[] {
    return this.#offer?.menu.rows(width, MENU_ROWS) ?? [];
  }

  /** Returns false for a key that is not the input's. */
  press(key: Key): boolean {
    const { draft } = this.#ui;
    const { name } = key;
    if (this.#pressInMenu(name)) return true;
    if (this.#app.settings.vim && this.#vim.press(key)) return true;
    const dropped = this.#mayBeDrop(key) && droppedMentions(key.text, this.#app.places.cwd);
    if (dropped) draft.insert(this.#gap + dropped);
    // A terminal that keeps the paste key to itself sends an empty paste for an image.
    else if (name === 'ctrl+v' || name === 'alt+v' || (name === 'paste' && !key.text))
      this.#pasteImage(name !== 'paste');
    else if (draft.press(key)) this.#suggest();
    else if (name === 'tab') this.#suggest(true);
    else if (name === 'enter') this.#enter();
    else if (name === 'up' || name === 'down' || name === 'ctrl+n') this.#climb(name === 'up' ? -1 : 1);
    else if (name === 'ctrl+r') this.#replaceWith(this.#searchHistory());
    else if (name === 'ctrl+g') this.#replaceWith(this.#editElsewhere());
    else return false;
    return true;
  }

  closeMenu(): void {
    this.#lookup++;
    this.#offer = undefined;
  }

  get #beforeCaret(): string {
    return this.#ui.draft.text.slice(0, this.#ui.draft.caret);
  }

  /** What must come before a mention at the caret. */
  get #gap(): string {
    return /\S$/.test(this.#beforeCaret) ? ' ' : '';
  }

  /** Some terminals mark a dropped path as a paste, and others send it as one piece of typed text. */
  #mayBeDrop({ name, text }: Key): boolean {
    if (/^[!/]/.test(this.#ui.draft.text) || /@"?$/.test(this.#beforeCaret)) return false;
    return name === 'paste' || (text.length > 1 && !this.#gap);
  }

  #pasteImage(expected: boolean): void {
    const { draft, terminal, t } = this.#ui;
    pastedImageMention(this.#app).then(
      (mention) => {
        if (mention) {
          draft.insert(this.#gap);
          draft.insertLabelled(mention, `${t(phrase('input.image', { number: ++this.#images }))} `);
        } else if (expected) this.#app.notify(phrase('input.noImage'));
        terminal.refresh();
      },
      (error: unknown) => this.#app.notify(phraseOf(error), 'error'),
    );
  }

  #pressInMenu(name: string): boolean {
    const offer = this.#offer;
    if (offer?.before !== this.#beforeCaret) return false;
    // Enter sends what was typed, unless that is only the start of a command's name.
    const unfinished = /^\/\S*$/.test(offer.before) && offer.menu.selected?.value.trim() !== offer.before.toLowerCase();
    if (name === 'tab' || (name === 'enter' && (offer.browsed || unfinished))) this.#accept();
    else if (name === 'escape') this.closeMenu();
    else if (offer.menu.press(name)) offer.browsed = true;
    else return false;
    return true;
  }

  #accept(): void {
    const { draft } = this.#ui;
    const selected = this.#offer?.menu.selected;
    if (this.#offer && selected) draft.replace(this.#offer.from, draft.caret, selected.value);
    this.closeMenu();
    if (selected?.value.startsWith('/') || selected?.value.endsWith('/')) this.#suggest();
  }

  /** The old options stay up until the new ones arrive, so that the menu does not flicker. */
  #suggest(accept = false): void {
    const [lookup, before] = [++this.#lookup, this.#beforeCaret];
    void complete(this.#app, this.#files, before)
      .catch(() => undefined)
      .then((found) => {
        if (lookup !== this.#lookup) return;
        this.#offer = found?.options.length ? { before, from: found.from, menu: new Menu(found.options) } : undefined;
        if (accept) this.#accept();
        this.#ui.terminal.refresh();
      });
  }

  #enter(): void {
    const { draft } = this.#ui;
    this.closeMenu();
    if (this.#beforeCaret.endsWith('\\')) {
      draft.replace(draft.caret - 1, draft.caret, '\n');
      return;
    }
    const line = draft
      .take()
      .replace(/^\s*\n/, '')
      .replace(WIDE_SLASH, '/')
      .trimEnd();
    if (!line) return;
    this.#history.add(line);
    this.#outbox.submit(line);
  }

  /** Past the draft's first row lies the message that still waits, and then the history. */
  #climb(step: number): void {
    const { draft, look } = this.#ui;
    this.closeMenu();
    if (moveVertically(draft, step, look)) return;
    const waiting = step < 0 && !draft.text ? this.#outbox.takeBack() : undefined;
    const entry = waiting ?? this.#history.browse(-step, draft.value);
    if (entry !== undefined) draft.value = entry;
  }

  async #editElsewhere(): Promise<string | undefined> {
    const { terminal, draft } = this.#ui;
    return (await terminal.lend(() => editExternally(draft.value)))?.trimEnd();
  }

  #searchHistory(): Promise<string | undefined> {
    const options = this.#history.entries.map((entry) => ({ label: entry.slice(0, 500), value: entry }));
    return pick(this.#ui, { title: this.#app.t(phrase('input.history')), options });
  }

  #replaceWith(coming: Promise<string | undefined>): void {
    this.closeMenu();
    coming.then(
      (text) => {
        if (text !== undefined) this.#ui.draft.value = text;
        this.#ui.terminal.refresh();
      },
      (error: unknown) => this.#app.notify(phraseOf(error), 'error'),
    );
  }
}
