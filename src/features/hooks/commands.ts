/** Hooks that are commands. The event reaches them on stdin and in variables, and never as part of a command line. */

import { WeftError } from '../../core/errors.ts';
import { exitError } from '../../host/exit-error.ts';
import { chooseShell, type Launch } from '../../host/shell.ts';
import { UNATTENDED } from '../../host/shell-runner.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { pinCode } from '../trust/index.ts';
import { claudeFields, claudeNames } from './claude-input.ts';
import { HOOK_EVENTS, type Hook, type HookAnswer, type HookEvent, type HookInput, readAnswer } from './hook.ts';
import { phrase } from './phrases.ts';
import { type Ending, runProgram } from './process.ts';

export const BLOCK = 2;
/** The shell's codes for a program that it cannot run or find. */
const NOT_RUN = [126, 127, 9009];
/** A shell or interpreter with only such arguments reads its script from its input, which here holds the model's text. */
const INTERPRETER = String.raw`(?:(?:ba|z|da|k|fi|pw)?sh|node|python[\d.]*|ruby|perl|php)(?:\.exe)?`;
const OPTIONS = String.raw`(?: +(?:-[a-z]*o \w+|(?!--test|--version)-[-a-z]*))*`;
const FROM_INPUT = '(?: +(?:-|/dev/stdin|(?<=sh +)-[a-z]*s[a-z]*)(?: .*)?)?';
const BARE_INTERPRETER = new RegExp(
  String.raw`^(?:(?:\S*/)?env |exec |\w+=\S* )*(?:\S*[\\/])?${INTERPRETER}${OPTIONS}${FROM_INPUT}$`,
  's',
);

/**
 * Masks secrets. It is applied before an error's text is cut, because a secret that is cut may no longer be recognised.
 */
export type Mask = (text: string) => string;

export interface Program {
  command: string;
  /** With these, no shell is involved. */
  args?: string[];
  /** Replaces the shell that weft runs commands with. */
  shell?: string;
}

/** Makes the name, the trust check and the `run` of a hook that starts a program. */
export async function programHook(
  context: FeatureContext,
  { command, args, shell }: Program,
  separateStderr: boolean,
  answerOf: (ending: Ending, input: HookInput, mask: Mask) => HookAnswer,
): Promise<Pick<Hook, 'name' | 'check' | 'run'>> {
  const { places, platform } = context;
  const name = [command, ...(args ?? [])].join(' ');
  const words =
    args && [command, ...args].map((word) => word.replace(/\$\{(CLAUDE|WEFT)_PROJECT_DIR\}/g, () => places.project));
  function launch(): Launch {
    if (BARE_INTERPRETER.test(name.trim())) throw new WeftError(phrase('hook.noScript'));
    if (!words) return (shell ? chooseShell(platform, shell) : context.shell.program).launch(command, separateStderr);
    const [file = '', ...rest] = words;
    return { file: platform.find(file) ?? file, args: rest };
  }
  let saidConfined = false;
  async function confined(plain: Launch): Promise<Launch> {
    if (context.mode !== 'auto' || !(await (await import('./confine.ts')).belongsInSandbox(context, words ?? command)))
      return plain;
    if (!saidConfined) context.notify(phrase('hook.confined', { name }));
    saidConfined = true;
    return context.sandbox.wrap(plain, 'project');
  }
  return {
    name,
    check: await pinCode(context, words ?? command),
    async run(input, signal) {
      const folders = { PWD: places.cwd, WEFT_PROJECT_DIR: places.project, CLAUDE_PROJECT_DIR: places.project };
      const env = { ...context.childEnv(), ...UNATTENDED, ...folders, WEFT_FILE: input.paths?.[0] ?? '' };
      const json = JSON.stringify({ ...input, ...claudeFields(input, context) });
      const ending = await runProgram(await confined(launch()), {
        cwd: places.cwd,
        env,
        platform,
        input: json,
        signal,
      });
      return answerOf(ending, input, context.mask);
    },
  };
}

/**
 * Finds a hook's JSON answer, which may have lines of log around it. It throws for one that cannot be parsed, because a
 * garbled refusal must not let the call through.
 */
export function jsonAnswer(event: HookEvent, output: string): HookAnswer | undefined {
  const lines = output.split('\n').filter((line) => line.startsWith('{'));
  let parsed = false;
  for (const json of [output.slice(output.search(/^\{/m), output.lastIndexOf('}') + 1), ...lines]) {
    let value: unknown;
    try {
      value = JSON.parse(json);
    } catch {
      continue;
    }
    parsed = true;
    const answer = readAnswer(event, value);
    if (answer) return answer;
  }
  if (!parsed && /^\{\s*"?(block|decision|hookSpecificOutput|continue)\b/m.test(output))
    throw new WeftError(phrase('hook.badAnswer', { answer: output }));
  return undefined;
}

function ownAnswer({ code, stdout, stderr }: Ending, { event }: HookInput, mask: Mask): HookAnswer {
  const output = [stdout, stderr].filter(Boolean).join('\n');
  if (code === BLOCK) return { block: output };
  if (code === 0) return jsonAnswer(event, output) ?? { feedback: output };
  // After a call, a failing check is the very feedback that the hook is there for.
  if (event === 'afterTool' && output && !NOT_RUN.includes(code)) return { feedback: output };
  throw exitError(code, mask(output));
}

/** The hooks that the settings give in weft's own form. */
export function commandHooks(context: FeatureContext): Promise<Hook[]> {
  const entries = HOOK_EVENTS.flatMap((event) =>
    (context.settings.hooks?.[event] ?? []).map((entry) => ({ ...entry, event })),
  );
  return Promise.all(
    entries.map(async ({ event, match, timeout, ...program }) => ({
      ...(await programHook(context, program, false, ownAnswer)),
      event,
      seconds: timeout,
      applies: ({ tool }: HookInput) =>
        !tool ||
        !match ||
        match === '*' ||
        [tool, ...claudeNames(tool)].some((name) => new RegExp(`^(?:${match})$`, 'i').test(name)),
    })),
  );
}
