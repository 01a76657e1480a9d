/** Some servers leave a model's reasoning in the text, as a `<think>` block at its start. */

const [OPEN, CLOSE] = ['<think>', '</think>'];

export interface Split {
  reasoning: string;
  text: string;
}

/** Returns the function that takes the text's pieces. With `last` it holds nothing back for a tag that may follow. */
export function thinkSplitter(): (piece: string, last?: boolean) => Split {
  let place: 'start' | 'inside' | 'after' | 'text' = 'start';
  let held = '';
  const take = (length: number): string => {
    const taken = held.slice(0, length);
    held = held.slice(length);
    return taken;
  };

  return (piece, last = false) => {
    let reasoning = '';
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
      reasoning = take(end >= 0 ? end : mayClose ? tag : held.length);
      if (end >= 0) [place, held] = ['after', held.slice(CLOSE.length)];
    }
    if (place === 'after') {
      held = held.trimStart();
      if (held) place = 'text';
    }
    return { reasoning, text: place === 'text' ? take(held.length) : '' };
  };
}
