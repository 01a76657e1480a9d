/** An error in a text. */
export interface Problem {
  /** From 1. */
  line: number;
  message: string;
}

/** An error that the model is told of. */
export interface Finding extends Problem {
  path: string;
  /** The line that it is in. */
  source: string;
}

/** A file as it was before the edits and as it is now. A file that was not edited is the same in both. */
export interface Revision {
  path: string;
  /** Absent for a new file. */
  before: string | undefined;
  after: string;
}

const MAX_SHOWN = 10;
const MAX_MESSAGE_CHARS = 400;
const MAX_SOURCE_CHARS = 160;

function findingsIn(path: string, text: string, problems: Problem[]): Finding[] {
  const lines = problems.length > 0 ? text.split('\n') : [];
  return problems.map((problem) => ({ ...problem, path, source: lines[problem.line - 1]?.trim() ?? '' }));
}

/** Pairs off the findings of both lists that have the same key, and returns what is left of each. */
function withoutPairs(
  earlier: Finding[],
  later: Finding[],
  keyOf: (finding: Finding) => string,
): [Finding[], Finding[]] {
  const unpaired = new Map<string, Finding[]>();
  for (const finding of earlier) unpaired.get(keyOf(finding))?.push(finding) ?? unpaired.set(keyOf(finding), [finding]);
  const fresh = later.filter((finding) => !unpaired.get(keyOf(finding))?.pop());
  return [[...unpaired.values()].flat(), fresh];
}

/** The errors that the edits have added. An old error is known by its message, since an edit may move or change its line. */
export function introduced({ path, before = '', after }: Revision, earlier: Problem[], later: Problem[]): Finding[] {
  const [old, fresh] = withoutPairs(
    findingsIn(path, before, earlier),
    findingsIn(path, after, later),
    ({ message, source }) => `${message}\n${source}`,
  );
  return withoutPairs(old, fresh, ({ message }) => message)[1];
}

/** For the model. Secrets are masked before a line is cut, or a part of one would pass. */
export function describeFindings(
  findings: Finding[],
  shownPath: (path: string) => string,
  mask: (text: string) => string,
): string {
  const rows = findings.slice(0, MAX_SHOWN).map(({ path, line, message, source }) => {
    const said = mask(message).replace(/\s+/g, ' ').slice(0, MAX_MESSAGE_CHARS);
    return `${shownPath(path)}:${line}: ${said}${source && `\n  ${mask(source).slice(0, MAX_SOURCE_CHARS)}`}`;
  });
  const more = findings.length > MAX_SHOWN ? [`And ${findings.length - MAX_SHOWN} more.`] : [];
  return ['Your edits introduced these errors:', ...rows, ...more].join('\n').toWellFormed();
}
