import manifest from '../../../package.json' with { type: 'json' };
import { NoProviderError } from '../../core/errors.ts';
import { endsInInterruptedLoop } from '../../features/loop/index.ts';
import { connectOrSetUp } from '../../features/model-setup/index.ts';
import { askTrust } from '../../features/trust/index.ts';
import { isInside } from '../../host/paths.ts';
import { redirectConsole } from '../../host/stdio.ts';
import type { App } from '../../runtime/app.ts';
import type { Invocation } from '../../runtime/subcommand.ts';
import { EXIT } from '../../runtime/subcommand.ts';
import { openApp } from '../cli/invocation.ts';
import { applyResumeFlags } from '../cli/resume.ts';
import { onTermination } from '../cli/signals.ts';
import { Conversation } from './conversation.ts';
import { paceStream } from './pacing.ts';
import { phrase } from './phrases.ts';
import { createDialogs } from './prompts/dialogs.ts';
import { bold, DUMB, dim, magenta } from './style.ts';
import { linesOf, oneLine, wrap } from './text.ts';
import { theme } from './theme.ts';
import type { Ui } from './ui.ts';

const WEAVE = ['┿╂┿╂┿', '╂┿╂┿╂'];

function banner({ places: { cwd, userHome }, t }: App, width: number): string[] {
  const folder = isInside(userHome, cwd) ? `~${cwd.slice(userHome.length)}` : cwd;
  const name = `${bold('weft')} ${dim(`${manifest.version} · ${t(phrase('input.welcome'))}`)}`;
  const [upper, lower] = DUMB ? ['', ''] : WEAVE.map((row) => `${magenta(row)}  `);
  return ['', ...wrap(name, width, upper), ...wrap(oneLine(folder), width, lower)];
}

/** Resolves with the first message, if the command line gave one or a resumed loop must go on. */
async function prepare(app: App, invocation: Invocation): Promise<string> {
  await askTrust(app);
  await app.start();
  const words = await applyResumeFlags(app, invocation);
  if (!(await connectOrSetUp(app))) throw new NoProviderError();
  return words.join(' ') || (endsInInterruptedLoop(app) ? '/loop' : '');
}

export async function runConversation(invocation: Invocation, ui: Ui): Promise<number> {
  let end: (code: number) => void = () => {};
  const ended = new Promise<number>((resolve) => {
    end = resolve;
  });
  let started = false;
  const app: App = await openApp(invocation, {
    approve: (request, signal) => conversation.approvals.ask(request, signal),
    dialogs: createDialogs(ui, () => (started ? conversation.queue.agentMayPrompt : ui.draft.text !== '')),
    features: [
      { create: (context) => ({ commands: async () => (await import('./commands.ts')).terminalCommands(context) }) },
    ],
    terminal: { quit: () => end(EXIT.done), lend: (use) => ui.terminal.lend(use) },
  });
  const conversation: Conversation = new Conversation(app, ui);
  onTermination(() => end(EXIT.interrupted));
  ui.t = app.t;
  theme.chosen = app.settings.theme ?? 'auto';
  theme.detect();
  ui.terminal.print(banner(app, ui.terminal.width));
  ui.show(conversation);
  redirectConsole((text) => ui.block(linesOf(app.mask(text)).map(dim), 'log'));
  app.subscribe(paceStream(() => ui.prompts.quietMs));

  try {
    const ready = prepare(app, invocation).then((first) => {
      started = true;
      conversation.queue.start(first);
      ui.terminal.refresh();
      return ended;
    });
    return await Promise.race([ended, ready]);
  } finally {
    conversation.queue.stop();
    await app.close();
    if (app.session.messages.length > 0 && !app.session.unsaved)
      ui.block([dim(app.t(phrase('transcript.resume', { command: app.places.origin ? 'weft -w -c' : 'weft -c' })))]);
  }
}
