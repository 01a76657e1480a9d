import { maskInline } from '../../config/mask.ts';
import { DOTENV } from '../../config/project.ts';
import { attempt } from '../../core/errors.ts';
import { columns } from '../../core/printable.ts';
import { printLine } from '../../host/stdio.ts';
import { addressOf } from '../../providers/endpoint.ts';
import type { Invocation } from '../../runtime/subcommand.ts';
import { EXIT } from '../../runtime/subcommand.ts';
import { reportWithheld } from '../trust/index.ts';
import { allProviders, keyState } from './inventory.ts';

export async function run(invocation: Invocation): Promise<number> {
  const context = await invocation.open();
  const { provider, providers, dotenvKeys } = context.settings;
  invocation.reportProgress(context);
  reportWithheld(context);
  const rows = allProviders(context).map((name) => {
    const { display, ...own } = providers[name] ?? {};
    const usesDotenv = attempt(() => context.models.endpoint(name).key?.source) === DOTENV;
    const baseUrl = addressOf(name, own, { ...context.platform.env, ...(usesDotenv && dotenvKeys) }) ?? '-';
    const state = keyState(context, name);
    return [`${name === provider ? '*' : ' '} ${name}`, maskInline(baseUrl), display ? `${state} · ${display}` : state];
  });
  printLine(columns(rows));
  return EXIT.done;
}
