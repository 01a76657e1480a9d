/** Hooks as Claude Code writes them. They may come from its own files, so nothing about their form is taken for granted. */

import { WeftError } from '../../core/errors.ts';
import { isJsonObject, type JsonObject } from '../../core/messages.ts';
import { exitError } from '../../host/exit-error.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { shortPath } from '../../runtime/extensions.ts';
import { conditionOf, isFaulty, matches } from './claude-filters.ts';
import { asCommand, claudeEvent, EVENTS, updatedArguments } from './claude-input.ts';
import { BLOCK, jsonAnswer, type Mask, type Program, programHook } from './commands.ts';
import { HOOK_EVENTS, type Hook, type HookAnswer, type HookEvent, type HookInput, isOutsideTurn } from './hook.ts';
import { phrase } from './phrases.ts';
import type { Ending } from './process.ts';

export interface ClaudeHookSource {
  file: string;
  /** Set for weft's own settings, whose `file` is only a name. */
  isOwn?: boolean;
  /** The value of the file's `hooks` key, unchecked. */
  hooks: unknown;
}

/**
 * The keys of a hook that need no warning. `once` is among them, because Claude Code ignores it in a settings file too.
 */
const KEYS = ['type', 'command', 'args', 'if', 'timeout', 'async', 'shell', 'onFailure', 'statusMessage', 'once'];
const TIMEOUT_S = 600;
const SHORTER_TIMEOUTS_S: Partial<Record<HookEvent, number>> = { prompt: 30, sessionEnd: 1.5 };

function answerOf({ code, stdout, stderr }: Ending, input: HookInput, mask: Mask): HookAnswer {
  const { event } = input;
  if (code === BLOCK) {
    const reason = stderr || stdout;
    if (event === 'sessionStart' || isOutsideTurn(event)) return { message: reason };
    return { block: (stdout.startsWith('{') && jsonAnswer(event, stdout)?.block) || reason };
  }
  const answer = jsonAnswer(event, stdout);
  if (code !== 0 && answer?.block === undefined) throw exitError(code, mask(stderr || stdout));
  if (answer) return { ...answer, args: answer.args && updatedArguments(input, answer.args) };
  return event === 'prompt' || event === 'sessionStart' ? { feedback: stdout } : {};
}

/**
 * The program that a hook runs, or nothing if weft cannot run it. Malformed `args` give nothing too, because running
 * the command without them, or through a shell, could do something else than was meant.
 */
function programOf(
  { type = 'command', command, args, shell }: JsonObject,
  context: FeatureContext,
): Program | undefined {
  const listed = Array.isArray(args) && args.every((word) => typeof word === 'string');
  if (type !== 'command' || typeof command !== 'string' || !(listed || args === undefined)) return undefined;
  const { find } = context.platform;
  const bash = context.platform.os === 'win32' || !find('bash') ? undefined : 'bash';
  return { command, args, shell: shell === 'powershell' ? (find('pwsh') ?? shell) : bash };
}

async function hookOf(
  context: FeatureContext,
  name: string,
  matcher: string,
  handler: JsonObject,
  lacks: (what: string) => void,
): Promise<Hook | undefined> {
  const event = EVENTS.get(name) as HookEvent;
  const program = programOf(handler, context);
  const condition = handler.if === undefined ? () => true : conditionOf(String(handler.if), context);
  const onTools = event === 'beforeTool' || event === 'afterTool';
  const kind = `${name} ${handler.type && handler.type !== 'command' ? `type: ${handler.type}` : JSON.stringify(handler)}`;
  if (!program) lacks(kind);
  else for (const key of Object.keys(handler)) if (!KEYS.includes(key)) lacks(`${name} ${key}`);
  if (isFaulty(matcher)) lacks(`${name} matcher: ${matcher}`);
  if (!condition || (handler.if !== undefined && !onTools)) lacks(`${name} if: ${handler.if}`);
  // A `PreToolUse` hook that cannot run is kept as one that always fails, so that a person approves the calls it would
  // have checked.
  if ((!program && event !== 'beforeTool') || (handler.if !== undefined && !onTools)) return undefined;
  const failing = { name: kind, run: () => Promise.reject(new WeftError(phrase('hook.cannotRun'))) };
  const runner: Pick<Hook, 'name' | 'run'> = program ? await programHook(context, program, true, answerOf) : failing;
  return {
    ...runner,
    event,
    seconds: Number(handler.timeout) || SHORTER_TIMEOUTS_S[event] || TIMEOUT_S,
    // A `SessionEnd` hook is always waited for, because weft's exit would kill it otherwise.
    background: event !== 'sessionEnd' && Boolean(handler.async || handler.asyncRewake),
    blocksOnFailure: handler.onFailure === 'block' && (onTools || event === 'prompt'),
    applies: async (input) =>
      claudeEvent(input) === name && matches(matcher, asCommand(input)) && (condition?.(asCommand(input)) ?? true),
    async run(input, signal) {
      const shown = asCommand(input);
      const answer = await runner.run(shown, signal);
      return shown === input || !answer.args
        ? answer
        : { ...answer, args: { ...input.args, text: answer.args.command } };
    },
  };
}

/**
 * Makes the hooks of these sources, and tells the user which parts weft does not support. A hook that two files give
 * runs once.
 */
export async function claudeHooks(context: FeatureContext, sources: ClaudeHookSource[]): Promise<Hook[]> {
  const made: Hook[] = [];
  const seen = new Set<string>();
  for (const { file, hooks, isOwn } of sources) {
    const lacking = new Set<string>();
    const lacks = (what: string): void => void lacking.add(what);
    if (hooks !== undefined && !isJsonObject(hooks)) lacks('hooks');
    for (const [name, groups] of Object.entries(isJsonObject(hooks) ? hooks : {})) {
      if (HOOK_EVENTS.some((own) => own === name)) continue;
      for (const group of [groups].flat()) {
        if (!EVENTS.has(name) || !isJsonObject(group) || !Array.isArray(group.hooks)) {
          lacks(name);
          continue;
        }
        const matcher = String(group.matcher ?? '');
        for (const handler of group.hooks) {
          const key = JSON.stringify([name, matcher, Object.entries(Object(handler)).sort()]);
          const hook = seen.has(key) ? undefined : await hookOf(context, name, matcher, Object(handler), lacks);
          if (hook) made.push({ ...hook, source: file });
          seen.add(key);
        }
      }
    }
    if (lacking.size === 0) continue;
    const message = phrase('hook.notHonoured', {
      file: isOwn ? file : shortPath(context.places, file),
      what: [...lacking].join('; '),
    });
    // Claude Code's own file also serves Claude Code, so there is nothing in it to mend.
    if (isOwn) context.unused.warn(message);
    else context.unused.mention(message);
  }
  return made;
}
