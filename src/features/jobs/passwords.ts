/** A program on a terminal that asks for a password gets it from the user. The model never sees the answer. */

import { note } from '../../core/messages.ts';
import type { Command } from '../../host/command.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { secrets } from '../secrets/index.ts';
import { phrase } from './phrases.ts';
import { titleOf } from './reports.ts';

const PASSWORD_PROMPT =
  /(\bpass ?(word|phrase|code)\b|\bPIN\b|密码|密碼|口令|パスワード|パスフレーズ|\bsenha\b).{0,200}[:：?›] *$/i;
/** These words count only at the end of a prompt, since `Token name:` asks for nothing secret. */
const TOKEN_PROMPT = /\b(token|secret|(api|access|secret)[ _]key|OTP) *([[(][^\])]{0,80}[\])])? *[:：?›] *$/i;
/** A line that is still being printed may look like a prompt for a moment. */
const QUIET_MS = 100;
/** A program may begin to read some time after it has printed its question. */
const LOOKS = 50;

export function showsPasswordPrompt({ screen, running, typedLine }: Command): boolean {
  if (!running || typedLine || screen?.isFullScreen !== false) return false;
  if ([PASSWORD_PROMPT, TOKEN_PROMPT].some((pattern) => pattern.test(screen.prompt))) return true;
  // In whatever words it asks, a program that reads a line without showing it wants a secret.
  const asks = /\p{L}/u.test(screen.prompt) || /[:：] *$/.test(screen.lastLine);
  return asks && screen.attention === 'reading' && screen.lineMode === 'hidden';
}

const unanswered = new WeakSet<Command>();

/** Whether it still waits for a password that nobody gave. */
export const lacksPassword = (command: Command): boolean => unanswered.has(command);

export function answerPasswordPrompts(context: FeatureContext, line: string, command: Command): void {
  const { dialogs, shell } = context;
  const ended = new AbortController();
  let asking = false;
  let looksLeft = LOOKS;

  const look = async (): Promise<void> => {
    if (asking || !command.running) return;
    const isReading = command.screen?.attention === 'reading';
    if (!showsPasswordPrompt(command)) return void (!isReading && looksLeft-- > 0 && timer.refresh());
    asking = true;
    const prompt = command.screen?.lastLine ?? '';
    const named = { line: titleOf({ line }), prompt: prompt.trim() };
    const title = context.mask(context.t(phrase('jobs.password', named)));
    const answer = await shell.waits.whileAsking(async () => dialogs?.input({ title, secret: true }, ended.signal));
    asking = false;
    // A program that has moved on meanwhile would take the password for something else.
    if (!command.running || command.screen?.lastLine !== prompt) return;
    if (answer === undefined) {
      unanswered.add(command);
      const why = dialogs ? 'the user gave none' : 'nobody can type one in this run';
      return context.agent.inbox.add(
        note('job', `\`${named.line}\` asks for a password, and ${why}. Do not guess it.`),
      );
    }
    context.feature(secrets).learn('password', answer);
    command.typePassword(answer);
  };
  const timer = setTimeout(() => look().catch(() => {}), QUIET_MS).unref();
  command.screen?.onDrawn(() => {
    unanswered.delete(command);
    looksLeft = LOOKS;
    timer.refresh();
  });
  void command.ended.then(() => ended.abort());
}
