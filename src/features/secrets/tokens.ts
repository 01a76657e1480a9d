/** Finds the tokens that services mark with a prefix. */
import { isStandIn, mayBeRandom } from './judge.ts';
import type { Span } from './shapes.ts';

/** Identifiers have these prefixes too, so what follows must look random. */
const VAGUE = `sk- xai- pplx- tvly- nvapi- csk- hf_ gsk_ r8_ pcsk_ lsv2_ ntn_ glsa_ glc_ sntrys_ sntryu_ sb_secret_ hvs. hvb.
  ATATT sq0atp- sq0csp- pul- dp.pt. dp.st. tskey- fo1_ pscale_ figd_ PMAK- rubygems_ nfp_ xkeysib- pat-na1- pat-eu1-`;
/** What follows each of the prefixes. */
const FORMS: Record<string, RegExp> = {
  'ghp_ gho_ ghu_ ghs_ ghr_ npm_ lin_api_ AGE-SECRET-KEY-1': /[A-Za-z\d]{30,255}/y,
  'github_pat_ pypi-AgE AIza ya29.': /[\w-][\w.-]{28,2000}[\w-]/y,
  'glpat- gldt- glrt- glft- glcbt- glptt- GOCSPX- dckr_pat_': /[\w-]{20,255}(?:\.[\w.]{9,16})?/y,
  'xoxa- xoxb- xoxc- xoxe- xoxp- xoxr- xoxs- xapp-': /\d[\w-]{20,255}/y,
  'AKIA ASIA': /[A-Z\d]{16}\b/y,
  'sk_live_ sk_test_ rk_live_ rk_test_ whsec_': /[A-Za-z\d][A-Za-z\d+/]{15,255}=*/y,
  'shpat_ shpca_ shppa_ shpss_ dop_v1_ doo_v1_ dor_v1_ sbp_ dapi': /[\da-fA-F]{32,64}\b/y,
  'sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or-': /[\w-]{24,400}/y,
  'SG.': /[\w-]{16,32}\.[\w-]{30,64}/y,
  eyJ: /[\w-]{10,500}\.eyJ[\w-]{8,8000}\.[\w-]{16,2000}/y,
  [VAGUE]: /[\w-]{28,400}/y,
};
/** The start of a token, at the end of a line that was cut or is still being printed. */
const CUT = /[\w-]{10,80}(?=\u2026|[\r\n]|$)/y;

const FORM_OF = new Map(
  Object.entries(FORMS).flatMap(([prefixes, form]) => prefixes.split(/\s+/).map((prefix) => [prefix, form] as const)),
);
/** Only the prefixes are searched for, because one pattern for whole tokens takes a millisecond to compile at each start. */
const PREFIX = new RegExp([...FORM_OF.keys()].join('|').replaceAll('.', '\\.'), 'g');

export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

export function findTokens(text: string, spans: Span[]): void {
  for (let found = matchAt(PREFIX, text, 0); found; found = PREFIX.exec(text)) {
    const { 0: prefix, index: start } = found;
    // A token starts a word, or follows an escaped line break or an encoded `=`.
    if (!/(?:^|[^A-Za-z\d]|\\[nt]|%3D)$/.test(text.slice(Math.max(0, start - 3), start))) continue;
    const form = FORM_OF.get(prefix) as RegExp;
    const whole = matchAt(form, text, start + prefix.length)?.[0];
    const rest = whole ?? (prefix === 'eyJ' ? undefined : matchAt(CUT, text, start + prefix.length)?.[0]);
    if (!rest) continue;
    PREFIX.lastIndex += rest.length;
    const isSure = whole && form !== FORMS[VAGUE];
    if (!isStandIn(rest) && (isSure || mayBeRandom(rest))) spans.push({ start, end: PREFIX.lastIndex, name: 'TOKEN' });
  }
}
