/** Picks from a request the words that may lead to code. */
import { termsOf } from '../../core/ranking.ts';

export interface Topic {
  /** Words that are written as code is, such as `parseArgs`, `max_size` or `Parser.parse`. */
  identifiers: string[];
  /** The stems of all its telling words. */
  terms: string[];
}

/** A long request states its point at the start or at the end. */
const END_CHARS = 3000;
const MAX_IDENTIFIERS = 20;
const MAX_TERMS = 40;
const NAME = /[A-Za-z_$][\w$]*(?:(?:\.|::|#)[A-Za-z_$][\w$]*)*/g;
/** Words that any request to a coding agent may hold, whatever it is about. */
const COMMONPLACE = `about add after all also any before bug but change check code could currently does done each every
existing explain file fix function get has have hello help here implement instead into issue its just keep like look make
method more must need new not now old one only other pass project repository run same say see set should show some src
still such sure task test than then there these they those update use want was were when where which why will without
work would write`;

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
  const commonplace = new Set(termsOf(COMMONPLACE));
  const words = termsOf(text.replace(/([a-z])([A-Z])/g, '$1 $2'));
  const terms = words.filter((term) => /^[a-z][a-z\d]{2,}$/.test(term) && !commonplace.has(term)).slice(0, MAX_TERMS);
  const identifiers = [...new Set(names)].slice(0, MAX_IDENTIFIERS);
  return identifiers.length > 0 || terms.length > 1 ? { identifiers, terms } : undefined;
}
