import { type ParserPlugin, parse } from '@babel/parser';
import type { Problem } from './problems.ts';

function problemOf({ loc, message }: { loc?: { line: number }; message: string }): Problem[] {
  // An error without a place, such as nesting deeper than the stack, is the parser's own.
  return loc ? [{ line: loc.line, message: message.replace(/ \(\d+:\d+\)$/, '') }] : [];
}

function errorsWith(text: string, plugins: ParserPlugin[]): Problem[] {
  try {
    const { errors } = parse(text, {
      sourceType: 'unambiguous',
      errorRecovery: true,
      attachComment: false,
      allowReturnOutsideFunction: true,
      allowAwaitOutsideFunction: true,
      allowUndeclaredExports: true,
      plugins: [
        'decoratorAutoAccessors',
        'deferredImportEvaluation',
        'sourcePhaseImports',
        'deprecatedImportAssert',
        ...plugins,
      ],
    });
    return (errors ?? []).flatMap(problemOf);
  } catch (error) {
    return problemOf(error as Error);
  }
}

/** The syntax errors of JavaScript or TypeScript. A file's name does not tell which dialect it has, so each is tried. */
export function scriptErrors(path: string, text: string): Problem[] {
  const typed: ParserPlugin[] = [['typescript', { dts: /\.d\.[cm]?ts$/i.test(path) }]];
  const base: ParserPlugin[] = /\.tsx$/i.test(path) ? [...typed, 'jsx'] : /\.[cm]?ts$/i.test(path) ? typed : ['jsx'];
  const flow: ParserPlugin[] = base[0] === 'jsx' && text.includes('@flow') ? ['flow'] : [];
  const errors = errorsWith(text, [...base, ...flow, 'decorators-legacy']);
  return errors.length > 0 && errorsWith(text, [...base, ...flow, 'decorators']).length === 0 ? [] : errors;
}
