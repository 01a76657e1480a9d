/**
 * The grammars of C and C++ know nothing of the preprocessor, and one macro in an odd place can cost them a whole class.
 * This rewrites such places before parsing. Every character keeps its position, so the tree fits the original text.
 */

const COMMENT = String.raw`//.*|/\*[^]*?(?:\*/|$(?![^]))`;
const COMMENT_OR_STRING = new RegExp(
  String.raw`${COMMENT}|(?<!\w)(?:u8|[uUL])?R"([^\s()]{0,16})\([^]*?\)\1"|"(?:\\\r\n|\\[^]|[^"\\\n])*"|'(?:\\.|[^'\\\n])'`,
  'g',
);
const DIRECTIVE = /^[ \t]*#[ \t]*(\w*)((?:\\\r?\n|.)*)/gm;
const ARGUMENTS = String.raw`(?: ?\((?:[^();]|\((?:[^();]|\([^();]*\))*\))*\))?`;
/** At least four characters long, so that an empty comment fits in its place. */
const MACRO = String.raw`\b(?=\w{4})_*[A-Z][A-Z\d_]*\b${ARGUMENTS}`;
const SPECIFIER = '(?:static|extern|inline|const|constexpr|virtual|friend|typedef|struct|union|enum|new)';
/** The macros that stand for an attribute or for nothing. They are told from types and values by what is around them. */
const ATTRIBUTES = [
  String.raw`\b__(?:attribute__|declspec)${ARGUMENTS}`,
  // class EXPORT Name {
  String.raw`(?=[A-Z_])(?<=\b(?:class|struct|union)\s+)${MACRO}(?=\s+(?!final\b)\w+\s*(?:final\b|[:{]))`,
  // namespace name VISIBLE {
  String.raw`(?=[A-Z_])(?<=\bnamespace \w+ )${MACRO}`,
  // EXPORT int name
  String.raw`${MACRO}(?=\s+[A-Za-z_]\w*[\s*&<:]+[A-Za-z_~])`,
  // int WINAPI name(
  String.raw`(?=[A-Z_])(?<=\b(?!${SPECIFIER}\b)[a-z]\w*\s+|\*\s*)${MACRO}(?=\s+[A-Za-z_]\w*(?: [A-Z]+)? ?\()`,
  // name() const NOTHROW;
  String.raw`(?=[A-Z_])(?<=(?:\w|operator\S{1,3}) ?\([^()]{0,500}\)(?:\s+(?:const|noexcept|override))*\s+)(?:(?:${MACRO}|__\w{2,}\b${ARGUMENTS})\s*){1,6}(?=[;{=]|:\s)`,
].map((source) => new RegExp(source, 'g'));

type Stretch = [start: number, end: number];

function blank(text: string): string {
  return text.replace(/./g, ' ');
}

function replaced(text: string, stretches: Stretch[], replace: (part: string) => string): string {
  let [result, at] = ['', 0];
  for (const [start, end] of stretches.toSorted(([a], [b]) => a - b)) {
    if (start < at) continue;
    result += text.slice(at, start) + replace(text.slice(start, end));
    at = end;
  }
  return result + text.slice(at);
}

/** Whether the code is whole statements or declarations, so that more of them may follow it. */
function standsAlone(code: string): boolean {
  return code.split('{').length === code.split('}').length && /^$|[;}]$/.test(code.trimEnd());
}

/** The lines that make code conditional, and each branch that cannot simply follow the one before it. */
function conditionals(bare: string, code: string): Stretch[] {
  const stretches: Stretch[] = [];
  const open: { start: number; isDead: boolean; isSettled: boolean }[] = [];
  for (const { 0: line, 1: word = '', 2: condition = '', index } of bare.matchAll(DIRECTIVE)) {
    if (!/^(if|el|endif)/.test(word)) continue;
    const ended = word.startsWith('if') ? undefined : open.pop();
    if (ended?.isDead) stretches.push([ended.start, index]);
    const start = index + line.length;
    stretches.push([index, start]);
    if (word === 'endif') continue;
    const isSettled = !!ended && (ended.isSettled || (!ended.isDead && !standsAlone(code.slice(ended.start, index))));
    open.push({ start, isDead: isSettled || condition.trim() === '0', isSettled });
  }
  return stretches;
}

/** `code` is the text with its comments, strings, directives and the `dropped` branches made blank. */
export function preprocessed(text: string): { code: string; dropped: Stretch[] } {
  const bare = text.replace(COMMENT_OR_STRING, blank);
  const everyBranch = bare.replace(DIRECTIVE, blank);
  const dropped = conditionals(bare, everyBranch);
  return { code: replaced(everyBranch, dropped, blank), dropped };
}

export function withoutMacros(text: string): string {
  const { code, dropped } = preprocessed(text);
  const attributes = ATTRIBUTES.flatMap((pattern) =>
    [...code.matchAll(pattern)].map(({ 0: macro, index }): Stretch => [index, index + macro.trimEnd().length]),
  );
  // As a comment, a macro above a definition still counts as part of it.
  return replaced(replaced(text, dropped, blank), attributes, (macro) => `/**/${blank(macro.slice(4))}`);
}
