import type { Choice } from '../core/dialogs.ts';
import { columns } from '../core/printable.ts';
import type { FeatureContext } from './context.ts';

/** A picker where a person can answer; elsewhere the options are listed, and nothing is chosen. */
export async function pick<T>(context: FeatureContext, choice: Choice<T>): Promise<T | undefined> {
  if (context.dialogs) return context.dialogs.choose(choice);
  const rows = choice.options.map(({ label, detail = '', value }) => [
    value === choice.current ? '*' : '',
    label,
    detail,
  ]);
  context.show(columns(rows));
  return undefined;
}
