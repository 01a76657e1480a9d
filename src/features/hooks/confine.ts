/** In `auto` mode the model writes tests unasked, so a hook that runs them stays in the sandbox, as its commands do. */
import { runsProjectTests } from '../../config/run-files.ts';
import type { CommandLine } from '../../config/run-words.ts';
import { decide } from '../../policy/gate.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { policyOf } from '../../runtime/rulebook.ts';

export async function belongsInSandbox(context: FeatureContext, line: CommandLine): Promise<boolean> {
  const { places, sandbox } = context;
  if (!runsProjectTests(places.project, places.cwd, line) || (await sandbox.problem('project'))) return false;
  const command = [line].flat().join(' ');
  const { decision } = await decide(policyOf(context), 'shell', [{ kind: 'command', command, unsandboxed: true }]);
  return decision !== 'allow';
}
