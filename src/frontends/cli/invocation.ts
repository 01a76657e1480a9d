/** The command line as subcommands and front ends use it. All else is imported late, so the terminal opens first. */

import { workingFolder } from '../../host/paths.ts';
import { languageOf, localeLanguage } from '../../i18n/index.ts';
import type { App, AppOptions } from '../../runtime/app.ts';
import type { CommandLine, Invocation } from '../../runtime/subcommand.ts';
import { overridesOf } from './flags.ts';
import { progressReporter } from './progress.ts';

export async function openApp(invocation: Invocation, options: Partial<AppOptions> = {}): Promise<App> {
  const { createApp } = await import('../create-app.ts');
  const app = await createApp({
    cwd: workingFolder(),
    env: { ...process.env },
    overrides: invocation.overrides(),
    ...options,
  });
  invocation.lang = app.settings.lang;
  return app;
}

export function createInvocation(line: CommandLine): Invocation {
  const invocation: Invocation = {
    ...line,
    lang: languageOf(line.text('lang')) ?? localeLanguage(process.env),
    overrides: () => overridesOf(invocation),
    open: (options) => openApp(invocation, options),
    reportProgress: (context) => void context.subscribe(progressReporter(context.settings.lang)),
    async runHeadless(perform, options) {
      const { has } = invocation;
      if (options?.stdin === false) invocation.has = (flag) => flag === 'no-stdin' || has(flag);
      return (await import('./headless.ts')).runHeadless(invocation, perform);
    },
    async withDialogs(t, task) {
      if (process.stdin.isTTY) return (await import('../tui/with-dialogs.ts')).withDialogs(t, task);
      return task((await import('./piped-dialogs.ts')).pipedDialogs(t));
    },
  };
  return invocation;
}
