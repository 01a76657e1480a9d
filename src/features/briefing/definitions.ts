/** Guesses which definitions a request is about, and which tests go with them. Only the likeliest files are parsed. */
import { parse } from 'node:path';
import { attempt } from '../../core/errors.ts';
import { byFrequency, type Field, rank, spaced, termsOf } from '../../core/ranking.ts';
import { readBytes } from '../../host/files.ts';
import { displayPath } from '../../host/paths.ts';
import { decodeText } from '../../host/text.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Definition } from '../../syntax/types.ts';
import { definitionsOf, span } from '../../tools/files/structure.ts';
import { likelyFiles, MAX_FILE_BYTES, sourceFiles } from './likely-files.ts';
import type { Topic } from './topic.ts';

interface Candidate extends Definition {
  file: string;
  /** Empty for one that has others inside it, so that a class does not take the credit for its methods. */
  body: string;
}

/** How many files are parsed, and how many of their definitions are listed. */
const LIMITS = { code: { files: 4, listed: 8 }, tests: { files: 2, listed: 3 }, samples: { files: 1, listed: 2 } };
/** The tests are looked for by the names of this many of the best definitions. */
const TESTED_DEFINITIONS = 3;
const MAX_NAME_CHARS = 50;
/** How many definitions one identifier may bring. */
const MAX_NAMESAKES = 3;
/** What scores less than this share of the best is a weak match. */
const WEAKEST_SHARE = 0.55;
const CONTAINER = /\b(class|impl|module|mod|namespace|trait|interface|enum|struct)\b|describe|context/;
/** A method that every class may have. Its tests are named after the class. */
const SPECIAL_METHOD = /\.(constructor|initialize|new|__\w+__)$/;
const SAMPLE_FILE = /^(examples?|bench\w*|docs?)\/|\.test-d\./;
const TEST_FILE = /(^|[/._-])(tests?|specs?|__tests__)[/._-]|Tests?\.\w+$/;

function kindOf(path: string): keyof typeof LIMITS {
  if (SAMPLE_FILE.test(path)) return 'samples';
  return TEST_FILE.test(path) ? 'tests' : 'code';
}

function ownName(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1);
}

/** The name of a test holds the titles of all its groups. */
function shortName({ name }: Definition): string {
  return name.length > MAX_NAME_CHARS ? `…${name.slice(-MAX_NAME_CHARS).toWellFormed()}` : name;
}

async function candidatesIn(context: FeatureContext, path: string, signal: AbortSignal): Promise<Candidate[]> {
  const file = displayPath(context.places.cwd, path);
  const bytes = attempt(() => readBytes(path, MAX_FILE_BYTES));
  const text = bytes && (await decodeText(bytes));
  if (!text) return [];
  const lines = text.split('\n');
  const all = (await definitionsOf(context, { path, text }, signal)) ?? [];
  const definitions = all.filter(({ isMinor }) => !isMinor);
  const candidates: Candidate[] = [];
  let functionEnd = 0;
  for (const [index, one] of definitions.entries()) {
    // What is defined inside a function is read with that function.
    if (one.last <= functionEnd) continue;
    const hasInner = CONTAINER.test(one.label) && (definitions[index + 1]?.depth ?? 0) > one.depth;
    if (!hasInner) functionEnd = one.last;
    candidates.push({ ...one, file, body: hasInner ? '' : lines.slice(one.first - 1, one.last).join('\n') });
  }
  return candidates;
}

/**
 * Best first: what an identifier names, what holds a quote, what has an identifier in a longer name, as `get_size` has
 * `size`, and then what the words match.
 */
function bestOf(candidates: Candidate[], { identifiers, terms, quotes = [] }: Topic): Candidate[] {
  const namedBy = (identifier: string): Candidate[] =>
    candidates.filter(({ name }) => `.${name}`.endsWith(`.${identifier}`));
  const named = identifiers.flatMap((identifier) => {
    const exact = namedBy(identifier);
    return (exact.length > 0 ? exact : namedBy(ownName(identifier))).slice(0, MAX_NAMESAKES);
  });
  const quoting = quotes.flatMap((quote) =>
    candidates.filter(({ body }) => body.includes(quote)).slice(0, MAX_NAMESAKES),
  );
  const wordsOf = (name: string): string => ` ${spaced(ownName(name)).replaceAll('_', ' ').toLowerCase().trim()} `;
  const compounds = identifiers.map(wordsOf).filter((words) => words.trim().includes(' '));
  const akin = compounds.flatMap((words) =>
    candidates.filter(({ name }) => wordsOf(name).includes(words)).slice(0, MAX_NAMESAKES),
  );
  const fields = ({ name, body }: Candidate): Field[] => [
    [spaced(name), 1],
    [spaced(body), 1],
  ];
  const ranked = rank(candidates, fields, [...terms, ...identifiers].join(' '), WEAKEST_SHARE, byFrequency).filter(
    ({ body }) => body,
  );
  // A class is too large to be a good hint, unless the request has its name as a word.
  const mentioned = candidates.filter(({ name, body }) => !body && terms.includes(termsOf(ownName(name)).join(' ')));
  return [...new Set([...named, ...quoting, ...akin, ...ranked.slice(0, 1), ...mentioned.slice(0, 1), ...ranked])];
}

/** Tests are named after the code that they test, or after its file. */
function testTopic({ identifiers, terms }: Topic, code: Candidate[]): Topic {
  const best = code.slice(0, TESTED_DEFINITIONS);
  const names = best.map(({ name }) => ownName(name.replace(SPECIAL_METHOD, '')));
  const fileWords = termsOf(best.map(({ file }) => spaced(parse(file).name)).join(' '));
  return { identifiers: [...new Set([...identifiers, ...names])], terms: [...new Set([...terms, ...fileWords])] };
}

export async function likelyDefinitions(
  context: FeatureContext,
  topic: Topic,
  signal: AbortSignal,
): Promise<string | undefined> {
  const files = await sourceFiles(context, topic, signal);
  async function among(kind: keyof typeof LIMITS, about: Topic): Promise<Candidate[]> {
    const ofKind = files.filter((path) => kindOf(path) === kind);
    const candidates: Candidate[] = [];
    let parsed = 0;
    for (const path of await likelyFiles(context, ofKind, about, signal)) {
      if (context.isHidden(path)) continue;
      candidates.push(...(await candidatesIn(context, path, signal)));
      if (++parsed === LIMITS[kind].files) break;
    }
    return bestOf(candidates, about).slice(0, LIMITS[kind].listed);
  }
  const code = await among('code', topic);
  // An example or a benchmark counts only for a name that the request gives and the code lacks.
  const missing = topic.identifiers.filter((identifier) => !code.some(({ name }) => ownName(name) === identifier));
  const samples = missing.length > 0 ? await among('samples', { identifiers: missing, terms: [] }) : [];
  code.unshift(...samples.filter(({ name }) => missing.includes(ownName(name))));
  const byFile = new Map<string, string[]>();
  for (const one of [...code, ...(await among('tests', testTopic(topic, code)))])
    byFile.set(one.file, [...(byFile.get(one.file) ?? []), `${shortName(one)} ${span(one)}`]);
  const rows = [...byFile].map(([file, names]) => `${file}: ${names.join(', ')}`);
  return rows.length > 0 ? `Definitions that may be relevant:\n${rows.join('\n')}` : undefined;
}
