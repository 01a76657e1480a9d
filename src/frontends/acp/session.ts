/** One editor session: an app whose events become session updates. */

import type * as Acp from '@agentclientprotocol/sdk';
import { createQueue, untilAborted } from '../../core/abort.ts';
import { phraseOf, WeftError } from '../../core/errors.ts';
import type { AgentEvent, TurnResult } from '../../core/events.ts';
import { MODES } from '../../core/gate.ts';
import { attachment } from '../../core/messages.ts';
import { contextUsage } from '../../features/compaction/index.ts';
import { askTrust } from '../../features/trust/index.ts';
import type { App, AppOptions } from '../../runtime/app.ts';
import { connectFor, runSlashCommand } from '../../runtime/slash.ts';
import { createApp } from '../create-app.ts';
import { describeCall, markdownOf, readPrompt, replayUpdates, resultUpdate, textBlock } from './content.ts';
import { phrase } from './phrases.ts';
import { Pickers } from './pickers.ts';
import { type Editor, editorApprover, editorDialogs } from './questions.ts';
import { openThread, recordThread } from './threads.ts';

export class EditorSession {
  id = '';
  app!: App;
  pickers!: Pickers;
  readonly #client: Acp.AgentContext;
  /** Updates wait here until the editor knows the session's id. */
  #held: Acp.SessionUpdate[] | undefined = [];
  /** Whether the editor has been told the mode and the model, and so must hear of each change. */
  #knowsChoices = false;
  #lastResult: TurnResult | undefined;
  #commands = '';
  readonly #inOrder = createQueue();
  /** Fires for every prompt that has arrived, and is then replaced. */
  #stop = new AbortController();
  #trustAsked = false;
  #closed = false;

  private constructor(client: Acp.AgentContext) {
    this.#client = client;
  }

  static async open(
    client: Acp.AgentContext,
    options: Pick<AppOptions, 'cwd' | 'env' | 'overrides'>,
    storedId?: string,
  ): Promise<EditorSession> {
    const session = new EditorSession(client);
    const editor: Editor = {
      app: () => session.app,
      ask: (toolCall, choices) => session.#ask(toolCall, choices),
      send: (update) => session.#send(update),
    };
    const app = await createApp({ ...options, approve: editorApprover(editor), dialogs: editorDialogs(editor) });
    session.app = app;
    session.pickers = new Pickers(app);
    session.id = storedId ?? app.session.id;
    app.subscribe((event) => session.#translate(event));
    try {
      await app.start();
      if (storedId) await openThread(app, storedId);
      await session.pickers.findModels();
    } catch (error) {
      await app.close();
      throw error;
    }
    return session;
  }

  choices(): Pick<Acp.NewSessionResponse, 'modes' | 'configOptions'> {
    this.#knowsChoices = true;
    const modes = {
      currentModeId: this.app.mode,
      availableModes: MODES.map((id) => ({ id, name: id, description: this.app.t(phrase(`acp.mode.${id}`)) })),
    };
    return { modes, configOptions: this.pickers.all };
  }

  /** Sends the stored conversation, which the protocol wants before the answer to `session/load`. */
  async replay(): Promise<void> {
    const { session } = this.app;
    const history = session.started ? session.read((log) => [...log.history()]) : [];
    for (const update of history.flatMap((message) => replayUpdates(message, this.app.places.cwd))) {
      await this.#client.notify('session/update', { sessionId: this.id, update });
    }
  }

  /** Call once the editor has the session's id, and whenever the commands may have changed. */
  async announce(): Promise<void> {
    const held = this.#held ?? [];
    this.#held = undefined;
    for (const update of held) this.#send(update);
    const availableCommands = (await this.app.slashCommands()).map(({ name, summary, usage }) => ({
      name,
      description: this.app.t(summary),
      input: usage ? { hint: usage } : undefined,
    }));
    const commands = JSON.stringify(availableCommands);
    if (commands !== this.#commands) this.#send({ sessionUpdate: 'available_commands_update', availableCommands });
    this.#commands = commands;
  }

  /** A prompt that arrives during a turn waits for its end. */
  async prompt(blocks: Acp.ContentBlock[]): Promise<Acp.StopReason> {
    const { app } = this;
    const { signal } = this.#stop;
    return this.#inOrder(async () => {
      const { prompt, embedded } = await readPrompt(blocks);
      if (!prompt.text) throw new WeftError(phrase('library.emptyPrompt'), 'usage');
      const attachments = embedded.map((text) => attachment(app.agent.fit(text)));
      this.#lastResult = undefined;
      try {
        if (!signal.aborted) await this.#prepare(prompt.text);
        signal.throwIfAborted();
        // In the inbox, they also go with the prompt that a command stands for.
        for (const message of attachments) app.agent.inbox.add(message);
        if (!(prompt.text.startsWith('/') && (await runSlashCommand(app, prompt.text)))) await app.send(prompt);
      } catch (error) {
        if (!signal.aborted) throw error;
      } finally {
        for (const message of attachments) app.agent.inbox.remove(message);
        await this.announce();
      }
      return signal.aborted ? 'cancelled' : this.#stopReason();
    });
  }

