/** Starts a language server. It runs the project's code, so it goes in the read-only sandbox, or else needs a yes. */
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Scope } from '../../core/agent.ts';
import { runUnlogged } from '../../core/calls.ts';
import { type Effect, objectSchema, type Tool } from '../../core/tool.ts';
import { adoptTree, newTreeTag, signalTree, TREE_VARIABLE } from '../../host/process-tree.ts';
import type { Launch } from '../../host/shell.ts';
import { quote } from '../../policy/rules.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { crossSpawn } from './jsonrpc.bundle.ts';
import { phrase } from './phrases.ts';
import type { ServerSpec } from './servers.ts';

/** Keeps the servers' own tools from downloading anything. */
const OFFLINE = {
  GOTOOLCHAIN: 'local',
  GOPROXY: 'off',
  CARGO_NET_OFFLINE: 'true',
  RUSTUP_AUTO_INSTALL: '0',
  npm_config_offline: 'true',
};

export interface ServerProcess {
  child: ChildProcessWithoutNullStreams;
  /** Ends it and all that it started. */
  stop(): void;
}

/** Asks as for a command. With nobody to ask it is a no, but one that does not count against the run, since no task needs it. */
async function isAllowed(
  context: FeatureContext,
  scope: Scope,
  { name, command: words }: ServerSpec,
): Promise<boolean> {
  const command = words.map(quote).join(' ');
  const effects: Effect[] = [{ kind: 'command', command }];
  const { decision } = await scope.agent.gate.decide('shell', effects);
  if (decision !== 'ask' || !scope.agent.approve) return decision === 'allow';
  context.notify(phrase('diagnostics.unconfined', { name }));
  const question: Tool = {
    name: 'shell',
    description: '',
    parameters: objectSchema({}),
    prepare: () => ({
      effects,
      subject: command,
      preview: () => ({ type: 'command', text: command }),
      run: () => ({ text: '' }),
    }),
  };
  const { ok = true } = await runUnlogged(
    scope,
    { type: 'call', id: `server-${name}`, name: 'shell', args: { command } },
    question,
  );
  return ok;
}

/** Nothing if the server may not run. */
export async function launchFor(context: FeatureContext, scope: Scope, spec: ServerSpec): Promise<Launch | undefined> {
  const [file, ...args] = spec.command;
  if (!(await context.sandbox.problem('read-only'))) return context.sandbox.wrap({ file, args }, 'read-only');
  return (await isAllowed(context, scope, spec)) ? { file, args } : undefined;
}

export function startProcess(context: FeatureContext, { file, args, env, release }: Launch): ServerProcess {
  const tag = newTreeTag();
  const child = crossSpawn(file, args, {
    cwd: context.places.project,
    env: { ...context.childEnv(), ...OFFLINE, ...env, [TREE_VARIABLE]: tag },
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  const tree = child.pid === undefined ? undefined : { pid: child.pid, tag };
  const disown = tree && adoptTree(tree, { isLasting: true });
  return {
    child,
    stop() {
      if (tree) signalTree(tree, 'SIGKILL');
      disown?.();
      release?.();
    },
  };
}
