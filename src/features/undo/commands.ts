/** `/undo`, `/redo`, `/diff` and `/rewind`. */

import { parseChoice, parseCount } from '../../config/values.ts';
import { WeftError } from '../../core/errors.ts';
import { note } from '../../core/messages.ts';
import type { View } from '../../core/tool.ts';
import { decodeText } from '../../host/text.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Checkpoints } from './checkpoints/checkpoints.ts';
import type { RecordedTurn } from './checkpoints/journal.ts';
import { type Change, netChanges, type PathState, sameContent, textPath } from './checkpoints/state.ts';
import {
  briefList,
  conversationTurns,
  fileChanges,
  projectTurns,
  shownPath,
  type TurnMark,
  turnMarks,
} from './history.ts';
import { phrase } from './phrases.ts';
import { type Direction, hasHeadMoved, nextTurns, previewText, reverseTurns } from './reversal.ts';

const MAX_LISTED = 40;
const MAX_DIFFS = 100;
const MAX_DIFF_BYTES = 2_000_000;
const PARTS = ['both', 'files', 'conversation'] as const;

/** Asks first if the turn is from another conversation or HEAD has moved since. Returns whether it went ahead. */
async function confirmAndReverse(
  context: FeatureContext,
  checkpoints: Checkpoints,
  turns: RecordedTurn[],
  { yes, fromElsewhere }: { yes: boolean; fromElsewhere?: boolean },
): Promise<boolean> {
  const doubts = [
    fromElsewhere && context.t(phrase('undo.foreign')),
    hasHeadMoved(context, turns) && context.t(phrase('undo.headMoved')),
  ].filter(Boolean);
  if (doubts.length > 0 && !yes) {
    const { dialogs } = context;
    const text = [...doubts, previewText(context, turns, MAX_LISTED)].join('\n');
    if (!dialogs) context.show(`${text}\n${context.t(phrase('undo.needsYes'))}`);
    const agreed = await dialogs?.choose({
      title: context.t(phrase('undo.goOn')),
      body: { type: 'text', text },
      options: [
        { label: context.t(phrase('undo.no')), value: false },
        { label: context.t(phrase('undo.yes')), value: true },
      ],
    });
    if (!agreed) return false;
  }
  context.show((await reverseTurns(context, checkpoints, turns, { limit: MAX_LISTED, force: yes })).text);
  return true;
}

/** A conversation that has changed nothing yet offers the project's latest turn instead. */
export async function step(
  context: FeatureContext,
  checkpoints: Checkpoints,
  direction: Direction,
  argument: string,
): Promise<void> {
  const yes = argument !== '' && parseChoice(`/${direction}`, argument, ['--yes']) === '--yes';
  const own = conversationTurns(context);
  const fromElsewhere = own.length === 0;
  const turns = nextTurns(fromElsewhere ? projectTurns(context) : own, direction);
  if (turns.length === 0) context.notify(phrase(`undo.nothing.${direction}`));
  else await confirmAndReverse(context, checkpoints, turns, { yes, fromElsewhere });
}

async function textOf(checkpoints: Checkpoints, state: PathState | undefined): Promise<string | undefined | null> {
  if (!state || state.type === 'folder') return undefined;
  if (state.type === 'link') return `→ ${textPath(state.content ?? '')}\n`;
  const bytes = state.size <= MAX_DIFF_BYTES ? await checkpoints.read(state) : undefined;
  return (bytes && (await decodeText(bytes))) ?? null;
}

async function viewOf(context: FeatureContext, checkpoints: Checkpoints, change: Change): Promise<View> {
  const path = shownPath(context, change.path);
  if (change.before && change.after && sameContent(change.before, change.after))
    return { type: 'text', text: `${path}: ${change.before.mode.toString(8)} → ${change.after.mode.toString(8)}` };
  const [before, after] = [await textOf(checkpoints, change.before), await textOf(checkpoints, change.after)];
  if (before === null || after === null) return { type: 'text', text: context.t(phrase('undo.noDiff', { path })) };
  return { type: 'change', path, before: before && context.mask(before), after: after && context.mask(after) };
}

export async function diff(context: FeatureContext, checkpoints: Checkpoints, argument: string): Promise<void> {
  const turns = conversationTurns(context);
  const changes = fileChanges(argument && parseChoice('/diff', argument, ['last']) ? nextTurns(turns, 'undo') : turns);
  if (changes.length === 0) context.notify(phrase('undo.noChanges'));
  for (const change of changes.slice(0, MAX_DIFFS))
    context.emit({ type: 'view', view: await viewOf(context, checkpoints, change) });
  const rest = changes.slice(MAX_DIFFS).map(({ path }) => shownPath(context, path));
  if (rest.length > 0) context.notify(phrase('undo.moreChanges', { paths: briefList(rest) }));
}

async function chooseMark(
  context: FeatureContext,
  marks: TurnMark[],
  turns: RecordedTurn[],
): Promise<TurnMark | undefined> {
  const options = marks.map((mark, index) => ({
    label: `${index + 1}. ${mark.request}`,
    detail: briefList(
      fileChanges(turns.filter(({ id }) => id === mark.id)).map(({ path }) => shownPath(context, path)),
      3,
    ),
    value: mark,
  }));
  if (!context.dialogs)
    context.show([...options.map(({ label }) => label), context.t(phrase('undo.rewindUsage'))].join('\n'));
  return context.dialogs?.choose({ title: context.t(phrase('undo.rewindTo')), options: options.reverse() });
}

export async function rewind(context: FeatureContext, checkpoints: Checkpoints, argument: string): Promise<void> {
  const marks = turnMarks(context);
  if (marks.length === 0) return context.notify(phrase('undo.noTurns'));
  const words = argument.split(/\s+/).filter((word) => word && word !== '--yes');
  const number = words.find((word) => /^\d/.test(word));
  const word = words.find((word) => word !== number);
  let part = word ? parseChoice('/rewind', word, PARTS) : undefined;

  const turns = conversationTurns(context);
  const mark = number ? marks[parseCount('/rewind', number) - 1] : await chooseMark(context, marks, turns);
  if (!mark && number) throw new WeftError(phrase('undo.noSuchTurn', { count: marks.length }), 'usage');
  if (!mark) return;
  const { dialogs } = context;
  const options = PARTS.map((value) => ({ label: context.t(phrase(`undo.part.${value}`)), value }));
  part ??= dialogs ? await dialogs.choose({ title: context.t(phrase('undo.rewindWhat')), options }) : 'both';
  if (!part) return;

  if (part !== 'conversation') {
    const later = turns.filter(({ id, undone, changes }) => id >= mark.id && !undone && netChanges(changes).length > 0);
    if (later.length === 0) context.notify(phrase('undo.nothing.undo'));
    else if (!(await confirmAndReverse(context, checkpoints, later.reverse(), { yes: argument.includes('--yes') })))
      return;
  }
  if (part === 'files') return;
  context.session.rewindTo(mark.entry);
  context.useSession(context.session);
  const left = part === 'conversation' ? fileChanges(turns.filter(({ id }) => id >= mark.id)) : [];
  const paths = briefList(left.map(({ path }) => shownPath(context, path)));
  if (paths) context.agent.inbox.add(note('undo', `Changed since you last saw them: ${paths}.`));
  context.notify(phrase('undo.rewound', { request: mark.request }));
}
