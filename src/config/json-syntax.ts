/** Parses JSON with comments, and says in plain words what is wrong with it. No error quotes a value. */
import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { countLines } from '../core/diff.ts';
import { WeftError } from '../core/errors.ts';
import type { Phrase } from '../i18n/index.ts';
import { phrase } from './phrases.ts';

const EXPECTED_TOKENS: Record<string, string> = {
  CommaExpected: ',',
  ColonExpected: ':',
  CloseBraceExpected: '}',
  CloseBracketExpected: ']',
  UnexpectedEndOfString: '"',
  UnexpectedEndOfComment: '*/',
};

export function invalid(text: string, file: string, offset: number, detail: Phrase): WeftError {
  return new WeftError(phrase('settings.invalid', { file, line: countLines(text, offset) + 1, detail }), 'usage');
}

function syntaxProblem({ error }: ParseError): Phrase {
  const name = printParseErrorCode(error);
  const token = EXPECTED_TOKENS[name];
  if (token) return phrase('settings.missingToken', { token });
  return phrase(
    name === 'InvalidEscapeCharacter' || name === 'InvalidUnicode' ? 'settings.badEscape' : 'settings.notJson',
  );
}

/** JSON lets the later of two equal keys win, which would drop the earlier one's rules in silence. */
function repeatedKey({ type, children = [] }: Node): Node | undefined {
  const seen = new Set<unknown>();
  for (const child of children) {
    const key = type === 'object' ? child.children?.[0] : undefined;
    const repeated = key && seen.has(key.value) ? key : repeatedKey(child);
    if (repeated) return repeated;
    seen.add(key?.value);
  }
  return undefined;
}

/** Nothing for a file without a value. */
export function parseSyntax(text: string, file: string): Node | undefined {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) throw invalid(text, file, errors[0].offset, syntaxProblem(errors[0]));
  return tree;
}

/** Also refuses a repeated key. */
export function parseDocument(text: string, file: string): Node | undefined {
  const tree = parseSyntax(text, file);
  const repeated = tree && repeatedKey(tree);
  if (repeated) throw invalid(text, file, repeated.offset, phrase('settings.repeatedKey', { key: repeated.value }));
  return tree;
}
