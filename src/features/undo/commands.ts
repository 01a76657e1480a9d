/** `/undo`, `/redo`, `/rewind`, `/diff` and `/recover`. */

import { parseChoice, parseCount } from '../../config/values.ts';
import { WeftError } from '../../core/errors.ts';
import { note } from '../../core/messages.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Checkpoints } from './checkpoints/checkpoints.ts';
import type { Direction, RecordedTurn } from './checkpoints/journal.ts';
import { diff } from './diff.ts';
import {
  briefList,
  fileChanges,
  inConversation,
  projectTurns,
  shownPath,
  type TurnMark,
  turnMarks,
} from './history.ts';
import { phrase } from './phrases.ts';
import type { Recorder } from './recorder.ts';
import { recover } from './recover.ts';
import { MAX_LISTED } from './report.ts';
import { askAndReverse, nextTurns, type Request, reversible, uncoveredLines } from './reversal.ts';

const PARTS = ['both', 'files', 'conversation'] as const;

/** Returns whether it went ahead. */
async function reverseAndShow(
  context: FeatureContext,
  checkpoints: Checkpoints,
  request: Omit<Request, 'limit' | 'withDialogs'>,
): Promise<boolean> {
  const { dialogs } = context;
  const withDialogs: Request['withDialogs'] = dialogs && ((task) => task(dialogs));
  const { status, text } = await askAndReverse(context, checkpoints, { ...request, limit: MAX_LISTED, withDialogs });
  context.show(text);
  return status !== 'denied';
}

/** A conversation that has changed nothing yet offers the project's latest turn instead. */
async function step(
  context: FeatureContext,
  checkpoints: Checkpoints,
  direction: Direction,
  argument: string,
): Promise<void> {
  const yes = argument !== '' && parseChoice(`/${direction}`, argument, ['--yes']) === '--yes';
  const all = projectTurns(context);
  const own = all.filter(inConversation(context));
  const fromElsewhere = own.length === 0;
  const next = nextTurns(fromElsewhere ? all : own, direction);
  if (next.turns.length > 0)
    return void (await reverseAndShow(context, checkpoints, { ...next, direction, yes, fromElsewhere }));
  context.notify(phrase(`undo.nothing.${direction}`));
  if (direction === 'undo') for (const line of uncoveredLines(context, checkpoints)) context.show(line);
}

async function chooseMark(
  context: FeatureContext,
  marks: TurnMark[],
  turns: RecordedTurn[],
): Promise<TurnMark | undefined> {
  const options = marks.map((mark, index) => ({
    label: `${index + 1}. ${mark.request}`,
    detail: briefList(
      fileChanges(
        context,
        turns.filter(({ id }) => id === mark.id),
      ).map(({ path }) => shownPath(context, path)),
      3,
    ),
    value: mark,
  }));
  if (!context.dialogs)
    context.show([...options.map(({ label }) => label), context.t(phrase('undo.rewindUsage'))].join('\n'));
  return context.dialogs?.choose({ title: context.t(phrase('undo.rewindTo')), options: options.reverse() });
}

/** The whole of what the user asked in the turn. Empty for one that began without a request, as a loop's later round. */
function promptOf({ session }: FeatureContext, mark: TurnMark): string {
  return session.read((log) => {
    for (const entry of log.entries('message')) {
      if (entry.type !== 'message' || entry.id <= (mark.entry ?? 0)) continue;
      if (entry.message.role !== 'user') break;
      if (!entry.message.note) return entry.message.text;
    }
    return '';
  });
}

async function rewind(context: FeatureContext, checkpoints: Checkpoints, argument: string): Promise<void> {
  const marks = turnMarks(context);
  if (marks.length === 0) return context.notify(phrase('undo.noTurns'));
  const words = argument.split(/\s+/).filter((word) => word && word !== '--yes');
  const number = words.find((word) => /^\d/.test(word));
  const word = words.find((word) => word !== number);
  let part = word ? parseChoice('/rewind', word, PARTS) : undefined;

  const turns = projectTurns(context).filter(inConversation(context));
  const mark = number ? marks[parseCount('/rewind', number) - 1] : await chooseMark(context, marks, turns);
  if (!mark && number) throw new WeftError(phrase('undo.noSuchTurn', { count: marks.length }), 'usage');
  if (!mark) return;
  const { dialogs } = context;
  const options = PARTS.map((value) => ({ label: context.t(phrase(`undo.part.${value}`)), value }));
  part ??= dialogs ? await dialogs.choose({ title: context.t(phrase('undo.rewindWhat')), options }) : 'both';
  if (!part) return;

  const later = turns.filter(({ lines }) => (lines[0]?.time ?? 0) > (mark.after ?? mark.started));
  if (part !== 'conversation') {
    const request = { turns: reversible(later, 'undo'), hasMore: false, yes: argument.includes('--yes') };
    if (request.turns.length === 0) context.notify(phrase('undo.nothing.undo'));
    else if (!(await reverseAndShow(context, checkpoints, { ...request, direction: 'undo' }))) return;
  }
  if (part === 'files') return;
  const prompt = promptOf(context, mark);
  context.session.rewindTo(mark.entry);
  context.useSession(context.session);
  const left = part === 'conversation' ? fileChanges(context, later) : [];
  const paths = briefList(left.map(({ path }) => shownPath(context, path)));
  if (paths) context.agent.inbox.add(note('undo', `Changed since you last saw them: ${paths}.`));
  context.notify(phrase('undo.rewound', { request: mark.request }));
  if (prompt) context.emit({ type: 'rewound', prompt });
}

export const COMMANDS = {
  undo: (context, recorder, argument) => recorder.use((checkpoints) => step(context, checkpoints, 'undo', argument)),
  redo: (context, recorder, argument) => recorder.use((checkpoints) => step(context, checkpoints, 'redo', argument)),
  rewind: (context, recorder, argument) => recorder.use((checkpoints) => rewind(context, checkpoints, argument)),
  diff: (context, recorder, argument) => recorder.use(({ store }) => diff(context, store, argument)),
  recover: async (context, recorder, argument) => context.show(await recover(context, recorder, argument, MAX_LISTED)),
} satisfies Record<string, (context: FeatureContext, recorder: Recorder, argument: string) => Promise<void>>;
