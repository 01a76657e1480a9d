/** Refuses, on Windows, to create a file under a name that Windows tools could not open or delete. */
import type { Action } from '../../core/tool.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { FeatureModule } from '../../runtime/feature.ts';
import { windowsNameProblem } from './names.ts';

/** Git Bash takes `nul` for an ordinary name, whereas cmd and PowerShell know the devices. */
async function redirectedTo(context: FeatureContext, line: string): Promise<string[]> {
  if (context.shell.program.syntax !== 'posix' || !line.includes('>')) return [];
  const { redirections } = await (await import('../../shell/analysis.ts')).analyzeCommand(line);
  return redirections.flatMap(({ target, writes }) => (writes && target.kind === 'literal' ? target.text : []));
}

async function refuseReservedNames(context: FeatureContext, { effects }: Action): Promise<void> {
  for (const effect of effects) {
    const written = effect.kind === 'write' ? [effect.named] : [];
    for (const path of effect.kind === 'command' ? await redirectedTo(context, effect.command) : written) {
      if (/^nul$/i.test(path)) throw new Error('Not run: in Git Bash, nul is an ordinary file. Redirect to /dev/null.');
      const problem = windowsNameProblem(path);
      if (problem) throw new Error(`Not run: ${problem}`);
    }
  }
}

export const windowsNames: FeatureModule = {
  create(context) {
    if (context.platform.os !== 'win32') return {};
    return {
      async vetCall({ typedByUser }, prepared) {
        if (!typedByUser) await refuseReservedNames(context, prepared.action);
        return prepared;
      },
    };
  },
};
