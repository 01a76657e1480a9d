/** Vim's normal mode for the input: counts, the common motions and objects, `d`, `c` and `y` with them, and `.`. */

import type { Key } from '../screen/keyboard.ts';
import { graphemes } from '../text.ts';
import { type Draft, left, lineEnd, lineStart, type Motion, right } from './draft.ts';

const WORDS = /[\p{L}\p{N}\p{M}_]+|[^\p{L}\p{N}\p{M}_\s]+/gu;
const COMMAND = /^([1-9]\d{0,3})?([dcy])?([1-9]\d{0,3})?(gg|[ftFTr].+|(?<=[dcy]\d*)[ia].+|[^gftFTr])?$/su;
const SHORT_FORMS: Record<string, string> = { x: 'dl', X: 'dh', s: 'cl', S: 'cc', D: 'd$', C: 'c$', Y: 'yy' };

const wordsOf = (text: string, pattern: RegExp): [start: number, last: number][] =>
  Array.from(text.matchAll(pattern), ({ index, 0: word }) => [index, left(text, index + word.length)]);

function wordMotions([next, back, end]: string, pattern: RegExp): Record<string, Motion> {
  return {
    [next ?? '']: (text, at) => wordsOf(text, pattern).find(([start]) => start > at)?.[0] ?? text.length,
    [back ?? '']: (text, at) => wordsOf(text, pattern).findLast(([start]) => start < at)?.[0] ?? 0,
    [end ?? '']: (text, at) => wordsOf(text, pattern).find(([, last]) => last > at)?.[1] ?? at,
  };
}

const firstWord: Motion = (text, at) => lineStart(text, at) + text.slice(lineStart(text, at)).search(/[^ \t]|$/);
const MOTIONS: Record<string, Motion> = {
  h: (text, at) => Math.max(lineStart(text, at), left(text, at)),
  l: (text, at) => Math.min(lineEnd(text, at), right(text, at)),
  0: lineStart,
  '^': firstWord,
  $: lineEnd,
  gg: () => 0,
  G: (text) => text.length,
  ...wordMotions('wbe', WORDS),
  ...wordMotions('WBE', /\S+/g),
};
/** Where each of these puts the caret before typing begins. */
const INSERTS: Record<string, Motion | undefined> = { i: (_, at) => at, a: MOTIONS.l, I: firstWord, A: lineEnd };

function motionOf(name: string): Motion | undefined {
  const [kind, wanted] = [name.charAt(0), name.slice(1)];
  if (!/[ft]/i.test(kind) || !wanted) return MOTIONS[name];
  return (text, at) => {
    const forward = kind === 'f' || kind === 't';
    const found = forward ? text.indexOf(wanted, at + 1) : text.slice(0, at).lastIndexOf(wanted);
    if (found < lineStart(text, at) || found > lineEnd(text, at)) return at;
    return kind === 't' ? left(text, found) : kind === 'T' ? right(text, found) : found;
  };
}

const PAIRS = ['()b', '[]', '{}B', '<>', '""', "''", '``'];

/** What an object such as `iw` or `a(` covers at the caret. */
function objectAt([kind, which = '']: string, text: string, at: number): [from: number, to: number] | undefined {
  if (/w/i.test(which)) {
    const [from, last] = wordsOf(text, which === 'w' ? WORDS : /\S+/g).find(([, last]) => last >= at) ?? [];
    if (from === undefined || last === undefined) return undefined;
    const to = right(text, last);
    return [from, kind === 'a' ? to + text.slice(to).search(/[^ \t]|$/) : to];
  }
  const [open, close] = PAIRS.find((pair) => pair.includes(which)) ?? '';
  const opened: number[] = [];
  const pairs: [number, number][] = [];
  for (let index = 0; index < text.length; index++) {
    if (text[index] === close && opened.length > 0) pairs.push([opened.pop() ?? 0, index]);
    else if (text[index] === open) opened.push(index);
  }
  // Inner pairs close first. As in Vim, the next pair counts where none surrounds the caret.
  const pair = pairs.find(([from, to]) => from <= at && at <= to) ?? pairs.find(([from]) => from > at);
  return pair && (kind === 'a' ? [pair[0], pair[1] + 1] : [pair[0] + 1, pair[1]]);
}

export class Vim {
  normal = false;
  readonly #draft: Draft;
  readonly #climb: (step: number) => void;
  /** The start of a command, such as `2d`. */
  #typed = '';
  #register = '';
  /** The last command that changed the text, and what was typed after it. Typing began at `from`. */
  #change: { keys: string; typed: string; from?: number } = { keys: '', typed: '' };

  constructor(draft: Draft, climb: (step: number) => void) {
    this.#draft = draft;
    this.#climb = climb;
  }

