/** Some servers leave a model's reasoning in the text, as a `<think>` block at its start. */
import type { Draft } from './draft.ts';

const [OPEN, CLOSE] = ['<think>', '</think>'];

/** Returns the function that takes the text's pieces. With `last` it holds nothing back for a tag that may follow. */
export function textWriter(draft: Draft): (piece: string, last?: boolean) => void {
  let place: 'start' | 'inside' | 'after' | 'text' = 'start';
  let held = '';
  const flush = (type: 'text' | 'reasoning', length = held.length): void => {
    if (length > 0) draft.write(draft.current(type), held.slice(0, length));
    held = held.slice(length);
  };

  return (piece, last = false) => {
    held += piece;
    if (place === 'start') {
      const opening = held.trimStart();
      if (opening.startsWith(OPEN)) [place, held] = ['inside', opening.slice(OPEN.length)];
      else if (last || !OPEN.startsWith(opening)) place = 'text';
    }
    if (place === 'inside') {
      const end = held.indexOf(CLOSE);
      const tag = held.lastIndexOf('<');
      const mayClose = !last && tag >= 0 && CLOSE.startsWith(held.slice(tag));
      flush('reasoning', end >= 0 ? end : mayClose ? tag : held.length);
      if (end >= 0) [place, held] = ['after', held.slice(CLOSE.length)];
    }
    if (place === 'after') {
      held = held.trimStart();
      if (held) place = 'text';
    }
    if (place === 'text') flush('text');
  };
}
