/** A person's answer to a submitted plan. */

import type { Dialogs, Option } from '../../core/dialogs.ts';
import type { Mode } from '../../core/gate.ts';
import type { Translator } from '../../i18n/index.ts';
import { phrase } from './phrases.ts';

export type WorkingMode = Exclude<Mode, 'plan'>;

type Answer = WorkingMode | 'revise' | 'reject' | { note: string };

/** No `mode` means that planning goes on. `plan` is the text as the person left it. */
export interface Review {
  plan: string;
  mode?: WorkingMode;
  note?: string;
}

/** `usual` is the mode that was in force before planning. `full` is offered only to someone who was already in it. */
export async function reviewPlan(
  dialogs: Dialogs,
  t: Translator,
  submitted: string,
  usual: WorkingMode,
  signal: AbortSignal,
): Promise<Review> {
  const others = (['ask', 'edit', 'auto'] as const).filter((mode) => mode !== usual);
  const answers: Option<Answer>[] = [
    { label: t(phrase(`plan.approve.${usual}`)), value: usual, key: 'y' },
    ...others.map((mode) => ({ label: t(phrase(`plan.approve.${mode}`)), value: mode })),
    { label: t(phrase('plan.revise')), value: 'revise' },
    { label: t(phrase('plan.reject')), value: 'reject', key: 'n' },
  ];
  const options = answers.map((answer, index) => ({ ...answer, label: `${index + 1}. ${answer.label}` }));
  for (let plan = submitted; ; ) {
    const choice = await dialogs.choose<Answer>(
      {
        title: t(phrase('plan.question')),
        body: { type: 'markdown', text: plan },
        options,
        typed: (note) => ({ note }),
      },
      signal,
    );
    if (choice === undefined) return { plan };
    if (typeof choice === 'object') return { plan, note: choice.note };
    if (choice === 'reject')
      return { plan, note: await dialogs.input({ title: t(phrase('plan.whatToChange')) }, signal) };
    if (choice !== 'revise') return { plan, mode: choice };
    plan = (await dialogs.edit(plan))?.trim() || plan;
  }
}
