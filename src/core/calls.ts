/** The one path of every tool call: validate, prepare, decide, run inside the hooks, fit the output, log. */

import { untilAborted } from './abort.ts';
import type { Scope } from './agent.ts';
import type { Prepared } from './approval.ts';
import { CallError, messageOf } from './errors.ts';
import type { ToolCall, ToolMessage } from './messages.ts';
import { phrase } from './phrases.ts';
import { Review } from './review.ts';
import { type CallContext, mayChangeFiles, type Tool, type ToolOutput } from './tool.ts';

/** Lets an interrupted tool hand back what it has, without making the interrupt feel slow. */
const GRACE_MS = 150;
const NOT_STARTED = 'Interrupted by the user before this call ran.';
const CUT_SHORT = 'Interrupted by the user while this call ran. It may have had partial effects.';

/** Reads run side by side; any other call runs alone, in order. Every call gets exactly one result. */
export async function runCalls(scope: Scope, calls: ToolCall[]): Promise<ToolMessage[]> {
  for (const { id, name, args } of calls) scope.agent.emit({ type: 'tool_call', id, name, args });
  const results: Promise<ToolMessage>[] = [];
  const review = new Review(scope, calls, (call) => prepare(scope, call));
  for (const call of calls) {
    const prepared =
      review.stopped(call) ?? (await prepare(scope, call).catch((error: unknown) => failure(scope, error)));
    const alone =
      'action' in prepared && prepared.action.effects.some((e) => mayChangeFiles(e) || e.kind === 'exclusive');
    if (alone) await Promise.all(results);
    const output = 'action' in prepared ? execute(scope, review, call, prepared) : Promise.resolve(prepared);
    const result = output.then((done) => {
      if (done.ok === false) review.failed(call);
      return record(scope, call, done);
    });
    // A failure to log surfaces at the next await; until then it must not count as unhandled.
    result.catch(() => {});
    results.push(result);
    if (alone) await result;
  }
  return Promise.all(results);
}

/** Runs a call of weft's own, such as an attachment or a loop's check, through the same path but outside the log. */
export async function runUnlogged(scope: Scope, call: ToolCall, tool?: Tool): Promise<ToolOutput> {
  const output = await prepare(scope, call, tool).then(
    (prepared) => execute(scope, new Review(scope, [call], async () => prepared), call, prepared),
    (error: unknown) => failure(scope, error),
  );
  return { ...output, text: scope.agent.fit(output.text) };
}

/** Like `runUnlogged`, for a call that is made on the user's behalf and so is shown to them. */
export async function runShown(scope: Scope, call: ToolCall, tool?: Tool): Promise<ToolOutput> {
  const { id, name, args } = call;
  scope.agent.emit({ type: 'tool_call', id, name, args, byUser: true });
  const output = await runUnlogged(scope, call, tool);
  const { ok = true, text, view, brief } = output;
  scope.agent.emit({ type: 'tool_result', id, ok, output: text, view, brief, byUser: true });
  return output;
}

async function prepare(scope: Scope, original: ToolCall, given?: Tool): Promise<Prepared> {
  const { agent, turn } = scope;
  turn.signal.throwIfAborted();
  let call = original;
  for (const hooks of agent.hooksWith('shapeCall')) call = await hooks.shapeCall(scope, call);

  const tool = given ?? agent.tools.get(call.name);
  if (!tool)
    throw new CallError(
      'invalid',
      `No tool named "${call.name}" is available. Use one of: ${[...agent.tools.keys()].join(', ')}.`,
    );
  const { checkArguments } = await import('./arguments.ts');
  call = { ...call, args: checkArguments(tool, call) };

  const { id } = call;
  const context: CallContext = {
    id,
    agent,
    turn,
    progress: (delta) => agent.emit({ type: 'tool_progress', id, delta }),
  };
  const again: Prepared['again'] = async (args) => {
    if (args) call = { ...call, args: checkArguments(tool, { args }) };
    return { call, action: await tool.prepare(call.args, context), again };
  };
  return again();
}

async function execute(scope: Scope, review: Review, original: ToolCall, asked: Prepared): Promise<ToolOutput> {
  const { agent, turn } = scope;
  try {
    turn.signal.throwIfAborted();
    agent.emit({ type: 'tool_start', id: asked.call.id, subject: asked.action.subject });
    const permit = await review.authorize(original, asked);
    review.settle(original);
    if (!('action' in permit)) return permit;
    if (permit.action.begin) await permit.action.begin();

    const run = async (): Promise<ToolOutput> => {
      const withdrawn = await review.withdrawn(original, permit);
      if (withdrawn) return withdrawn;
      turn.signal.throwIfAborted();
      try {
        return await untilAborted(permit.action.run(permit.confinement), turn.signal, GRACE_MS);
      } catch (error) {
        return failure(scope, error, CUT_SHORT);
      }
    };
    const wrapped = agent
      .hooksWith('aroundRun')
      .reduceRight((inner, hooks) => () => hooks.aroundRun(scope, permit, inner), run);
    return await (permit.action.locked?.(wrapped, turn.signal) ?? wrapped());
  } catch (error) {
    return failure(scope, error);
  } finally {
    review.settle(original);
  }
}

function failure({ turn }: Scope, error: unknown, interrupted = NOT_STARTED): ToolOutput {
  if (turn.signal.aborted)
    return {
      ok: false,
      text: interrupted,
      brief: phrase('brief.interrupted'),
      ...(interrupted === NOT_STARTED && { refused: true }),
    };
  return { ok: false, text: messageOf(error), brief: error instanceof CallError ? error.brief : undefined };
}

function record(
  { agent }: Scope,
  call: ToolCall,
  { ok = true, text, images, view, brief, refused }: ToolOutput,
): ToolMessage {
  const output = agent.fit(text) || '(no output)';
  const message: ToolMessage = {
    role: 'tool',
    callId: call.id,
    name: call.name,
    ok,
    output,
    ...(images && { images }),
  };
  agent.transcript.append(message);
  agent.emit({ type: 'tool_result', id: call.id, ok, output, view, brief, refused });
  return message;
}
