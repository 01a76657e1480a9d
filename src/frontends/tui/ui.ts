/** The live region and the route of each key. It needs no app, so typing works from the first moment. */
import type { Translator } from '../../i18n/index.ts';
import { Draft } from './input/draft.ts';
import { drawDraft, type Look } from './input/draft-layout.ts';
import { PromptQueue } from './prompts/queue.ts';
import type { Frame } from './screen/frame.ts';
import type { Key } from './screen/keyboard.ts';
import { Terminal } from './screen/terminal.ts';

/** What a running conversation puts around the input, from top to bottom. */
export interface Scene {
  tail(width: number): string[];
  progress(width: number): string[];
  status(width: number): string[];
  menu(width: number): string[];
  press(key: Key): void;
}

export class Ui {
  readonly draft = new Draft();
  readonly terminal: Terminal;
  readonly prompts: PromptQueue;
  t: Translator;
  #scene: Scene | undefined;
  /** From the first key that needed a scene before there was one. */
  readonly #early: Key[] = [];
  #lastBlock: string | undefined;

  constructor(t: Translator) {
    this.t = t;
    this.terminal = new Terminal(
      () => this.#frame(),
      (key) => this.#press(key),
    );
    this.prompts = new PromptQueue(this.terminal, this.draft);
  }

  get look(): Look {
    return { width: this.terminal.width, t: this.t };
  }

  show(scene: Scene): void {
    this.#scene = scene;
    for (const key of this.#early.splice(0)) scene.press(key);
    this.terminal.refresh();
  }

  /** Prints a block after a blank line. Blocks of one `group` that follow each other stay together. */
  block(lines: string[], group?: string): void {
    if (!group || group !== this.#lastBlock) this.terminal.print(['']);
    this.#lastBlock = group;
    this.terminal.print(lines);
  }

  #press(key: Key): void {
    if (this.prompts.press(key)) return;
    if (this.#scene) this.#scene.press(key);
    else if (this.#early.length > 0 || !this.draft.press(key)) this.#early.push(key);
  }

  /** The input comes last, because terminals disagree on what a resize does to the rows below the cursor. */
  #frame(): Frame {
    const { look } = this;
    const { width } = look;
    const scene = this.#scene;
    const { current, field } = this.prompts;
    const tail = scene?.tail(width) ?? [];
    const notes = current ? this.prompts.rows(look) : (scene?.progress(width) ?? []);
    const above = ['', ...notes, ...(current && !current.field ? [''] : []), ...(scene?.status(width) ?? [])];
    const { rows, caret } = drawDraft(field ?? this.draft, { ...look, secret: field && current?.secret });
    return {
      tail,
      foot: [...above, ...rows, ...((!current && scene?.menu(width)) || [])],
      caret: { row: above.length + caret.row, column: caret.column },
    };
  }
}
