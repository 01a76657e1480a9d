/** Guesses which definitions a request is about: it finds the likeliest files by their words, and parses only those. */
import { join } from 'node:path';
import { attempt } from '../../core/errors.ts';
import { type Field, rank, spaced } from '../../core/ranking.ts';
import { readBytes } from '../../host/files.ts';
import { breather } from '../../host/pace.ts';
import { displayPath } from '../../host/paths.ts';
import { decodeText } from '../../host/text.ts';
import { walk } from '../../host/walk.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { languageOf } from '../../syntax/languages.ts';
import type { Definition } from '../../syntax/types.ts';
import { definitionsOf, span } from '../../tools/files/structure.ts';
import { findFiles } from '../../tools/search/files.ts';
import type { Topic } from './topic.ts';

interface Candidate extends Definition {
  file: string;
  /** Empty for one that has others inside it, so that a class does not take the credit for its methods. */
  body: string;
}

const WALK_MS = 150;
/** Counted from the start of the walk. */
const SCAN_MS = 400;
const MIN_SCANNED = 100;
/** More files than this cannot be read in that time. */
const MANY_FILES = 3000;
const MAX_FILE_BYTES = 500_000;
const PARSED_FILES = 6;
const MAX_LISTED = 10;
const MAX_NAME_CHARS = 50;
/** How many definitions one identifier may bring. */
const MAX_NAMESAKES = 3;
/** What scores less than this share of the best is a weak match. */
const WEAKEST_SHARE = 0.55;
const TEST_FILE = /(^|[/._-])(tests?|specs?|__tests__|examples?|bench\w*)[/._-]|Tests?\.\w+$/;
const GENERATED = /\.min\.|(^|\/)(dist|vendor|third_party)\//;
const DEFINING_WORD = '(?:def|class|function|fn|func(?: \\(.*?\\))?|struct|interface|type|enum|trait|const)';

function ownName(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1);
}

/** The name of a test holds the titles of all its groups. */
function shortName({ name }: Definition): string {
  return name.length > MAX_NAME_CHARS ? `…${name.slice(-MAX_NAME_CHARS).toWellFormed()}` : name;
}

function isOwnCode(path: string): boolean {
  return (languageOf(path) ?? 'markdown') !== 'markdown' && !GENERATED.test(path);
}

/** There may not be time for all, so those that hold an identifier, or whose path holds a term, come first. */
async function sourceFiles(context: FeatureContext, topic: Topic, signal: AbortSignal): Promise<string[]> {
  const { places, platform } = context;
  const [likely, others] = [[] as string[], [] as string[]];
  const words = topic.identifiers.flatMap((name) => name.split(/[.$]/).filter((part) => part.length > 2)).join('|');
  const asksRipgrep = words && platform.find('rg');
  const until = Date.now() + WALK_MS;
  let complete = true;
  await walk(places.cwd, { project: places.project, signal }, ({ path, dirent, ignored }) => {
    if (!ignored && dirent.isFile() && isOwnCode(path))
      (topic.terms.some((term) => path.toLowerCase().includes(term)) ? likely : others).push(path);
    complete = Date.now() < until && !(asksRipgrep && likely.length + others.length > MANY_FILES);
    return complete;
  });
  if (complete || !asksRipgrep) return [...likely, ...others];
  const content = { words, ignoreCase: false };
  const { files } = await findFiles(context, { folder: places.cwd, wanted: isOwnCode, content, signal });
  return [...new Set([...files, ...likely, ...others])];
}

