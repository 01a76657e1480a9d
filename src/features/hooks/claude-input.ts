/** Tools, arguments and events under the names that hooks written for Claude Code expect. */

import type { Mode } from '../../core/gate.ts';
import { isJsonObject, type JsonObject } from '../../core/messages.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { HookEvent, HookInput } from './hook.ts';

export const EVENTS = new Map<string, HookEvent>([
  ['PreToolUse', 'beforeTool'],
  ['PostToolUse', 'afterTool'],
  ['PostToolUseFailure', 'afterTool'],
  ['UserPromptSubmit', 'prompt'],
  ['SessionStart', 'sessionStart'],
  ['Stop', 'turnEnd'],
  ['StopFailure', 'turnEnd'],
  ['SubagentStop', 'subagentEnd'],
  ['SessionEnd', 'sessionEnd'],
  ['Notification', 'notification'],
]);
/** The first name is today's; the others are older ones that matchers still use. */
const TOOLS = new Map([
  ['shell', ['Bash']],
  ['read', ['Read']],
  ['edit', ['Edit', 'MultiEdit']],
  ['write', ['Write']],
  ['list', ['LS']],
  ['glob', ['Glob']],
  ['grep', ['Grep']],
  ['web_fetch', ['WebFetch']],
  ['web_search', ['WebSearch']],
  ['agent', ['Agent', 'Task']],
  ['todo', ['TodoWrite']],
  ['ask', ['AskUserQuestion']],
]);
const FILE_PATH = { file_path: 'path' };
/** By tool: Claude Code's name for an argument, and weft's. */
const ARGUMENTS = new Map<string, Record<string, string>>([
  ['read', FILE_PATH],
  ['edit', FILE_PATH],
  ['write', FILE_PATH],
  ['shell', { run_in_background: 'background', dangerouslyDisableSandbox: 'unsandboxed' }],
  ['grep', { '-i': 'ignore_case', '-C': 'context' }],
  ['agent', { prompt: 'task', subagent_type: 'name', run_in_background: 'background' }],
]);
const MODES: Record<Mode, string> = {
  plan: 'plan',
  ask: 'default',
  edit: 'acceptEdits',
  auto: 'auto',
  full: 'bypassPermissions',
};

export const KNOWN_TOOLS = [...TOOLS].flat(2);

export function claudeNames(tool: string): string[] {
  return TOOLS.get(tool) ?? [tool];
}

export function claudeEvent({ event, ok, status }: HookInput): string {
  if (event === 'afterTool') return ok ? 'PostToolUse' : 'PostToolUseFailure';
  if (event === 'turnEnd') return status === 'done' ? 'Stop' : 'StopFailure';
  return [...EVENTS].find(([, own]) => own === event)?.[0] ?? 'SessionStart';
}

/** Keys that are typed into a job may be a command, so a guard for `Bash` is shown them as one. */
export function asCommand(input: HookInput): HookInput {
  const { tool, args } = input;
  return tool === 'job' && args?.action === 'input' ? { ...input, tool: 'shell', args: { command: args.text } } : input;
}

function toolInput({ tool = '', args = {}, paths }: HookInput): JsonObject {
  const renamed = Object.entries(ARGUMENTS.get(tool) ?? {}).map(([theirs, ours]) => [theirs, args[ours]]);
  const input: JsonObject = { ...args, ...Object.fromEntries(renamed), ...(paths?.[0] && { file_path: paths[0] }) };
  if (tool === 'shell' && typeof args.timeout === 'number') input.timeout = args.timeout * 1000;
  // A guard that looks at `new_string` must see the text of every edit in a list.
  if (tool === 'edit' && Array.isArray(args.edits)) {
    const edits = [args, ...args.edits.filter(isJsonObject)];
    for (const key of ['old_string', 'new_string']) input[key] = edits.flatMap((edit) => edit[key] ?? []).join('\n');
  }
  return input;
}

/** weft's arguments for a call whose `tool_input` a hook has replaced. */
export function updatedArguments(call: HookInput, updated: JsonObject): JsonObject {
  const before = toolInput(call);
  const args = { ...call.args };
  for (const [key, value] of Object.entries(updated)) {
    if (JSON.stringify(value) === JSON.stringify(before[key])) continue;
    const inMilliseconds = call.tool === 'shell' && key === 'timeout';
    args[ARGUMENTS.get(call.tool ?? '')?.[key] ?? key] = inMilliseconds ? Number(value) / 1000 : value;
  }
  return args;
}

export function claudeFields(input: HookInput, { session, mode, connected }: FeatureContext): JsonObject {
  const { event, tool, paths, ok, output } = input;
  const streams = tool === 'shell' && { stdout: output, stderr: '', interrupted: false };
  return {
    hook_event_name: claudeEvent(input),
    session_id: input.session_id ?? session.id,
    transcript_path: input.transcript_path ?? session.path,
    permission_mode: MODES[mode],
    agent_id: input.agent,
    ...(event === 'sessionStart' && { model: connected?.main.info.id }),
    ...((event === 'turnEnd' || event === 'subagentEnd') && {
      stop_hook_active: input.continued,
      last_assistant_message: input.text,
    }),
    ...(event === 'subagentEnd' && { agent_type: input.source }),
    ...(tool && { tool_name: claudeNames(tool)[0], tool_input: toolInput(input), tool_use_id: input.id }),
    ...(event === 'afterTool' && { tool_response: { success: ok, output, filePath: paths?.[0], ...streams } }),
    ...(ok === false && { error: output }),
  };
}

/** weft's name for a tool that Claude Code names so, in any letter case. Any other name stays as it is. */
export function ownToolName(name: string): string {
  const wanted = name.toLowerCase();
  return [...TOOLS].find((names) => names.flat().some((one) => one.toLowerCase() === wanted))?.[0] ?? name;
}
