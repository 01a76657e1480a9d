/** The whole diff or command goes to the scrollback, and only the choices stay live, so they fit any window. */

import type { Approval, ApprovalRequest, Approver } from '../../../core/gate.ts';
import { printable } from '../../../core/printable.ts';
import type { View } from '../../../core/tool.ts';
import type { Translator } from '../../../i18n/index.ts';
import type { Look } from '../input/draft-layout.ts';
import { phrase } from '../phrases.ts';
import { type Key, letterOf } from '../screen/keyboard.ts';
import { bold, dim, yellow } from '../style.ts';
import { clip, oneLine, widthOf, wrap } from '../text.ts';
import type { Transcript } from '../transcript/transcript.ts';
import { drawView } from '../transcript/views.ts';
import type { Ui } from '../ui.ts';
import { createDialogs } from './dialogs.ts';
import type { Prompt } from './queue.ts';

/** More would crowd the question out of a low window. */
const MAX_ROWS = 8;
/** The status line, the input, the hints and the gaps. */
const OTHER_ROWS = 7;
const NOTE_OFFER_MS = 2000;

type Answer = Approval['choice'];
type Offer = [key: string, answer: Answer];

const THIS_TIME: Offer[] = [
  ['y', 'once'],
  ['n', 'no'],
];

function lastingOffers({ rules, preset }: ApprovalRequest): Offer[] {
  const offers: Offer[] = [];
  if (rules.length > 0) offers.push(['a', 'session'], ['p', 'project']);
  // Not `s`, which Portuguese speakers press for yes.
  if (preset?.length) offers.push(['r', 'preset']);
  return offers;
}

function answerOf(key: Key, offers: Offer[]): Answer | undefined {
  return offers.find(([letter]) => letter === letterOf(key))?.[1];
}

/** A call with no preview of its own is shown by its arguments, unless its subject already says it all. */
function previewOf({ preview, call, subject }: ApprovalRequest): View {
  const said = Object.values(call.args).every((value) => value === subject);
  return preview ?? { type: 'text', text: said ? subject : `${subject}\n${JSON.stringify(call.args, null, 2)}` };
}

function questionOf({ preview, call }: ApprovalRequest, t: Translator): string {
  if (preview?.type === 'command') return t(phrase('approval.run'));
  if (preview?.type !== 'change') return t(phrase('approval.call', { tool: oneLine(call.name) }));
  const path = oneLine(preview.path);
  if (preview.before === undefined) return t(phrase('approval.create', { path }));
  return t(phrase(preview.after === undefined ? 'approval.delete' : 'approval.change', { path }));
}

/** As many choices to a row as fit. */
function flow(items: string[], width: number): string[] {
  const rows: string[] = [];
  for (const item of items) {
    const joined = `${rows.at(-1)}   ${item}`;
    if (rows.length > 0 && widthOf(joined) <= width) rows[rows.length - 1] = joined;
    else rows.push(`  ${item}`);
  }
  return rows;
}

function questionRows(request: ApprovalRequest, { width, t }: Look): string[] {
  const label = ([key, answer]: Offer): string => `${bold(yellow(key))} ${t(phrase(`approval.${answer}`))}`;
  return [
    clip(`${bold(yellow('?'))} ${bold(questionOf(request, t))}`, width),
    ...[THIS_TIME, lastingOffers(request)].flatMap((offers) => flow(offers.map(label), width)),
  ];
}

function ruleRows(keys: string, rules: string[], { width, t }: Look): string[] {
  if (rules.length === 0) return [];
  return wrap(printable(t(phrase('approval.rules', { keys, rules: rules.join(', ') }))), width, '  ').map(dim);
}

/** The question withdraws unless typing begins, so that `n` alone is a whole answer. */
async function askForNote(ui: Ui, signal: AbortSignal): Promise<string | undefined> {
  const unwanted = new AbortController();
  const timer = setTimeout(() => ui.prompts.field?.text || unwanted.abort(), NOTE_OFFER_MS);
  const asking = createDialogs(ui).input(
    { title: ui.t(phrase('approval.noteTitle')) },
    AbortSignal.any([signal, unwanted.signal]),
  );
  return asking.finally(() => clearTimeout(timer));
}

export function createApprover(ui: Ui, transcript: Transcript): Approver {
  /** Returns how many rows of the terminal it took. */
  function present(request: ApprovalRequest): number {
    const { width } = ui.terminal;
    const preview = transcript.showPreview(request.call.id, drawView(previewOf(request), ui.look));
    const reasons = request.reasons.flatMap((reason) =>
      wrap(printable(transcript.say(reason)), width, `${yellow('!')} `),
    );
    // The preset is long and offered once, so it belongs in the scrollback.
    const notes = [...reasons, ...ruleRows('r', request.preset ?? [], ui.look)];
    ui.terminal.print(notes);
    const lines = [...preview, ...notes];
    return lines.reduce((rows, line) => rows + Math.max(1, Math.ceil(widthOf(line) / (width + 1))), 0);
  }

  return async (request, signal) => {
    const offers = [...THIS_TIME, ...lastingOffers(request)];
    let rulesPrinted = false;
    let height: number | undefined;
    const prompt = (settle: (answer: Answer) => void): Prompt => ({
      openedByAgent: true,
      introduce() {
        height ??= present(request);
      },
      rows(look) {
        const [rows, rules] = [questionRows(request, look), rulesPrinted ? [] : ruleRows('a, p', request.rules, look)];
        if (rows.length + rules.length <= Math.min(MAX_ROWS, ui.terminal.height - OTHER_ROWS)) rows.push(...rules);
        else if (rules.length > 0) {
          // They do not fit under the choices, perhaps since a resize, and so go above the question.
          ui.terminal.print(rules);
          height = (height ?? 0) + rules.length;
          rulesPrinted = true;
        }
        // Two blank lines, the status line and the input take a row each.
        const hidden = (height ?? 0) + rows.length + 4 > ui.terminal.height;
        return hidden ? [...rows, yellow(`  ${look.t(phrase('approval.scroll', { rows: height ?? 0 }))}`)] : rows;
      },
      action(key) {
        const answer = answerOf(key, offers);
        return answer && (() => settle(answer));
      },
      lasts: (key) => answerOf(key, lastingOffers(request)) !== undefined,
    });

    const choice = await ui.prompts.ask(prompt, signal);
    return choice === 'no' ? { choice, note: await askForNote(ui, signal) } : { choice: choice ?? 'no' };
  };
}
