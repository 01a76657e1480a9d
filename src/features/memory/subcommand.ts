import { parseChoice } from '../../config/values.ts';
import { printLine } from '../../host/stdio.ts';
import type { Invocation } from '../../runtime/subcommand.ts';
import { EXIT } from '../../runtime/subcommand.ts';
import { manageMemory } from './actions.ts';
import { SCOPES, TYPES } from './scopes.ts';

export async function run(invocation: Invocation): Promise<number> {
  const context = await invocation.open();
  invocation.reportProgress(context);
  const [verb = 'list', ...words] = invocation.words;
  const choice = <T extends string>(flag: string, choices: readonly T[]): T | undefined => {
    const given = invocation.text(flag);
    return given === undefined ? undefined : parseChoice(`--${flag}`, given, choices);
  };
  const [scope, type] = [choice('scope', SCOPES), choice('type', TYPES)];
  printLine(await manageMemory(context, verb, words.join(' '), { scope, type }));
  return EXIT.done;
}
