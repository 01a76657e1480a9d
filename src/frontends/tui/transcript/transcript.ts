/** Draws the agent's events into the scrollback. */

import type { AgentEvent } from '../../../core/events.ts';
import { printable } from '../../../core/printable.ts';
import type { Phrase } from '../../../i18n/index.ts';
import type { App } from '../../../runtime/app.ts';
import { formatTokens } from '../status.ts';
import { bold, cyan, dim, italic, RESET, red, yellow } from '../style.ts';
import { clip, linesOf, oneLine, pad, widthOf, wrap, wrapUnbroken } from '../text.ts';
import { theme } from '../theme.ts';
import type { Ui } from '../ui.ts';
import { addProgress, type Call, callOf, type DrawnResult, drawOpenCalls, drawResult, type Where } from './calls.ts';
import { diffOf } from './diff.ts';
import { MarkdownStream } from './markdown.ts';
import { phrase } from './phrases.ts';
import { replay } from './replay.ts';
import { keepShown, type NoticeLevel, type Shown } from './shown.ts';
import { TurnMeter, totalsRow } from './totals.ts';
import { drawView } from './views.ts';

const REASONING_ROWS = 3;
/** A message that is longer in either way shows only its first and last rows. */
const ECHO = { chars: 2000, lines: 40, firstRows: 10, lastRows: 3 };
const MAX_PREVIEW_CHARS = 2_000_000;
const MAX_FOLDS = 50;
const MARKS = { info: dim('·'), warning: yellow('!'), error: red('✗') };

type Fold = Required<Pick<DrawnResult, 'title' | 'folded'>>;

/** A row of the user's own, which stands out when they scroll back. */
function banded(row: string, width: number): string {
  const { palette } = theme;
  if (!palette) return bold(row);
  return `${theme.paint(palette.band, 'behind')}${theme.paint(palette.text, 'text')}${bold(pad(row, width))}${RESET}`;
}

function noticeRows(text: string, level: NoticeLevel, width: number): string[] {
  return linesOf(text).flatMap((line, index) => wrapUnbroken(line, width, index === 0 ? `${MARKS[level]} ` : '  '));
}

export class Transcript {
  readonly #ui: Ui;
  readonly #app: App;
  readonly #calls = new Map<string, Call>();
  #reply: MarkdownStream | undefined;
  readonly #meter = new TurnMeter();
  #reasoning = '';
  /** Why this step's request last had to be sent again. */
  #retried = '';
  /** Since the last message from the user. */
  #folds: Fold[] = [];
  #unfolded = false;
  #inTurn = false;
  /** A turn has begun since the session was opened. */
  #hadTurn = false;
  /** The attachments of a message that has yet to be shown. */
  readonly #attached: Shown[] = [];
  readonly #runsCommand: () => boolean;

  /** `runsCommand` tells whether what is shown now replies to a slash command. */
  constructor(ui: Ui, app: App, runsCommand: () => boolean) {
    this.#runsCommand = runsCommand;
    this.#ui = ui;
    this.#app = app;
  }

