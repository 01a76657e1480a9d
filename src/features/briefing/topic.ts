/** Picks from a request the words that may lead to code. */
import { termsOf } from '../../core/ranking.ts';

export interface Topic {
  /** Words that are written as code is, such as `parseArgs`, `max_size` or `Parser.parse`. */
  identifiers: string[];
  /** The stems of all its telling words. */
  terms: string[];
  /** Texts in quotation marks, such as an error message, which the code may hold word for word. */
  quotes?: string[];
}

/** A long request states its point at the start or at the end. */
const END_CHARS = 3000;
const MAX_IDENTIFIERS = 20;
const MAX_TERMS = 40;
const NAME = /[A-Za-z_$][\w$]*(?:(?:\.|::|#)[A-Za-z_$][\w$]*)*/g;
const MAX_QUOTES = 5;
/** An apostrophe within a word is no quotation mark. */
const QUOTE = /(?<!\w)(["'`])(.{2,200}?)\1(?!\w)|[“‘「『«](.{2,200}?)[”’」』»]/g;
/** A single English word is a term, and in too many places to be looked for as it stands. */
const PHRASE = /\S \S|[^\0-\u2e7f]{2}/;
/** Words that any request to a coding agent may hold, whatever it is about. */
const COMMONPLACE = new Set(
  `about add after all also and any are before bug but can change changelog check code come could currently does done each every existing
  explain file fix for from function get has have hello help here how implement instead into issue its just keep like look
  make method more must need new not now old one only other out pass please project repository run same say see set should show
  some src still such sure task test than that the then there these they this those update use want was were what when where
  which why will with without work would write you`.split(/\s+/),
);

function looksLikeCode(name: string, before: string, after: string): boolean {
  const isCapitalInSentence = /^[A-Z][a-z]/.test(name) && /[a-z,] $/.test(before);
  return /[a-z][A-Z]|[\w$](_|\.|::|#)\w|^_/.test(name) || before.endsWith('`') || after === '(' || isCapitalInSentence;
}

/** Nothing if the request gives too little to go on. */
export function topicOf(request: string): Topic | undefined {
  const text = request.length > 2 * END_CHARS ? `${request.slice(0, END_CHARS)} ${request.slice(-END_CHARS)}` : request;
  const names = [...text.matchAll(NAME)].flatMap(({ 0: name, index }) =>
    name.length > 2 && looksLikeCode(name, text.slice(Math.max(0, index - 2), index), text[index + name.length] ?? '')
      ? name.replace(/::|#/g, '.')
      : [],
  );
  const words = text
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/[a-z][a-z\d]{2,}/g);
  const telling = (words ?? []).filter((word) => !COMMONPLACE.has(word) && !COMMONPLACE.has(word.replace(/s$/, '')));
  const identifiers = [...new Set(names)].slice(0, MAX_IDENTIFIERS);
  const quoted = [...text.matchAll(QUOTE)].map((found) => (found[2] ?? found[3] ?? '').trim());
  const quotes = quoted.filter((quote) => PHRASE.test(quote)).slice(0, MAX_QUOTES);
  if (identifiers.length + quotes.length === 0 && telling.length < 2) return undefined;
  return { identifiers, terms: termsOf(telling.join(' ')).slice(0, MAX_TERMS), quotes };
}
