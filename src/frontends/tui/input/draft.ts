/** Text being edited, with the readline keys. Pasted text is kept exactly, tabs included. */
import { countLines } from '../../../core/diff.ts';
import type { Key } from '../screen/keyboard.ts';
import { graphemes } from '../text.ts';

/** A long paste stands in the text as one private-use character, so that every key treats it as a whole. */
const FIRST_PASTE = 0x10f000;
const PASTES = /[\u{10f000}-\u{10fffd}]/gu;
const INLINE_PASTE = { characters: 1000, lines: 10 };
const MAX_EDITABLE = 10_000;
const MAX_UNDO = 200;
/** Longer than any character, in UTF-16 units. */
const LOOKAROUND = 64;
const WORD = /[\p{L}\p{N}\p{M}_]/u;

export type Motion = (text: string, caret: number) => number;

function skip(text: string, from: number, step: 1 | -1, test: (character: string) => boolean): number {
  let at = from;
  const motion = step > 0 ? right : left;
  for (let next = motion(text, at); next !== at; next = motion(text, at)) {
    if (!test(text.slice(Math.min(at, next), Math.max(at, next)))) break;
    at = next;
  }
  return at;
}

function overWord(step: 1 | -1, word: RegExp): Motion {
  return (text, caret) => {
    const edge = skip(text, caret, step, (character) => !word.test(character));
    return skip(text, edge, step, (character) => word.test(character));
  };
}

export const left: Motion = (text, at) =>
  at - (graphemes(text.slice(Math.max(0, at - LOOKAROUND), at)).at(-1)?.length ?? 0);
export const right: Motion = (text, at) => at + (graphemes(text.slice(at, at + LOOKAROUND))[0]?.length ?? 0);
export const lineStart: Motion = (text, at) => text.slice(0, at).lastIndexOf('\n') + 1;
export const lineEnd: Motion = (text, at) => `${text}\n`.indexOf('\n', at);
const [wordLeft, wordRight] = [overWord(-1, WORD), overWord(1, WORD)];

const MOVES: Record<string, Motion> = {
  left,
  right,
  'ctrl+b': left,
  'ctrl+f': right,
  home: lineStart,
  end: lineEnd,
  'ctrl+a': lineStart,
  'ctrl+e': lineEnd,
  'alt+b': wordLeft,
  'alt+f': wordRight,
  'alt+left': wordLeft,
  'alt+right': wordRight,
  'ctrl+left': wordLeft,
  'ctrl+right': wordRight,
};
const DELETES: Record<string, Motion> = { backspace: left, 'shift+backspace': left, delete: right, 'ctrl+d': right };
/** At the edge of a line these take its line break. */
const KILLS: Record<string, Motion> = {
  'ctrl+u': (text, at) => Math.min(lineStart(text, at), left(text, at)),
  'ctrl+k': (text, at) => Math.max(lineEnd(text, at), right(text, at)),
  'ctrl+w': overWord(-1, /\S/),
  'alt+backspace': wordLeft,
  'ctrl+backspace': wordLeft,
  'alt+d': wordRight,
};
const NEW_LINE = ['alt+enter', 'shift+enter', 'ctrl+j'];

export class Draft {
  /** With long pastes folded; `value` is the whole. */
  text = '';
  caret = 0;
  #pastes: string[] = [];
  /** What a folded text is shown as, where that is not its size. */
  readonly #labels = new Map<string, string>();
  #killed = '';
  #undo: { text: string; caret: number }[] = [];
  #lastKey = '';

  get value(): string {
    return this.#unfold(this.text);
  }

  set value(text: string) {
    this.replace(0, this.text.length, this.#editable(text));
  }

  /** The paste that this character stands for, if any. */
  pasteAt(character: string): string | undefined {
    return this.#pastes[(character.codePointAt(0) ?? 0) - FIRST_PASTE];
  }

  labelOf(paste: string): string | undefined {
    return this.#labels.get(paste);
  }

  /** Inserts text that is shown as a short label, and edited as one character. */
  insertLabelled(text: string, label: string): void {
    this.#labels.set(text, label);
    this.insert(this.#fold(text));
  }

  /** Empties the draft for good, and returns what it held. */
  take(): string {
    const [value, killed] = [this.value, this.#unfold(this.#killed)];
    this.value = '';
    [this.#pastes, this.#undo] = [[], []];
    this.#killed = this.#editable(killed);
    return value;
  }

  replace(from: number, to: number, text: string, undoable = true): void {
    if (undoable) this.#undo = [...this.#undo.slice(-MAX_UNDO), { text: this.text, caret: this.caret }];
    this.text = this.text.slice(0, from) + text + this.text.slice(to);
    this.caret = from + text.length;
  }

  insert(text: string, undoable = true): void {
    this.replace(this.caret, this.caret, text, undoable);
  }

  /** Returns false for a key that does not edit. */
  press({ name, text }: Key): boolean {
    const previous = this.#lastKey;
    this.#lastKey = name;
    const [move, erase] = [MOVES[name], DELETES[name] ?? KILLS[name]];
    if (move) this.caret = move(this.text, this.caret);
    else if (erase) this.#erase(erase(this.text, this.caret), name in KILLS, previous in KILLS);
    else if (name === 'text') this.insert(text, previous !== 'text' || text === ' ');
    else if (name === 'paste') {
      const long = text.length > INLINE_PASTE.characters || countLines(text) > INLINE_PASTE.lines;
      this.insert(long ? this.#fold(text) : text);
    } else if (NEW_LINE.includes(name)) this.insert('\n');
    else if (name === 'ctrl+y') this.insert(this.#killed);
    else if (name === 'ctrl+t') this.#transpose();
    else if (name === 'ctrl+-') Object.assign(this, this.#undo.pop());
    else return false;
    return true;
  }

  #erase(edge: number, kill: boolean, continued: boolean): void {
    const [from, to] = [Math.min(edge, this.caret), Math.max(edge, this.caret)];
    if (from === to) return;
    const [cut, kept] = [this.text.slice(from, to), continued ? this.#killed : ''];
    if (kill) this.#killed = edge < this.caret ? cut + kept : kept + cut;
    this.replace(from, to, '');
  }

  #transpose(): void {
    const { text, caret } = this;
    const middle = caret === lineEnd(text, caret) ? left(text, caret) : caret;
    const [from, to] = [left(text, middle), right(text, middle)];
    this.replace(from, to, text.slice(middle, to) + text.slice(from, middle));
  }

  #editable(text: string): string {
    return text.length > MAX_EDITABLE ? this.#fold(text) : text;
  }

  #unfold(text: string): string {
    return text.replace(PASTES, (character) => this.pasteAt(character) ?? character);
  }

  #fold(text: string): string {
    return String.fromCodePoint(FIRST_PASTE + this.#pastes.push(text) - 1);
  }
}
