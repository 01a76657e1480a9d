/** The requests for approval that are open: the one in the panel, and those that wait in the background. */

import { basename } from 'node:path';
import { uptimeMs } from '../../../core/clock.ts';
import { phraseOf } from '../../../core/errors.ts';
import type { Approval, ApprovalRequest } from '../../../core/gate.ts';
import type { App } from '../../../runtime/app.ts';
import { namesCommand } from '../../../runtime/slash.ts';
import { editExternally } from '../input/external-editor.ts';
import { yellow } from '../style.ts';
import { clip, oneLine, widthOf } from '../text.ts';
import type { Transcript } from '../transcript/transcript.ts';
import type { Ui } from '../ui.ts';
import { answerLetter, Panel } from './panel.ts';
import { phrase } from './phrases.ts';
import type { Entry } from './selection.ts';

/** An answer that comes this soon after a panel has closed was meant for a panel. */
const STRAY_MS = 3000;

interface Open {
  request: ApprovalRequest;
  settle(approval: Approval): void;
  /** Set while it waits in the background. */
  show?(): void;
  panel?: Panel;
}

export class Approvals {
  readonly #ui: Ui;
  readonly #app: App;
  readonly #transcript: Transcript;
  readonly #interrupt: () => void;
  readonly #open = new Set<Open>();
  /** By call, what is in the scrollback of the questions that are being decided again. */
  readonly #printed = new Map<string, string>();
  #closedAt = -Infinity;
  #askedInTurn = false;

  constructor(ui: Ui, app: App, transcript: Transcript, interrupt: () => void) {
    this.#interrupt = interrupt;
    this.#ui = ui;
    this.#app = app;
    this.#transcript = transcript;
    app.subscribe(({ type }) => {
      if (type === 'mode_changed') this.decideAgain();
      if (type === 'turn_end') this.#askedInTurn = false;
    });
  }

  get count(): number {
    return this.#open.size;
  }

  ask(request: ApprovalRequest, signal: AbortSignal): Promise<Approval> {
    const { terminal, prompts, draft } = this.#ui;
    return new Promise((resolve) => {
      const closed = new AbortController();
      const decline = (): void => settle({ choice: 'no' });
      const settle = (approval: Approval): void => {
        if (!this.#open.delete(open)) return;
        signal.removeEventListener('abort', decline);
        if (approval.choice !== 'again') this.#closePreviews(request, approval);
        if (!open.show) {
          this.#closedAt = uptimeMs();
          this.#askedInTurn = this.#app.agent.busy;
          if (answerLetter(draft.text)) draft.take();
        }
        resolve(approval);
        closed.abort();
        terminal.refresh();
      };
      const show = (): void => {
        open.show = undefined;
        const stop = (): void => {
          decline();
          if (!request.agent.background) this.#interrupt();
        };
        const host = { settle, stop, print: this.#print, amend: this.#amend };
        const panel = new Panel(this.#ui, request, host);
        open.panel = panel;
        void prompts.ask(() => panel, closed.signal);
      };
      const open: Open = { request, settle, show };
      this.#open.add(open);
      signal.addEventListener('abort', decline);
      if (!request.agent.background) show();
      else {
        terminal.ring();
        terminal.refresh();
      }
    });
  }

  /**
   * The mode or the rules may have changed, so each question goes back to the gate. One that the person has begun to cut
   * down stays, or the whole of it might now run unasked.
   */
  decideAgain(): void {
    for (const { settle, panel } of [...this.#open]) if (!panel?.isCutDown) settle({ choice: 'again' });
  }

  /** Returns false if no request waits in the background. */
  openWaiting(): boolean {
    const show = [...this.#open].find((open) => open.show)?.show;
    show?.();
    return show !== undefined;
  }

  waitingRows(): string[] {
    return [...this.#open].flatMap(({ request: { agent, items }, show }) => {
      if (!show) return [];
      const { width, t } = this.#ui.look;
      const row = (subject: string): string =>
        `? ${t(phrase('approval.waits', { name: oneLine(agent.name ?? 'weft'), subject }))}`;
      // The subject gives way, so that the key at the end of the row stays in view.
      return yellow(row(clip(oneLine(items[0]?.subject ?? ''), Math.max(1, width - widthOf(row('')) - 1))));
    });
  }

  /** Calls `submit` unless the line, which no panel has taken, was meant for one after all. */
  sift(line: string, submit: () => void): void {
    // An answer that came too soon for the next panel, or too late for the last, is no message.
    if (answerLetter(line) && (this.#askedInTurn || uptimeMs() - this.#closedAt < STRAY_MS)) return;
    const open = [...this.#open].find(({ panel }) => panel && panel === this.#ui.prompts.current);
    if (!open || open.panel?.holdsMessage || !/^\/\S+\s/.test(line)) submit();
    // A note may begin like a command, as in "/health should return 200".
    else
      namesCommand(this.#app, line).then((is) => (is ? submit() : open.settle({ choice: 'no', note: line })), submit);
  }

  /** A result need not repeat what the scrollback shows already, unless something else was applied. */
  #closePreviews({ items }: ApprovalRequest, { amended }: Approval): void {
    for (const [index, { call }] of items.entries()) {
      if (amended?.[index] !== undefined) this.#transcript.forgetPreview(call.id);
      this.#printed.delete(call.id);
    }
  }

  readonly #print = ({ item: { call, laterCalls = [] } }: Entry, rows: string[]): void => {
    const text = rows.slice(1).join('\n');
    if (this.#printed.get(call.id) === text) return;
    this.#printed.set(call.id, text);
    this.#transcript.showPreview([call.id, ...laterCalls], rows);
  };

  readonly #amend = async (entry: Entry): Promise<void> => {
    const real = entry.item.unmasked?.();
    if (!real) return;
    const text = (entry.amendedText() ?? real.after ?? '').replaceAll('\r\n', '\n');
    try {
      const edited = await this.#ui.terminal.lend(() => editExternally(text, basename(real.path)));
      if (edited !== undefined && edited !== text) entry.amend(edited, this.#app.mask);
    } catch (error) {
      this.#app.notify(phraseOf(error), 'error');
    }
  };
}
