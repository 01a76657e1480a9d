import { defineTool, type Effect, objectSchema, type Tool, type ToolOutput } from '../../core/tool.ts';
import type { Job, ShellRunner } from '../../host/shell-runner.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { type JobReports, titleOf } from './reports.ts';

export interface JobArgs {
  id: string;
  action: 'output' | 'wait' | 'input' | 'stop';
  text?: string;
  until?: string;
  timeout?: number;
}

const CTRL_C = '\x03';

export function describeRunningJobs({ runningJobs }: ShellRunner): string | undefined {
  return runningJobs.length > 0
    ? `Running jobs:\n${runningJobs.map(({ id, line }) => `${id}: ${line}`).join('\n')}`
    : undefined;
}

/** Models often spell a lone control key out, as `^C`, `ctrl+d` or `\x03`. */
function keysOf(text: string): string {
  const [, letter, code] =
    /^(?:(?:\^|<?(?:ctrl|c)[+-](?=[a-z]))([a-z[\\])>?|\\(?:x|u00)([01][\da-f]))$/i.exec(text) ?? [];
  if (letter) return String.fromCharCode(letter.charCodeAt(0) & 0x1f);
  return code ? String.fromCharCode(Number.parseInt(code, 16)) : text;
}

/** Control keys as a terminal echoes them, so that a person sees all that would be typed. */
function spelledOut(keys: string): string {
  return keys
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n]/gu, (key) => `^${String.fromCharCode(key.charCodeAt(0) ^ 0x40)}`);
}

function inputEffect({ id, line, confinement, command }: Job, keys: string): Effect {
  if (!keys) throw new Error('Give the text to type. \\n is Enter, and \\u0003 is Ctrl+C.');
  if (!command.running) throw new Error(`Job ${id} has ended.`);
  // Interrupting does no more than stopping would.
  if (keys === CTRL_C) return { kind: 'exclusive' };
  if (!command.takesInput) throw new Error(`Job ${id} takes no input. Start the command with tty: true.`);
  // A line that is typed in pieces is judged as a whole.
  const typed = (command.typedLine + keys).replace(/\r\n?/g, '\n');
  return { kind: 'command', command: typed, typedInto: { line, confinement } };
}

export function jobTool(context: FeatureContext, reports: JobReports): Tool {
  const { shell } = context;
  return defineTool<JobArgs>({
    name: 'job',
    description: 'Read a job, wait for its end or the regex `until`, type `text` (\\n is Enter), or stop it.',
    lean: 'omitted',
    parameters: objectSchema(
      {
        id: { type: 'string' },
        action: { type: 'string', enum: ['output', 'wait', 'input', 'stop'] },
        text: { type: 'string' },
        until: { type: 'string' },
        timeout: { type: 'number' },
      },
      ['id', 'action'],
    ),
    prepare(args, call) {
      const job = shell.jobs.get(args.id.replace(/^\D+/, ''));
      if (!job) throw new Error(`There is no job "${args.id}". ${describeRunningJobs(shell) ?? 'None is running.'}`);
      const { action } = args;
      const text = keysOf(args.text ?? '');
      const subject = `${action} ${job.id}: ${titleOf(job)}`;
      const run = (): Promise<ToolOutput> =>
        reports.attend(job, async () => (await import('./reader.ts')).actOnJob(context, job, { ...args, text }, call));
      // The calls that follow a wait are meant to run after it.
      if (action !== 'input') return { effects: action === 'output' ? [] : [{ kind: 'exclusive' }], subject, run };
      return {
        effects: [inputEffect(job, text)],
        subject: `${subject} < ${spelledOut(text).trimEnd()}`,
        preview: () => ({ type: 'command', text: spelledOut(job.command.typedLine + text).replace(/\n$/, ' ⏎') }),
        run,
      };
    },
  });
}