  /** Returns false for a key that keeps its usual meaning. Esc does, once there is no mode to leave. */
  press({ name, text }: Key): boolean {
    const draft = this.#draft;
    if (name === 'enter' || name === 'ctrl+c') this.normal = false;
    if (name === 'escape' && (this.#typed || (!this.normal && draft.text))) {
      if (!this.normal) this.#leaveInsert();
      this.#typed = '';
      return true;
    }
    if (!this.normal || name !== 'text') return false;
    for (const character of graphemes(text)) {
      if (this.normal) this.#take(character);
      else draft.insert(character, false);
    }
    return true;
  }

  #leaveInsert(): void {
    const draft = this.#draft;
    const { keys, from } = this.#change;
    if (from !== undefined) this.#change = { keys, typed: draft.text.slice(from, draft.caret) };
    draft.caret = MOTIONS.h?.(draft.text, draft.caret) ?? 0;
    this.normal = true;
  }

  #repeat(): void {
    const { keys, typed } = this.#change;
    for (const character of graphemes(keys)) this.#take(character);
    if (this.normal) return;
    this.#draft.insert(typed, false);
    this.#leaveInsert();
  }

  #take(character: string): void {
    const draft = this.#draft;
    const short = /^\d*$/.test(this.#typed) ? SHORT_FORMS[character] : undefined;
    this.#typed += short ?? character;
    const command = COMMAND.exec(this.#typed);
    const [, before = '1', operator, after = '1', name] = command ?? [];
    if (command ? !name : /[gftFTr]$/.test(character) && !/gg$/.test(this.#typed)) return;
    if (operator && (name === 'i' || name === 'a')) return;
    const [keys, { text }] = [this.#typed, draft];
    this.#typed = '';
    const count = Number(before) * Number(after);
    if (name && operator) this.#operate(operator, name, count);
    else if (name === '.') this.#repeat();
    else if (name) this.#act(name, count);
    if (!this.normal || (draft.text !== text && !/^[.ujk]$/.test(name ?? '')))
      this.#change = { keys, typed: '', from: this.normal ? undefined : draft.caret };
    // The caret rests on a character, never past the last.
    if (this.normal && draft.caret === lineEnd(draft.text, draft.caret))
      draft.caret = MOTIONS.h?.(draft.text, draft.caret) ?? 0;
  }

  #moved(motion: Motion, count: number, from = this.#draft.caret): number {
    let at = from;
    for (let step = 0; step < Math.min(count, this.#draft.text.length); step++) at = motion(this.#draft.text, at);
    return at;
  }

  #act(name: string, count: number): void {
    const draft = this.#draft;
    const { text, caret } = draft;
    const [motion, insert] = [motionOf(name), INSERTS[name]];
    if (motion) draft.caret = this.#moved(motion, count);
    else if (insert) draft.caret = insert(text, caret);
    else if (name === 'j' || name === 'k') this.#climb(name === 'j' ? 1 : -1);
    else if (name === 'u') draft.press({ name: 'ctrl+-', text: '' });
    else if (name === 'o' || name === 'O') this.#putLine('', name === 'o');
    else if (name === 'p' || name === 'P') this.#put(name === 'p');
    else if (name.startsWith('r') && caret < lineEnd(text, caret)) {
      draft.replace(caret, right(text, caret), name.slice(1));
      draft.caret = caret;
    }
    if (insert || name === 'o' || name === 'O') this.normal = false;
  }

  #putLine(line: string, below: boolean): void {
    const draft = this.#draft;
    const at = (below ? lineEnd : lineStart)(draft.text, draft.caret);
    draft.replace(at, at, below ? `\n${line}` : `${line}\n`);
    draft.caret = below ? at + 1 : at;
  }

  #put(after: boolean): void {
    const draft = this.#draft;
    if (this.#register.endsWith('\n')) this.#putLine(this.#register.slice(0, -1), after);
    else {
      if (after) draft.caret = MOTIONS.l?.(draft.text, draft.caret) ?? 0;
      draft.insert(this.#register);
      draft.caret = left(draft.text, draft.caret);
    }
  }

  #operate(operator: string, name: string, count: number): void {
    const draft = this.#draft;
    const { text, caret } = draft;
    let [from, to] = [lineStart(text, caret), lineEnd(text, caret)];
    if (name === operator) {
      to = this.#moved((whole, at) => lineEnd(whole, Math.min(at + 1, whole.length)), count - 1, to);
      this.#register = `${text.slice(from, to)}\n`;
      // A deleted line takes one of its line breaks along.
      if (operator === 'd') [from, to] = to < text.length ? [from, to + 1] : [Math.max(0, from - 1), to];
    } else if (/^[ia]./.test(name)) {
      const object = objectAt(name, text, caret);
      if (!object) return;
      [from, to] = object;
      this.#register = text.slice(from, to);
    } else {
      // As in Vim, `cw` stops at the end of the word.
      const toEnd = operator === 'c' && /^w$/i.test(name);
      const motion = motionOf(toEnd ? (name === 'w' ? 'e' : 'E') : name);
      if (!motion) return;
      const target = this.#moved(motion, count, toEnd ? caret - 1 : caret);
      const inclusive = toEnd || (/^[eEft]/.test(name) && target > caret);
      [from, to] = [Math.min(caret, target), Math.max(caret, inclusive ? right(text, target) : target)];
      this.#register = text.slice(from, to);
    }
    if (operator !== 'y') draft.replace(from, to, '');
    if (operator === 'c') this.normal = false;
  }
}
