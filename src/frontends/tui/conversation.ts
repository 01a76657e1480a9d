/** The scene of a running app: its events on the screen, and the keys that steer it. */

import type { Approver, Mode } from '../../core/gate.ts';
import type { App } from '../../runtime/app.ts';
import { LineQueue } from '../../runtime/line-queue.ts';
import { Composer } from './input/composer.ts';
import { phrase } from './phrases.ts';
import { Progress, spinnerRow, TICK_MS } from './progress.ts';
import { createApprover } from './prompts/approval.ts';
import type { Key } from './screen/keyboard.ts';
import { statusRows } from './status.ts';
import { DUMB, dim } from './style.ts';
import { oneLine } from './text.ts';
import { Transcript } from './transcript/transcript.ts';
import type { Scene, Ui } from './ui.ts';

const MODE_CYCLE: Mode[] = ['ask', 'edit', 'auto', 'plan'];
/** Shorter work ends while the person is still watching. */
const RING_AFTER_MS = 3000;
const WAITING_ROWS = 3;

export class Conversation implements Scene {
  readonly queue: LineQueue;
  readonly approve: Approver;
  readonly #app: App;
  readonly #ui: Ui;
  readonly #transcript: Transcript;
  readonly #composer: Composer;
  readonly #progress = new Progress();
  #work: { began: number; ticker: NodeJS.Timeout } | undefined;
  /** Ctrl+C was the last key, and found nothing to stop or clear. */
  #leaving = false;

  constructor(app: App, ui: Ui) {
    this.#app = app;
    this.#ui = ui;
    this.#transcript = new Transcript(ui, app);
    this.approve = createApprover(ui, this.#transcript);
    this.queue = new LineQueue(app, {
      echo: (line) => this.#transcript.echo(line),
      giveBack: (lines) => {
        if (lines.length > 0) ui.draft.value = [...lines, ui.draft.value].filter(Boolean).join('\n');
      },
      changed: () => {
        this.#keepTime();
        ui.terminal.refresh();
      },
    });
    this.#composer = new Composer(app, ui, (line) => this.queue.submit(line));
    app.subscribe((event) => {
      this.#transcript.handle(event);
      this.#progress.handle(event);
      this.queue.handle(event);
      ui.terminal.refreshSoon();
    });
  }

  tail(width: number): string[] {
    return this.#transcript.tail(width);
  }

  progress(width: number): string[] {
    const { t } = this.#app;
    const todos = this.#progress.todoRows();
    if (DUMB) return todos;
    const waiting = this.queue.waiting.slice(-WAITING_ROWS);
    const rows = [
      ...this.#transcript.running(width),
      ...todos,
      ...waiting.map((line) => dim(`› ${this.#app.mask(oneLine(line))}`)),
    ];
    const doing = this.#progress.doing ?? (this.#app.agent.busy ? phrase('progress.working') : undefined);
    const elapsed = this.#work ? Date.now() - this.#work.began : 0;
    if (doing) rows.push(spinnerRow(this.#transcript.say(doing), elapsed, t(phrase('progress.interrupt'))));
    return this.#leaving ? [...rows, dim(t(phrase('input.quitAgain')))] : rows;
  }

  status(width: number): string[] {
    return DUMB && this.queue.working ? [] : statusRows(this.#app, width);
  }

  menu(width: number): string[] {
    return DUMB ? [] : this.#composer.menuRows(width);
  }

  press(key: Key): void {
    const app = this.#app;
    const { name } = key;
    const leaving = this.#leaving;
    this.#leaving = false;
    if (name === 'ctrl+d' && !this.#ui.draft.text) app.terminal?.quit();
    else if (this.#composer.press(key)) return;
    else if (name === 'escape' || (name === 'ctrl+c' && app.agent.busy)) this.queue.interrupt();
    else if (name === 'ctrl+c') this.#clearOrQuit(leaving);
    else if (name === 'shift+tab') app.setMode(MODE_CYCLE[MODE_CYCLE.indexOf(app.mode) + 1] ?? 'ask');
    else if (name === 'ctrl+p') this.queue.submit('/model');
    else if (name === 'ctrl+o') this.#transcript.toggleFolding();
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
