/** Hooks that are shell commands, in weft's own form or as written for Claude Code. */

import { untilAborted } from '../../core/abort.ts';
import type { JsonObject } from '../../core/messages.ts';
import { exitError } from '../../host/exit-error.ts';
import type { ShellRunner } from '../../host/shell-runner.ts';
import { HOOK_EVENTS, type Hook, type HookAnswer, type HookEvent, type HookInput, readAnswer } from './hook.ts';

const BLOCK = 2;
/** The shell's codes for a program that it cannot run or find. */
const NOT_RUN = [126, 127, 9009];
const CLAUDE_EVENTS = {
  beforeTool: 'PreToolUse',
  afterTool: 'PostToolUse',
  prompt: 'UserPromptSubmit',
  turnStart: 'SessionStart',
  turnEnd: 'Stop',
} as const;
const CLAUDE_TOOLS: Record<string, string> = {
  shell: 'Bash',
  read: 'Read',
  edit: 'Edit',
  write: 'Write',
  glob: 'Glob',
  grep: 'Grep',
  web_fetch: 'WebFetch',
  web_search: 'WebSearch',
  agent: 'Task',
  todo: 'TodoWrite',
};

interface Entry {
  command: string;
  match?: string;
  timeout?: number;
}

type HookSettings = Partial<
  Record<HookEvent, Entry[]> & Record<(typeof CLAUDE_EVENTS)[HookEvent], { matcher?: string; hooks: Entry[] }[]>
>;

function namesOf(tool = ''): string[] {
  return [tool, Object.hasOwn(CLAUDE_TOOLS, tool) ? String(CLAUDE_TOOLS[tool]) : tool];
}

function claudeFields(input: HookInput): JsonObject {
  const { event, tool, args, paths, ok, output } = input;
  return {
    hook_event_name: CLAUDE_EVENTS[event],
    session_id: input.session,
    stop_hook_active: input.continued,
    ...(tool && { tool_name: namesOf(tool)[1], tool_input: { file_path: paths?.[0], ...args } }),
    ...(event === 'afterTool' && { tool_response: { success: ok, output } }),
  };
}

/** The output has stderr in it too, so lines of log may surround the JSON. */
function jsonAnswer(event: HookEvent, output: string): HookAnswer | undefined {
  const lines = output.split('\n').filter((line) => line.startsWith('{'));
  for (const json of [output.slice(output.search(/^\{/m), output.lastIndexOf('}') + 1), ...lines]) {
    try {
      const answer = readAnswer(event, JSON.parse(json));
      if (answer) return answer;
    } catch {
      // Plain text.
    }
  }
  return undefined;
}

function answerOf(event: HookEvent, code: number, output: string): HookAnswer {
  if (code === BLOCK) return { block: output };
  if (code === 0) return jsonAnswer(event, output) ?? { feedback: output };
  // After a call, a failing check is the very feedback that the hook is there for.
  if (event === 'afterTool' && output && !NOT_RUN.includes(code)) return { feedback: output };
  throw exitError(code, output);
}

export function shellHooks(settings: HookSettings, shell: ShellRunner, project: string): Hook[] {
  const hookOf = (event: HookEvent, { command: line, match, timeout }: Entry, firstTurnOnly = false): Hook => ({
    event,
    name: line,
    seconds: timeout,
    applies({ tool, first }) {
      if (!tool || !match || match === '*') return !firstTurnOnly || first === true;
      const pattern = new RegExp(`^(?:${match})$`, 'i');
      return namesOf(tool).some((name) => pattern.test(name));
    },
    async run(input, signal) {
      const command = await shell.start(line, 'none', {
        input: JSON.stringify({ ...input, ...claudeFields(input) }),
        env: { WEFT_PROJECT_DIR: project, CLAUDE_PROJECT_DIR: project, WEFT_FILE: input.paths?.[0] ?? '' },
      });
      const code = await untilAborted(command.exited, signal).catch(async (error: unknown) => {
        await command.stop();
        throw error;
      });
      return answerOf(event, code, (await command.takeOutput()).trim());
    },
  });
  return HOOK_EVENTS.flatMap((event) => [
    ...(settings[event] ?? []).map((entry) => hookOf(event, entry)),
    ...(settings[CLAUDE_EVENTS[event]] ?? []).flatMap(({ matcher: match, hooks }) =>
      hooks.map((entry) => hookOf(event, { ...entry, match }, event === 'turnStart')),
    ),
  ]);
}
