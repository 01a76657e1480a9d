import { fold } from '../../core/ranking.ts';

const FILLER = /^(?:the user|user|i|we|eu|an?|o) |(?<= |^)(?:the|please|por favor) |^(?:请|我|用户)/g;

/**
 * A key for finding duplicates. It is the same for texts that differ only in case, punctuation or filler words, but not
 * for those that differ in word order, negation or symbols.
 */
export function essence(text: string): string {
  const words = fold(text)
    .replace(/[,.;:!?]+(?=\s|$)|["`“”「」、。]/g, ' ')
    .replace(/\b(prefer|like|want|use)s\b/g, '$1')
    .replace(FILLER, '');
  // The last replacement drops the spaces beside characters that are not ASCII, since Chinese and Japanese need none.
  return (
    words
      .replace(/\s+/g, ' ')
      .replace(/ (?![!-~])|(?<![!-~]) /g, '')
      .trim() || text
  );
}
