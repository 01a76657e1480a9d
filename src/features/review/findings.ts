/** Reads a reviewer's answer. Models keep to the asked form only roughly, so what cannot be read is kept as it is. */

import { isJsonObject, parseJson } from '../../core/messages.ts';

export const SEVERITIES = ['high', 'medium', 'low'] as const;

export interface Finding {
  severity: (typeof SEVERITIES)[number];
  file: string;
  line: number | null;
  message: string;
}

export const ANSWER_FORM = `Answer with one line for each finding, and nothing else:
SEVERITY FILE:LINE what is wrong, and when it shows
SEVERITY is high (wrong results, lost data, a security hole), medium or low. LINE is the number in the new file. If you find nothing, answer NO FINDINGS.`;

/** The words that models use for each severity. */
const WORDS = {
  high: 'high|critical|blocker|major|error|p0|p1|高|严重|重大|alta|crítica',
  medium: 'medium|moderate|warning|p2|中|média',
  low: 'low|minor|nit|info|p3|低|baixa',
};
/** The marks of a list or a table before a finding, and those that may stand between its parts. */
const LEAD = String.raw`^(?:[\s>#*\x60[(【|•-]|\d+[.)] ){0,12}`;
const GAP = String.raw`[\s*\x60\])】:：,，|—–-]{1,8}(?:[[(](?![^\s:]{0,300}[\])]))?`;
const SEVERITY = String.raw`(?:severity\W{1,4})?(?<word>${Object.values(WORDS).join('|')})`;
const LINE = String.raw`(?:[:：]L?|#L|\x60?,? \(?lines? )(?<line>\d+)(?:[-–:]L?\d+)?`;
const FILE = String.raw`(?<file>[^\s*\x60(]{1,300}?)`;
const MESSAGE = String.raw`(?:[\s*\x60\])]*[\s:：,，|—–-]+(?<message>.*?)[ |]{0,3}|[*\x60\])]*)$`;
/**
 * The orders in which models put the parts, tried in turn: "high a.ts:3 message", "high message (a.ts:3)", a file name
 * with spaces, a file without a line, "a.ts:3 [high] message", and "a.ts:3 message". The last takes its severity from
 * the heading above it.
 */
const FORMS = [
  `${SEVERITY}${GAP}${FILE}${LINE}${MESSAGE}`,
  String.raw`${SEVERITY}[\s*\]):|—–-]{1,8}(?<message>(?:(?!:\d).){1,300}?)\** (?:\(|(?:[—–-]|in|at) )\x60?${FILE}${LINE}\x60?\)?\W?$`,
  String.raw`${SEVERITY}${GAP}(?<file>\S.{0,300}?)${LINE}${MESSAGE}`,
  String.raw`${SEVERITY}${GAP}(?<file>[\w./-]{1,300}\.[a-z]\w{0,9})${MESSAGE}`,
  `${FILE}${LINE}[\\s\\x60]*[:|[(*—–-][\\s[(*]*${SEVERITY}(?=[:：|\\])*]| [|—–-])${MESSAGE}`,
  `${FILE}${LINE}${MESSAGE}`,
].map((form) => new RegExp(LEAD + form, 'i'));
const HEADING = new RegExp(String.raw`${LEAD}${SEVERITY}(?: severity| priority)?[\s*\d():：\]]*$`, 'i');
const FENCED = /```\w*\n([\s\S]*?)```/;

function severityOf(word: unknown): Finding['severity'] {
  return SEVERITIES.find((severity) => WORDS[severity].split('|').includes(String(word).toLowerCase())) ?? 'medium';
}

function fromJson(text: string): Finding[] | undefined {
  const value = parseJson(text);
  const list = isJsonObject(value) ? value.findings : value;
  if (!Array.isArray(list) || !list.every(isJsonObject)) return undefined;
  return list.map(({ severity, file, path, line, ...rest }) => ({
    severity: severityOf(severity),
    file: String(file ?? path ?? ''),
    line: Number(line) || null,
    message: Object.values(rest)
      .filter((text) => typeof text === 'string')
      .join(' '),
  }));
}

export function readAnswer(answer: string): { findings: Finding[]; remarks: string } {
  const [block = answer, json = answer] = FENCED.exec(answer) ?? [];
  const listed = fromJson(json);
  const findings = listed ?? [];
  const remarks: string[] = [];
  let heading: string | undefined;
  let open: Finding | undefined;
  for (const text of (listed ? answer.replace(block, '') : answer).split(/\r?\n/)) {
    const {
      word = heading,
      file,
      line,
      message = '',
    } = FORMS.find((form) => form.test(text))?.exec(text)?.groups ?? {};
    if (word && file) {
      open = { severity: severityOf(word), file, line: Number(line) || null, message: message.trim() };
      findings.push(open);
    } else if (open && (open.message ? /^\s+\S/ : /\S/).test(text))
      open.message = `${open.message} ${text.trim()}`.trim();
    else {
      open = undefined;
      const named = HEADING.exec(text)?.groups?.word;
      if (named || text.startsWith('#')) heading = named;
      if (!named && !/^(\W*no findings\W*|```\w*)$/i.test(text)) remarks.push(text);
    }
  }
  return { findings, remarks: remarks.join('\n').trim() };
}

/** Worst first, then by place, and each once. */
export function inOrder(findings: Finding[]): Finding[] {
  const rank = ({ severity }: Finding): number => SEVERITIES.indexOf(severity);
  return [...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values()].sort(
    (a, b) => rank(a) - rank(b) || Number(a.file > b.file) - Number(a.file < b.file) || (a.line ?? 0) - (b.line ?? 0),
  );
}
