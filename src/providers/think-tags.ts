/** Some servers leave a model's reasoning in the text, in blocks such as `<think>` at its start. */

const OPENING_TAGS = ['<think>', '<thinking>', '<thought>'];

export interface Split {
  reasoning: string;
  text: string;
}

/**
 * Returns a function that splits each piece of a streamed text. It holds back what may be the start of a tag until the
 * next piece, unless `last` is set.
 */
export function thinkSplitter(): (piece: string, last?: boolean) => Split {
  let place: 'outside' | 'inside' | 'text' = 'outside';
  /** Empty until a block has begun. */
  let closingTag = '';
  let held = '';
  const take = (length: number): string => {
    const taken = held.slice(0, length);
    held = held.slice(length);
    return taken;
  };

  return (piece, last = false) => {
    let reasoning = '';
    held += piece;
    while (place !== 'text') {
      if (place === 'outside') {
        const next = held.trimStart();
        if (closingTag) held = next;
        const tag = OPENING_TAGS.find((opening) => next.startsWith(opening));
        if (tag) [place, held, closingTag] = ['inside', next.slice(tag.length), tag.replace('<', '</')];
        else if (last || !OPENING_TAGS.some((opening) => opening.startsWith(next))) place = 'text';
        else break;
      } else {
        const end = held.indexOf(closingTag);
        const tag = held.lastIndexOf('<');
        const mayClose = !last && tag >= 0 && closingTag.startsWith(held.slice(tag));
        reasoning += take(end >= 0 ? end : mayClose ? tag : held.length);
        if (end < 0) break;
        [place, held] = ['outside', held.slice(closingTag.length)];
      }
    }
    return { reasoning, text: place === 'text' ? take(held.length) : '' };
  };
}