  cancel(): void {
    this.#stop.abort();
    this.#stop = new AbortController();
    this.app.agent.interrupt();
  }

  close(): Promise<void> {
    this.#closed = true;
    this.cancel();
    return this.app.close();
  }

  /** Answers the notes that woke an idle agent. The editor shows the turn's updates, though no prompt of its own is open. */
  async #wake(): Promise<void> {
    const { app } = this;
    if (this.#closed || !app.agent.inbox.wakes) return;
    app.agent.inbox.letSleep();
    const error = await app.agent.work((turn) => app.runTurn([], turn)).then((result) => result.error, phraseOf);
    if (error) this.#paragraph(app.t(error));
  }

  async #ask(toolCall: Acp.ToolCallUpdate, options: Acp.PermissionOption[]): Promise<string | undefined> {
    const { signal } = this.#stop;
    const asking = this.#client.request('session/request_permission', { sessionId: this.id, toolCall, options });
    const answer = await untilAborted(asking, signal).catch(() => undefined);
    if (answer?.outcome.outcome === 'selected') return answer.outcome.optionId;
    // No answer is not a refusal, which the model would be told of and work on from.
    if (!signal.aborted) this.cancel();
    return undefined;
  }

  /** An editor shows no question before the first prompt, so trust is asked for then. */
  async #prepare(text: string): Promise<void> {
    const { app } = this;
    if (!this.#trustAsked && app.settings.withheld) {
      const { signal } = this.#stop;
      await askTrust(app);
      this.#trustAsked = !signal.aborted;
      if (!app.settings.withheld) {
        await app.reload();
        await this.pickers.findModels();
      }
    }
    if (!app.connected) await connectFor(app, text);
  }

  #stopReason(): Acp.StopReason {
    const { status, error, limit, refused } = this.#lastResult ?? {};
    if (status === 'interrupted') return 'cancelled';
    if (refused) return 'refusal';
    if (error && status === 'error') throw new WeftError(error);
    if (!error) return 'end_turn';
    this.#paragraph(this.app.t(error));
    return limit === 'output' ? 'max_tokens' : 'max_turn_requests';
  }

  #send(update: Acp.SessionUpdate): void {
    if (this.#held) this.#held.push(update);
    // A failed write means that the editor has gone, which closes the connection and this session with it.
    else this.#client.notify('session/update', { sessionId: this.id, update }).catch(() => {});
  }

  #paragraph(markdown: string): void {
    this.#send({ sessionUpdate: 'agent_message_chunk', content: textBlock(`\n\n${markdown}\n\n`) });
  }

  #translate(event: AgentEvent): void {
    const { cwd } = this.app.places;
    switch (event.type) {
      case 'text':
      case 'reasoning':
        this.#send({
          sessionUpdate: event.type === 'text' ? 'agent_message_chunk' : 'agent_thought_chunk',
          content: textBlock(event.delta),
        });
        break;
      case 'tool_call':
        this.#send({ sessionUpdate: 'tool_call', ...describeCall(event, cwd) });
        break;
      case 'tool_start':
        this.#send({ sessionUpdate: 'tool_call_update', toolCallId: event.id, status: 'in_progress' });
        break;
      case 'tool_result':
        this.#send(resultUpdate(event.id, event.ok, event.view ?? { type: 'text', text: event.output }, cwd));
        break;
      case 'mode_changed':
      case 'model_changed':
        if (!this.#knowsChoices) break;
        if (event.type === 'mode_changed')
          this.#send({ sessionUpdate: 'current_mode_update', currentModeId: event.mode });
        this.#send({ sessionUpdate: 'config_option_update', configOptions: this.pickers.all });
        break;
      case 'todos':
        this.#send({
          sessionUpdate: 'plan',
          entries: event.items.map(({ text, status }) => ({ content: text, status, priority: 'medium' })),
        });
        break;
      case 'retry':
        this.#paragraph(
          this.app.t(phrase('provider.retrying', { error: event.error, seconds: Math.ceil(event.delayMs / 1000) })),
        );
        break;
      case 'notice':
        this.#paragraph(this.app.t(event.phrase));
        break;
      case 'view':
        this.#paragraph(markdownOf(event.view));
        break;
      case 'inbox_changed':
        if (this.app.agent.inbox.wakes) void this.#inOrder(() => this.#wake());
        break;
      case 'session_changed':
        recordThread(this.app, this.id);
        break;
      case 'turn_end': {
        this.#lastResult = event.result;
        const { used, window } = contextUsage(this.app);
        const { cost } = this.app.ledger.total;
        this.#send({
          sessionUpdate: 'usage_update',
          used,
          size: window,
          cost: cost === undefined ? undefined : { amount: cost, currency: 'USD' },
        });
      }
    }
  }
}
