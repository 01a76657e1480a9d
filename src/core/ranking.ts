/** Ranked search over short texts in any of the four languages. One pass with no index, as each run searches once or twice. */

const IDEOGRAPHS = '\\u3040-\\u30ff\\u3400-\\u9fff';
const TERM = new RegExp(`[${IDEOGRAPHS}]+|[^\\s!-/:-@[-\`{-~\\u2000-\\u206f\\u3000-\\u303f${IDEOGRAPHS}]+`, 'g');
const IDEOGRAPHIC = new RegExp(`^[${IDEOGRAPHS}]`);
const MAX_TERMS = 48;
const LONG_PROSE_CHARS = 1000;
const LONG_CODE_CHARS = 3000;
const STOP_WORDS = new Set(
  'a an and are as at be by can do for from how i in is it me my of on or please that the this to we what with you o os um uma de da dos das e em no na para por com que se eu'.split(
    ' ',
  ),
);
/** Without case, width or accents. */
export function fold(text: string): string {
  const lower = text.toLowerCase();
  return /[^\0-\x7f]/.test(lower) ? lower.normalize('NFKD').replace(/[\u0300-\u036f]/g, '') : lower;
}

/** Chinese and Japanese have no spaces, so pairs of characters stand for words. Other words lose their endings. */
export function termsOf(text: string): string[] {
  const terms = (fold(text).match(TERM) ?? []).flatMap((word) => {
    if (IDEOGRAPHIC.test(word))
      return word.length === 1 ? word : Array.from({ length: word.length - 1 }, (_, at) => word.slice(at, at + 2));
    return STOP_WORDS.has(word)
      ? []
      : word.replace(/(?<=^[a-z]{3,})(?:coes|cao|ando|endo|ing|ed|es|ar|er|[aeo]s?|s)$/, '');
  });
  return [...new Set(terms)];
}

function wordsStartingWith(folded: string, term: string): number {
  let count = 0;
  for (let at = folded.indexOf(term); at >= 0; at = folded.indexOf(term, at + 1)) {
    if (!/[a-z\d]/.test(folded[at - 1] ?? '') || IDEOGRAPHIC.test(term)) count++;
  }
  return count;
}

/** A text of an item, and how much a term that is found in it counts. */
export type Field = [text: string, weight: number];

/** How strongly an item's folded fields speak of a term. */
type Strength = (fields: Field[], term: string) => number;

/** For prose, in which a short text that has a word is about it, and a long one repeats many words. The best field counts. */
const byPresence: Strength = (fields, term) =>
  Math.max(
    0,
    ...fields.map(([text, weight]) =>
      wordsStartingWith(text, term) ? weight / (1 + text.length / LONG_PROSE_CHARS) : 0,
    ),
  );

/** For code, which repeats what it works on. Each further mention adds less, and a long text needs more of them. */
export const byFrequency: Strength = (fields, term) =>
  fields.reduce((sum, [text, weight]) => {
    const count = wordsStartingWith(text, term);
    return sum + (weight * count) / (count + 1 + text.length / LONG_CODE_CHARS);
  }, 0);

/** A name with spaces between its words, so that `listOpenIssues` is found by `issues`. */
export function spaced(name: string): string {
  return name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2');
}

/**
 * The items that share a term with the query, best first. Rare terms and short texts count for more. Items that score
 * no more than `weakestShare` of the best one are left out.
 */
export function rank<T>(
  items: readonly T[],
  fieldsOf: (item: T) => Field[],
  query: string,
  weakestShare = 0,
  strength = byPresence,
): T[] {
  const entries = items.map((item) => ({
    item,
    fields: fieldsOf(item).map(([text, weight]): Field => [fold(text), weight]),
    score: 0,
  }));
  const terms = termsOf(query);
  // A long request states its point at the start or at the end.
  if (terms.length > MAX_TERMS) terms.splice(MAX_TERMS / 2, terms.length - MAX_TERMS);
  for (const term of terms) {
    const strengths = entries.map(({ fields }) => strength(fields, term));
    const rarity = Math.log(1 + entries.length / (strengths.filter(Boolean).length || 1));
    for (const [index, entry] of entries.entries()) entry.score += rarity * (strengths[index] ?? 0);
  }
  const ranked = entries.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  const floor = (ranked[0]?.score ?? 0) * weakestShare;
  return ranked.filter(({ score }) => score > floor).map(({ item }) => item);
}
