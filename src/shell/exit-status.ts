import type { SyntaxNode } from 'unbash';
import type { Shell } from '../host/shell.ts';
import { expandLine } from './expansion.ts';
import { carriedBy } from './programs.ts';

/** Whether the statement is a `set` or an `export`, whose own exit status does not matter. */
function onlySetsUp(node: SyntaxNode): boolean {
  return (
    node.type === 'Statement' &&
    node.command.type === 'Command' &&
    /^(set|export)$/.test(node.command.name?.value ?? '')
  );
}

/**
 * Whether the line exits with 0 only if every command in it succeeds, as `a && b` does and `a; b` does not. A pipe
 * hides a failure too, unless the line starts by setting `pipefail`. The same goes for a line within it, as in `sh -c`.
 */
export async function failsWithAnyPart(line: string, syntax: Shell['syntax']): Promise<boolean> {
  const pieces = syntax === 'posix' ? [line] : line.split('&&');
  for (const piece of pieces) {
    const { parsed, all } = await expandLine(piece, syntax);
    if (!parsed || all.some(({ opaque }) => opaque)) return false;
    for (const inner of all.flatMap(({ words }) => carriedBy(words)))
      if (typeof inner === 'string' && !(await failsWithAnyPart(inner, syntax))) return false;
  }
  if (syntax !== 'posix') return true;
  const script = (await import('./unbash.bundle.ts')).parse(line);
  const pipefail = /^\s*set -\w*o pipefail\b/.test(line) && !line.includes('+o');

  function passesOn(node: SyntaxNode): boolean {
    switch (node.type) {
      case 'Command':
      case 'TestCommand':
        return true;
      case 'Script':
      case 'CompoundList':
        return node.commands.slice(0, -1).every(onlySetsUp) && node.commands.every(passesOn);
      case 'Statement':
        return !node.background && passesOn(node.command);
      case 'AndOr':
        return node.operators.every((operator) => operator === '&&') && node.commands.every(passesOn);
      case 'Pipeline':
        return (
          (pipefail || node.commands.length === 1) &&
          node.prefixes.every(({ type }) => type === 'Time') &&
          node.commands.every(passesOn)
        );
      case 'Subshell':
      case 'BraceGroup':
        return passesOn(node.body);
      case 'Redirected':
        return passesOn(node.command);
      default:
        return false;
    }
  }
  return passesOn(script);
}
