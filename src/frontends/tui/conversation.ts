/** The scene of a running app: its events on the screen, and the keys that steer it. */

import { basename } from 'node:path';
import type { Mode } from '../../core/gate.ts';
import { nameOf } from '../../features/sessions/index.ts';
import type { Phrase } from '../../i18n/index.ts';
import type { App } from '../../runtime/app.ts';
import { LineQueue } from '../../runtime/line-queue.ts';
import { Composer } from './input/composer.ts';
import { phrase } from './phrases.ts';
import { Progress, spinnerRow, TICK_MS } from './progress.ts';
import { Approvals } from './review/approvals.ts';
import type { Key } from './screen/keyboard.ts';
import { statusRows } from './status.ts';
import { DUMB, dim } from './style.ts';
import { clip, oneLine } from './text.ts';
import { theme } from './theme.ts';
import { Transcript } from './transcript/transcript.ts';
import type { Scene, Ui } from './ui.ts';

const MODE_CYCLE: Mode[] = ['ask', 'edit', 'auto', 'plan'];
/** Shorter work ends while the person is still watching. */
const RING_AFTER_MS = 3000;
const WAITING_ROWS = 3;
const TITLE_CHARS = 40;

export class Conversation implements Scene {
  readonly queue: LineQueue;
  readonly approvals: Approvals;
  readonly #app: App;
  readonly #ui: Ui;
  readonly #transcript: Transcript;
  readonly #composer: Composer;
  readonly #progress = new Progress();
  #work: { began: number; ticker: NodeJS.Timeout } | undefined;
  /** Ctrl+C was the last key, and found nothing to stop or clear. */
  #leaving = false;
  /** Esc was the last key, and found nothing to stop. */
  #escaped = false;
  /** The name that the user gave the session. It is on the disk, so it is read only when it may have changed. */
  #name: string | undefined;