  handle(event: AgentEvent): void {
    this.#meter.handle(event);
    switch (event.type) {
      case 'turn_start':
        this.#inTurn = this.#hadTurn = true;
        break;
      case 'text':
        this.#write(event.delta);
        break;
      case 'reasoning':
        if (this.#reply) this.#endReply();
        this.#reasoning += event.delta;
        break;
      case 'step':
        this.#retried = '';
        this.#endReply();
        break;
      case 'retry': {
        const restarted = this.#reply !== undefined;
        this.#endReply();
        // The progress line counts down to each attempt, so the same cause is told only once.
        const cause = this.#app.t(event.error);
        const seconds = Math.ceil(event.delayMs / 1000);
        if (cause !== this.#retried)
          this.notice(phrase('provider.retrying', { error: event.error, seconds }), 'warning');
        this.#retried = cause;
        if (restarted) this.notice(phrase('transcript.restarted'));
        break;
      }
      case 'usage':
        if (event.purpose === 'agent' && !event.failed) this.#endReply();
        break;
      case 'user':
        this.#endReply();
        this.#folds = [];
        this.echo(event.text);
        this.#showAttached();
        break;
      case 'tool_call':
        this.#endReply();
        this.#calls.set(event.id, callOf(event.name, event.args));
        break;
      case 'tool_start':
        Object.assign(this.#calls.get(event.id) ?? {}, { subject: event.subject, started: true });
        break;
      case 'tool_progress': {
        const call = this.#calls.get(event.id);
        if (call) addProgress(call, event.delta);
        break;
      }
      case 'files_changed':
        Object.assign(this.#calls.get(event.id) ?? {}, { files: event.files });
        break;
      case 'tool_result':
        this.#finishCall(event);
        break;
      case 'compaction': {
        const [before, after] = [formatTokens(event.tokensBefore), formatTokens(event.tokensAfter)];
        this.notice(phrase('transcript.compacted', { before, after }));
        break;
      }
      case 'notice':
        this.notice(event.phrase, event.level);
        break;
      case 'view':
        if (event.view.type === 'text') this.#tell({ text: event.view.text });
        else this.#ui.block(drawView(event.view, this.#ui.look));
        break;
      case 'session_changed':
        this.#replay();
        break;
      case 'turn_end':
        this.#endReply();
        this.#showAttached();
        this.#calls.clear();
        if (event.result.status === 'interrupted') this.notice(phrase('transcript.interrupted'), 'warning');
        else if (event.result.error) this.notice(event.result.error, 'error');
        if (event.result.steps > 0) this.#showAndKeep({ totals: this.#meter.totals });
        this.#inTurn = false;
    }
  }

  /** The rows of a reply that is still arriving. */
  tail(width: number): string[] {
    if (!this.#reasoning.trim()) return this.#reply?.tail() ?? [];
    // The cut moves in large steps, so that the rows do not rewrap with every delta.
    const recent = this.#reasoning.slice(Math.max(0, Math.floor(this.#reasoning.length / 2000) - 1) * 2000);
    const rows = wrap(printable(recent).trim(), width, '  ').filter((row) => row.trim());
    return ['', ...rows.slice(-REASONING_ROWS).map((row) => dim(italic(row)))];
  }

  openCalls(): string[] {
    return drawOpenCalls([...this.#calls.values()], this.#where, this.#app.mask);
  }

  notice(message: Phrase, level: NoticeLevel = 'info'): void {
    this.#tell({ notice: { text: this.#app.t(message), level } });
  }

  /** Shows what the user sent. */
  echo(line: string): void {
    const text = this.#app.mask(line);
    const { width, t } = this.#ui.look;
    const rowsOf = (part: string): string[] => wrap(printable(part.toWellFormed()), width - 2);
    const lines = text.split('\n').length;
    const isLong = text.length > ECHO.chars || lines > ECHO.lines;
    // A question often follows what was pasted, so the end shows too.
    const rows = isLong
      ? [
          ...rowsOf(text.slice(0, ECHO.chars)).slice(0, ECHO.firstRows),
          t(phrase('fold.more', { count: Math.max(1, lines - ECHO.firstRows - ECHO.lastRows) })),
          ...rowsOf(text.slice(-ECHO.chars)).slice(-ECHO.lastRows),
        ]
      : rowsOf(text);
    this.#ui.block(rows.map((row, index) => banded(`${index === 0 ? '›' : ' '} ${row}`, width)));
    if (isLong) this.#fold({ title: cyan('›'), folded: () => linesOf(text) });
  }

  /** Prints what these calls would do, so that their results need not. Past a limit, the rest is left for Ctrl+O. */
  showPreview(ids: string[], lines: string[]): void {
    for (const id of ids) Object.assign(this.#calls.get(id) ?? {}, { previewed: true });
    let size = 0;
    const count = lines.findIndex((line) => {
      size += line.length;
      return size > MAX_PREVIEW_CHARS;
    });
    if (count < 0 || this.#unfolded) {
      this.#ui.block(lines, 'preview');
      return;
    }
    const warning = yellow(this.#ui.t(phrase('approval.cut', { count: lines.length - count })));
    this.#ui.block([...lines.slice(0, count), warning], 'preview');
    this.#fold({ title: dim('…'), folded: () => lines.slice(count) });
  }

  forgetPreview(id: string): void {
    Object.assign(this.#calls.get(id) ?? {}, { previewed: undefined });
  }

  /** Prints what this turn has folded, and from now on folds nothing; or goes back to folding. */
  toggleFolding(): void {
    this.#unfolded = !this.#unfolded;
    for (const { title, folded } of this.#folds.splice(0)) this.#ui.block([title, ...folded()]);
    this.#show({ notice: { text: this.#app.t(phrase(this.#unfolded ? 'fold.off' : 'fold.on')), level: 'info' } });
  }

  #fold(fold: Fold): void {
    if (this.#unfolded) this.#ui.terminal.print(fold.folded());
    else this.#folds = [...this.#folds.slice(-MAX_FOLDS), fold];
  }

  #write(delta: string): void {
    const { terminal } = this.#ui;
    if (!this.#reply) {
      if (!delta.trim()) return;
      this.#endReply();
      this.#ui.block([]);
      this.#reply = new MarkdownStream(
        (lines) => terminal.print(lines),
        () => terminal.width,
      );
    }
    this.#reply.push(delta);
  }

  #endReply(): void {
    this.#reply?.end();
    this.#reply = undefined;
    const reasoning = this.#reasoning.trim();
    this.#reasoning = '';
    if (!reasoning) return;
    const { width, t } = this.#ui.look;
    const title = dim(`○ ${t(phrase('transcript.reasoning'))}`);
    this.#ui.block([this.#unfolded ? title : clip(`${title}  ${dim(italic(oneLine(reasoning)))}`, width)], 'call');
    this.#fold({ title, folded: () => wrap(printable(reasoning), width, '  ').map((row) => dim(italic(row))) });
  }

  #finishCall(event: Extract<AgentEvent, { type: 'tool_result' }>): void {
    const call = this.#calls.get(event.id);
    if (!call) return;
    this.#calls.delete(event.id);
    const { ok, output, byUser, refused, view } = event;
    const drawn = view?.type === 'change' ? { diff: diffOf(view) } : { view };
    const brief = event.brief && this.#app.t(event.brief);
    const result = { ...call, ok, output, byUser, refused, brief, ...drawn };
    if (byUser && this.#inTurn) this.#attached.push({ result });
    else this.#showAndKeep({ callId: byUser ? undefined : event.id, result });
  }

  #showAttached(): void {
    for (const shown of this.#attached.splice(0)) this.#showAndKeep(shown);
  }

  /** What weft says by itself belongs to the conversation, so it is shown again when that is resumed. */
  #tell(shown: Shown): void {
    if (this.#hadTurn && !this.#runsCommand() && this.#app.session.messages.length > 0) this.#showAndKeep(shown);
    else this.#show(shown);
  }

  get #where(): Where {
    return { ...this.#ui.look, cwd: this.#app.places.cwd };
  }

  #showAndKeep(shown: Shown): void {
    this.#show(shown);
    keepShown(this.#app.session, shown);
  }

  #show({ result, totals, notice, text }: Shown): void {
    if (text !== undefined) this.#ui.block(drawView({ type: 'text', text }, this.#ui.look));
    if (notice) this.#ui.block(noticeRows(notice.text, notice.level, this.#ui.terminal.width), 'notice');
    if (totals) this.#ui.block([totalsRow(totals, this.#ui.t)]);
    if (!result) return;
    const { title, shown, folded } = drawResult(result, this.#where);
    this.#ui.block([title, ...(this.#unfolded && folded ? [] : shown)], 'call');
    if (folded) this.#fold({ title, folded });
    // The next call keeps its distance from one that has taken several rows.
    if (shown.length > 0) this.#ui.endGroup();
  }

  #replay(): void {
    this.#hadTurn = false;
    this.#endReply();
    this.#calls.clear();
    const { skipped, steps } = replay(this.#app.session);
    const { width, t } = this.#ui.look;
    const label = steps.length > 0 ? `┄┄ ${t(phrase('transcript.earlier'))} ` : '';
    this.#ui.block([dim(label + '┄'.repeat(Math.max(0, width - widthOf(label))))]);
    if (skipped > 0) this.notice(phrase('transcript.skipped', { count: skipped }));
    for (const step of steps) {
      if ('type' in step) this.handle(step);
      else this.#show(step);
    }
  }
}
