import type { Turn } from '../../core/agent.ts';
import { WeftError } from '../../core/errors.ts';
import type { TurnResult } from '../../core/events.ts';
import { note } from '../../core/messages.ts';
import type { Translator } from '../../i18n/index.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { subagents } from '../subagents/index.ts';
import { type Changes, projectChanges } from './changes.ts';
import { ANSWER_FORM, type Finding, inOrder, readAnswer, SEVERITIES } from './findings.ts';
import { splitChanges } from './parts.ts';
import { phrase } from './phrases.ts';

/**
 * A part has at most as many characters as the window has tokens, which fills about a quarter of it. This limit applies
 * to large windows, since a model overlooks more in a long text.
 */
const MAX_PART_CHARS = 80_000;
const MAX_PARTS = 200;

/** The fields that it adds to a turn's result also appear in the `result` event, for scripts. */
interface Review extends TurnResult {
  findings: Finding[];
  /** Changed files that no reviewer saw, or saw only in part. */
  skipped: string[];
}

/** Why a changed path may not have been reviewed. */
const CAUSES = ['failed', 'hidden', 'binary', 'repositories'] as const;

function taskFor(part: string, index: number, count: number): string {
  const scope = count > 1 ? ` This is part ${index + 1} of ${count}; others review the rest.` : '';
  return `Review these changes to the project. Each new or unchanged line starts with its number.${scope}\n\n${ANSWER_FORM}\n\n${part}`;
}

function report(
  findings: Finding[],
  remarks: string[],
  left: Record<(typeof CAUSES)[number], string[]>,
  t: Translator,
): string {
  const sections = SEVERITIES.flatMap((severity) => {
    const own = findings.filter((finding) => finding.severity === severity);
    const lines = own.map(({ file, line, message }) => `- \`${file}${line ? `:${line}` : ''}\` ${message}`);
    return own.length > 0 ? [`${t(phrase(`review.${severity}`))} (${own.length})`, ...lines].join('\n') : [];
  });
  const clean = findings.length + remarks.length + left.failed.length === 0 ? [t(phrase('review.clean'))] : [];
  const unseen = CAUSES.flatMap((cause) =>
    left[cause].length > 0 ? t(phrase(`review.left.${cause}`, { paths: left[cause].join(', ') })) : [],
  );
  return [...sections, ...remarks, ...clean, ...unseen].join('\n\n');
}

async function reviewChanges(context: FeatureContext, turn: Turn, { files, ...unshown }: Changes): Promise<Review> {
  const { agent } = context;
  // A secret is masked before the text is divided, so that no cut can part it.
  const masked = files.map((file) => ({ ...file, lines: context.mask(file.lines.join('\n')).split('\n') }));
  const parts = splitChanges(masked, Math.min(MAX_PART_CHARS, agent.model.info.window));
  if (parts.length > MAX_PARTS)
    throw new WeftError(phrase('review.tooLarge', { parts: parts.length, limit: MAX_PARTS }), 'usage');
  await context.prepareAgent();
  agent.emit({ type: 'activity', phrase: phrase('review.running', { files: files.length, parts: parts.length }) });
  const results = await Promise.all(
    parts.map((part, index) =>
      context.feature(subagents).consult({ agent, turn }, taskFor(part, index, parts.length), 'reviewer'),
    ),
  ).finally(() => agent.emit({ type: 'activity' }));

  const isFailure = ({ error, status }: TurnResult): boolean => Boolean(error) || status === 'interrupted';
  const answers = results.filter((result) => !isFailure(result)).map(({ text }) => readAnswer(text));
  const unread = parts.filter((_, index) => isFailure(results[index] as TurnResult));
  const failed = files.map(({ path }) => path).filter((path) => unread.some((part) => part.includes(`=== ${path} (`)));
  const findings = inOrder(answers.flatMap((answer) => answer.findings));
  const remarks = [...new Set(answers.flatMap((answer) => answer.remarks || []))];
  const left = { failed, ...unshown };
  const failure = results.find(isFailure);
  return {
    // A reviewer whose command was refused has still reviewed.
    status: failure?.status ?? 'done',
    error: failure?.error,
    text: report(findings, remarks, left, context.t),
    steps: turn.steps,
    denied: turn.denied,
    findings,
    skipped: CAUSES.flatMap((cause) => left[cause]),
  };
}

export function runReview(context: FeatureContext, base: string): Promise<Review> {
  return context.agent.work(async (turn) => {
    const changes = await projectChanges(context, base.trim(), turn.signal);
    if (Object.values(changes).some((list) => list.length > 0)) return reviewChanges(context, turn, changes);
    const text = context.t(base.trim() ? phrase('review.nothingSince', { base }) : phrase('review.nothing'));
    return { status: 'done', text, steps: 0, denied: [], findings: [], skipped: [] };
  });
}

export async function reviewAsText(context: FeatureContext, base: string): Promise<string> {
  const { text, error, status } = await runReview(context, base);
  if (status === 'done') return text;
  context.show(text);
  throw new WeftError(error ?? phrase('brief.interrupted'), status === 'limit' ? 'limit' : 'runtime');
}

/** The model gets the findings with the next message, so that "fix them" means something. */
export async function reviewCommand(context: FeatureContext, base: string): Promise<void> {
  const { text, error, steps } = await runReview(context, base);
  context.emit({ type: 'view', view: { type: 'markdown', text } });
  if (error) context.notify(error, 'error');
  if (steps > 0)
    context.agent.inbox.add(note('review', `The user had the changes reviewed:\n${context.agent.fit(text)}`));
}
