import { WeftError } from '../../core/errors.ts';
import { isJsonObject } from '../../core/messages.ts';
import { commandName } from '../../host/markdown-files.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { causeOf } from '../../runtime/extensions.ts';
import type { SlashCommand } from '../../runtime/feature.ts';
import type { PluginCommand } from './load.ts';
import { phrase } from './phrases.ts';
import { withReach } from './reach.ts';
import { resultText } from './tool.ts';

const COMMAND_LIMIT_S = 600;

export function commandFromPlugin(context: FeatureContext, command: PluginCommand): SlashCommand {
  const { name, description = name, usage } = command;
  async function expand(argument: string): Promise<string | { answer: string }> {
    const { agent } = context;
    const result = await agent.work((turn) =>
      withReach(context, { agent, turn }, COMMAND_LIMIT_S, (reach) => command.execute(argument, reach)).catch(
        (error) => {
          if (!turn.signal.aborted) throw new WeftError(phrase('extension.failed', { name, cause: causeOf(error) }));
        },
      ),
    );
    if (isJsonObject(result) && result.prompt) return String(result.prompt);
    return { answer: context.mask(resultText(result)) };
  }
  return {
    name: commandName(name.replace(/^\//, '')),
    summary: String(description),
    usage,
    expand,
    async run(argument) {
      const result = await expand(argument);
      if (typeof result === 'string') await context.send(result);
      else if (result.answer) context.emit({ type: 'view', view: { type: 'markdown', text: result.answer } });
    },
  };
}
