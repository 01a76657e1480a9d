/** The live region and the route of each key. It needs no app, so typing works from the first moment. */
import type { Phrase, Translator } from '../../i18n/index.ts';
import { Draft } from './input/draft.ts';
import { drawDraft, type Look } from './input/draft-layout.ts';
import { framed } from './input/input-frame.ts';
import { PromptQueue } from './prompts/queue.ts';
import type { Frame } from './screen/frame.ts';
import type { Key } from './screen/keyboard.ts';
import { Terminal } from './screen/terminal.ts';

/** What a running conversation puts around the input, from top to bottom. */
export interface Scene {
  tail(width: number): string[];
  progress(): string[];
  /** The rows of `progress` that stay while a prompt is open. */
  waiting(): string[];
  status(width: number): string[];
  /** The keys to name under the input. */
  hint(): Phrase | undefined;
  /** For the terminal's window or tab. */
  title?(): string;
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

  endGroup(): void {
    this.#lastBlock = undefined;
  }

  #press(key: Key): void {
    if (this.prompts.press(key)) return;
    if (this.#scene) this.#scene.press(key);
    else if (this.#early.length > 0 || !this.draft.press(key)) this.#early.push(key);
  }

  #frame(): Frame {
    const { look } = this;
    const { width, t } = look;
    const scene = this.#scene;
    const { current, field } = this.prompts;
    if (scene?.title) this.terminal.setTitle(scene.title());
    const tail = scene?.tail(width) ?? [];
    const notes = current ? [...(scene?.waiting() ?? []), ...this.prompts.rows(look)] : scene?.progress();
    const above = ['', ...(notes ?? []), ...(scene?.status(width) ?? [])];
    const typed = drawDraft(field ?? this.draft, { ...look, secret: field && current?.secret });
    const hint = current ? current.hint?.() : scene?.hint();
    // Until there is a scene, the theme is not known.
    const { rows, caret } = scene ? framed(typed, hint ? t(hint) : '', this.terminal) : typed;
    return {
      tail,
      foot: [...above, ...rows, ...((!current?.field && scene?.menu(width)) || [])],
      caret: { row: above.length + caret.row, column: caret.column },
      tall: current !== undefined && !current.field,
    };
  }
}
