/** A program on a terminal that asks for a password gets it from the user. The model never sees the answer. */

import type { Command } from '../../host/command.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { secrets } from '../secrets/index.ts';
import { phrase } from './phrases.ts';
import { titleOf } from './reports.ts';

const PASSWORD_PROMPT =
  /(\bpass ?(word|phrase|code)\b|\bPIN\b|密码|密碼|口令|パスワード|パスフレーズ|\bsenha\b).{0,200}[:：?›] *$/i;
/** A line that is still being printed may look like a prompt for a moment. */
const QUIET_MS = 100;

export function answerPasswordPrompts(context: FeatureContext, line: string, command: Command): void {
  const { dialogs, shell } = context;
  const { screen } = command;
  if (!dialogs || !screen) return;
  const ended = new AbortController();
  let asking = false;

  const look = async (): Promise<void> => {
    const { prompt } = screen;
    if (asking || screen.isFullScreen || !command.running || !PASSWORD_PROMPT.test(prompt)) return;
    asking = true;
    const title = context.t(phrase('jobs.password', { line: titleOf({ line }), prompt: prompt.trim() }));
    const answer = await shell.waits.whileAsking(() =>
      dialogs.input({ title: context.mask(title), secret: true }, ended.signal),
    );
    asking = false;
    // A program that has moved on meanwhile would take the password for something else.
    if (answer === undefined || screen.prompt !== prompt) return;
    context.feature(secrets).learn('password', answer);
    command.typePassword(answer);
  };
  const timer = setTimeout(() => look().catch(() => {}), QUIET_MS).unref();
  screen.onDrawn(() => timer.refresh());
  void command.ended.then(() => ended.abort());
}