  constructor(app: App, ui: Ui) {
    this.#app = app;
    this.#ui = ui;
    this.#transcript = new Transcript(ui, app, () => this.queue.working && !this.queue.agentMayPrompt);
    this.approvals = new Approvals(ui, app, this.#transcript, () => this.queue.interrupt());
    const giveBack = (lines: string[]): void => {
      if (lines.length > 0) ui.draft.value = [...lines, ui.draft.value].filter(Boolean).join('\n');
    };
    this.queue = new LineQueue(app, {
      echo: (line) => this.#transcript.echo(line),
      giveBack,
      ranBeside: () => this.approvals.decideAgain(),
      changed: () => {
        this.#readName();
        this.#keepTime();
        ui.terminal.refresh();
      },
    });
    this.#composer = new Composer(app, ui, {
      submit: (line) => this.approvals.sift(line, () => this.queue.submit(line, ui.prompts.current !== undefined)),
      takeBack: () => this.queue.takeBack(),
    });
    app.subscribe((event) => {
      theme.chosen = app.settings.theme ?? 'auto';
      if (event.type === 'session_changed') this.#readName();
      if (event.type === 'rewound') giveBack([event.prompt]);
      this.#transcript.handle(event);
      this.#progress.handle(event);
      this.queue.handle(event);
      ui.terminal.refreshSoon();
    });
  }

  tail(width: number): string[] {
    return this.#transcript.tail(width);
  }

  progress(): string[] {
    const { t } = this.#app;
    const todos = this.#progress.todoRows();
    if (DUMB) return [...todos, ...this.approvals.waitingRows()];
    const rows = [...this.#transcript.openCalls(), ...todos, ...this.#progress.liveRows(), ...this.waiting()];
    const doing = this.#progress.doing ?? (this.#app.agent.busy ? phrase('progress.working') : undefined);
    const elapsed = this.#work ? Date.now() - this.#work.began : 0;
    const spinner = doing && spinnerRow(t(doing), elapsed, this.#progress.tickMs, t(phrase('progress.interrupt')));
    if (spinner) rows.push(...(rows.length > 0 ? [''] : []), spinner, '');
    return this.#leaving ? [...rows, dim(t(phrase('input.quitAgain')))] : rows;
  }

  waiting(): string[] {
    const lines = DUMB ? [] : this.queue.waiting.slice(-WAITING_ROWS);
    return [...lines.map((line) => dim(`› ${this.#app.mask(oneLine(line))}`)), ...this.approvals.waitingRows()];
  }

  hint(): Phrase {
    if (this.#composer.inNormalMode) return phrase('hint.normal');
    if (!this.queue.working) return phrase(this.#escaped ? 'hint.rewind' : 'hint.idle');
    if (this.queue.waiting.length > 0) return phrase('hint.queued');
    return phrase(this.#app.shell.waits.canRelease && !this.#ui.draft.text ? 'hint.command' : 'hint.working');
  }

  /** The task, and whether weft works, waits for an answer, or is done. */
  title(): string {
    const task = clip(oneLine(this.#name ?? this.#app.session.title ?? basename(this.#app.places.cwd)), TITLE_CHARS);
    const asks = this.approvals.count > 0 || this.#ui.prompts.current?.openedByAgent;
    if (asks) return `? ${this.#app.t(phrase('title.waiting'))}: ${task} · weft`;
    return `${this.queue.working ? '◐ ' : ''}${task} · weft`;
  }

  status(width: number): string[] {
    return DUMB && this.queue.working ? [] : statusRows(this.#app, width, this.#progress.words);
  }

  menu(width: number): string[] {
    return DUMB ? [] : this.#composer.menuRows(width);
  }

  press(key: Key): void {
    const app = this.#app;
    const { name } = key;
    const [leaving, escaped] = [this.#leaving, this.#escaped];
    [this.#leaving, this.#escaped] = [false, false];
    if (name === 'ctrl+d' && !this.#ui.draft.text) app.terminal?.quit();
    else if (name === 'tab' && !this.#ui.draft.text && this.approvals.openWaiting()) return;
    else if (name === 'ctrl+b' && !this.#ui.draft.text) app.shell.waits.release();
    else if (this.#composer.press(key)) return;
    else if (name === 'escape' && !this.queue.working && !this.#ui.draft.text) this.#armOrRewind(escaped);
    else if (name === 'escape' || (name === 'ctrl+c' && app.agent.busy)) this.queue.interrupt();
    else if (name === 'ctrl+c') this.#clearOrQuit(leaving);
    else if (name === 'shift+tab') app.setMode(MODE_CYCLE[MODE_CYCLE.indexOf(app.mode) + 1] ?? 'ask');
    else if (name === 'ctrl+p') this.queue.submit('/model');
    else if (name === 'ctrl+o') this.#transcript.toggleFolding();
  }

  #readName(): void {
    const { session, places } = this.#app;
    this.#name = session.started ? nameOf(places.projectData, session.id) : undefined;
  }

  #armOrRewind(armed: boolean): void {
    if (armed) this.queue.submit('/rewind');
    else this.#escaped = this.#app.session.started;
  }

  #clearOrQuit(leaving: boolean): void {
    const { draft } = this.#ui;
    this.#composer.closeMenu();
    if (draft.text) draft.value = '';
    else if (leaving) this.#app.terminal?.quit();
    else this.#leaving = true;
  }

  /** The only timer that repeats runs just while there is work, so an idle weft writes nothing and never wakes. */
  #keepTime(): void {
    const { terminal, prompts } = this.#ui;
    if (this.queue.working) {
      const tick = (): unknown => prompts.current ?? terminal.refreshSoon();
      this.#work ??= { began: Date.now(), ticker: setInterval(tick, TICK_MS) };
    } else if (this.#work) {
      clearInterval(this.#work.ticker);
      this.#work = undefined;
      if (prompts.quietMs > RING_AFTER_MS) terminal.ring();
    }
  }
}