/** Best first. A rare word counts for more, an identifier more than a word, and its definition most. */
async function likelyFiles(context: FeatureContext, topic: Topic, signal: AbortSignal): Promise<string[]> {
  const names = [...new Set(topic.identifiers.flatMap((name) => name.split('.')))].filter((name) => name.length > 2);
  const escaped = names.map((name) => name.replaceAll('$', '\\$'));
  const clues: { weight: number; isIn(text: string, lower: string, path: string): boolean }[] = [
    ...topic.terms.map((term) => ({ weight: 1, isIn: (_: string, lower: string) => lower.includes(term) })),
    ...topic.terms.map((term) => ({ weight: 1, isIn: (_: string, __: string, path: string) => path.includes(term) })),
    ...names.map((name) => ({ weight: 2, isIn: (text: string) => text.includes(name) })),
    ...escaped.map((name, index) => {
      const defines = new RegExp(`${DEFINING_WORD} ${name}\\b|^[\\w \\t<>*&:]*\\b${name}\\(.*\\{$`, 'm');
      return { weight: 4, isIn: (text: string) => text.includes(names[index] ?? '') && defines.test(text) };
    }),
  ];
  const until = Date.now() + SCAN_MS;
  const files = await sourceFiles(context, topic, signal);
  const scanned: { path: string; has: boolean[] }[] = [];
  const breathe = breather(signal);
  for (const path of files) {
    if (Date.now() > until && scanned.length >= MIN_SCANNED) break;
    await breathe();
    const text = attempt(() => readBytes(join(context.places.cwd, path), MAX_FILE_BYTES))?.toString('latin1') ?? '';
    const lower = text.toLowerCase();
    scanned.push({ path, has: clues.map(({ isIn }) => isIn(text, lower, path.toLowerCase())) });
  }
  const worth = clues.map(
    ({ weight }, index) =>
      weight * Math.log(1 + scanned.length / (scanned.filter(({ has }) => has[index]).length || 1)),
  );
  return scanned
    .map(({ path, has }) => ({
      path,
      score: worth.reduce((sum, one, index) => sum + (has[index] ? one : 0), 0) * (TEST_FILE.test(path) ? 0.5 : 1),
    }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ path }) => join(context.places.cwd, path));
}

async function candidatesIn(context: FeatureContext, path: string, signal: AbortSignal): Promise<Candidate[]> {
  const file = displayPath(context.places.cwd, path);
  const bytes = attempt(() => readBytes(path, MAX_FILE_BYTES));
  const text = bytes && (await decodeText(bytes));
  if (!text) return [];
  const lines = text.split('\n');
  const definitions = (await definitionsOf(context, { path, text }, signal)) ?? [];
  return definitions.map((one, index) => {
    const isContainer = /\b(class|impl|module|mod|namespace)\b|describe/.test(one.label);
    const hasInner = isContainer && (definitions[index + 1]?.depth ?? 0) > one.depth;
    return { ...one, file, body: hasInner ? '' : lines.slice(one.first - 1, one.last).join('\n') };
  });
}

function chosen(candidates: Candidate[], { identifiers, terms }: Topic): Candidate[] {
  const namedBy = (identifier: string): Candidate[] =>
    candidates.filter(({ name }) => `.${name}`.endsWith(`.${identifier}`));
  const named = identifiers.flatMap((identifier) => {
    const exact = namedBy(identifier);
    return (exact.length > 0 ? exact : namedBy(ownName(identifier))).slice(0, MAX_NAMESAKES);
  });
  const fields = ({ name, body, file }: Candidate): Field[] => {
    const share = TEST_FILE.test(file) ? 0.5 : 1;
    return [
      [spaced(name), 2 * share],
      [spaced(body), 1.5 * share],
    ];
  };
  // Words that are merely somewhere in a body are too weak a reason.
  const isPlausible = ({ name, body }: Candidate): boolean =>
    body !== '' &&
    (terms.some((term) => ownName(name).toLowerCase().includes(term)) || identifiers.some((one) => body.includes(one)));
  const ranked = rank(candidates, fields, terms.join(' '), WEAKEST_SHARE).filter(isPlausible);
  return [...new Set([...named, ...ranked])].slice(0, MAX_LISTED);
}

export async function likelyDefinitions(
  context: FeatureContext,
  topic: Topic,
  signal: AbortSignal,
): Promise<string | undefined> {
  const candidates: Candidate[] = [];
  let parsed = 0;
  for (const path of await likelyFiles(context, topic, signal)) {
    if (context.isHidden(path)) continue;
    candidates.push(...(await candidatesIn(context, path, signal)));
    if (++parsed === PARSED_FILES) break;
  }
  const byFile = new Map<string, string[]>();
  for (const one of chosen(candidates, topic))
    byFile.set(one.file, [...(byFile.get(one.file) ?? []), `${shortName(one)} ${span(one)}`]);
  const rows = [...byFile].map(([file, names]) => `${file}: ${names.join(', ')}`);
  return rows.length > 0 ? `Definitions that may be relevant:\n${rows.join('\n')}` : undefined;
}
