import { fold } from '../../core/ranking.ts';

const FILLER = /^(?:the user|user|i|we|eu|an?|o) |(?<= |^)(?:the|please|por favor) |^(?:请|我|用户)/g;

/** The same for texts that differ only in case, sentence marks or filler. Order, negation and symbols all count. */
export function essence(text: string): string {
  const words = fold(text)
    .replace(/[,.;:!?]+(?=\s|$)|["`“”「」、。]/g, ' ')
    .replace(/\b(prefer|like|want|use)s\b/g, '$1')
    .replace(FILLER, '');
  return (
    words
      .replace(/\s+/g, ' ')
      .replace(/ (?![!-~])|(?<![!-~]) /g, '')
      .trim() || text
  );
}
