import { isJsonObject, type JsonObject } from '../../core/messages.ts';
import { objectSchema, type Tool } from '../../core/tool.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { describeArguments } from '../../runtime/extensions.ts';
import { type Reach, withReach } from './reach.ts';

const DEFAULT_TIMEOUT_S = 120;
const PERMISSIONS = ['read', 'write', 'execute'] as const;

/** A tool as a plugin or a user of the library writes it. */
export interface PluginTool {
  /** At most 64 letters, digits, `_` and `-`, starting with a letter or `_`. */
  name: string;
  description: string;
  /** What the tool may do, which decides when it needs approval. `execute` unless set. */
  permission?: (typeof PERMISSIONS)[number];
  /** A JSON Schema of an object. A call that does not fit it never reaches `execute`. */
  parameters?: JsonObject;
  /** Seconds, 120 unless set. */
  timeout?: number;
  /** Returns text, or any value, which the model gets as JSON. An error that it throws is the call's result. */
  execute(args: JsonObject, context: Reach & { progress(text: string): void }): unknown;
}

/** Plugins are plain JavaScript, so nothing has checked their types. */
function flawOf({
  name,
  description,
  permission = 'execute',
  parameters,
  execute,
  ...rest
}: PluginTool): string | undefined {
  if (typeof name !== 'string' || !/^[a-z_][\w-]{0,63}$/i.test(name))
    return 'name must be 1 to 64 of a-z, 0-9, _ and -';
  if (typeof description !== 'string') return 'description must be text';
  if (!PERMISSIONS.includes(permission)) return `permission must be one of ${PERMISSIONS.join(', ')}`;
  const misnamed = Object.keys(rest).find((key) => /schema$|^(args|params)$/i.test(key));
  if (misnamed && !parameters) return `${misnamed} must be called parameters`;
  if (parameters !== undefined && !(isJsonObject(parameters) && (parameters.type ?? 'object') === 'object'))
    return 'parameters must be the JSON Schema of an object';
  return typeof execute === 'function' ? undefined : 'execute must be a function';
}

export function resultText(result: unknown): string {
  return typeof result === 'string' ? result : (JSON.stringify(result) ?? '');
}

/** Throws if the definition is one that a provider would refuse. */
export function toolFromPlugin(context: FeatureContext, spec: PluginTool): Tool {
  const flaw = flawOf(spec);
  if (flaw) throw new Error(`tool ${JSON.stringify(spec.name)}: ${flaw}`);
  const { name, description, permission: access = 'execute' } = spec;
  return {
    name,
    description,
    parameters: JSON.parse(JSON.stringify({ ...objectSchema({}), ...spec.parameters })),
    prepare: (args, { agent, turn, progress }) => ({
      effects: [{ kind: 'opaque', name, access }],
      ...describeArguments(args),
      async run() {
        // The arguments belong to the logged reply, which must not change.
        const execute = (reach: Reach): unknown =>
          spec.execute(structuredClone(args), {
            ...reach,
            progress: (text) => progress(agent.fit(String(text))),
          });
        const result = await withReach(context, { agent, turn }, spec.timeout ?? DEFAULT_TIMEOUT_S, execute);
        return { text: resultText(result) };
      },
    }),
  };
}
