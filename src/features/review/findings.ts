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

const WORDS = {
  high: 'high|critical|blocker|major|error|p0|p1',
  medium: 'medium|moderate|warning|p2',
  low: 'low|minor|nit|info|p3',
};
const FINDING = new RegExp(
  String.raw`^[\s\d.)>#*[(-]{0,12}(${Object.values(WORDS).join('|')})\b[\s*\]):|—–-]{1,8}\x60?(\S.{0,300}?):L?(\d+)(?:[-:]L?\d+)?[\s\x60*:|—–-]+(\S.*)$`,
  'i',
);

function severityOf(word: unknown): Finding['severity'] {
  return SEVERITIES.find((severity) => WORDS[severity].split('|').includes(String(word).toLowerCase())) ?? 'medium';
}

function fromJson(answer: string): Finding[] | undefined {
  const value = parseJson(answer.trim().replace(/^```\w*|```$/g, ''));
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
  const listed = fromJson(answer);
  if (listed) return { findings: listed, remarks: '' };
  const findings: Finding[] = [];
  const remarks: string[] = [];
  let open: Finding | undefined;
  for (const text of answer.split(/\r?\n/)) {
    const [, word, file = '', line, message = ''] = FINDING.exec(text) ?? [];
    if (word) {
      open = { severity: severityOf(word), file, line: Number(line), message: message.trim() };
      findings.push(open);
    } else if (open && /^\s+\S/.test(text)) open.message += ` ${text.trim()}`;
    else {
      open = undefined;
      if (!/^(\W*no findings\W*|```\w*)$/i.test(text)) remarks.push(text);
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
