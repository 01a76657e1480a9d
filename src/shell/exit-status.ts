import type { SyntaxNode } from 'unbash';
import type { Shell } from '../host/shell.ts';
import { expandLine } from './expansion.ts';

function onlySetsUp(node: SyntaxNode): boolean {
  if (node.type !== 'Statement' || node.command.type !== 'Command') return false;
  const { name, args } = node.command;
  // `set +o pipefail` would take away what is relied on.
  return name?.value === 'export' || (name?.value === 'set' && !args.some(({ text }) => text.startsWith('+')));
}

/**
 * Whether the line exits with 0 only if every command in it succeeds, as `a && b` does and `a; b` does not. A pipe
 * hides a failure too, unless the shell runs with `pipefail`.
 */
export async function failsWithAnyPart(line: string, syntax: Shell['syntax'], pipefail: boolean): Promise<boolean> {
  const pieces = syntax === 'posix' ? [line] : line.split('&&');
  for (const piece of pieces) if (!(await expandLine(piece, syntax)).parsed) return false;
  if (syntax !== 'posix') return true;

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
  return passesOn((await import('./unbash.bundle.ts')).parse(line));
}
