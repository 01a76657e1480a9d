/** The session's pickers in an editor: the model, the thinking level and the mode. */
import type * as Acp from '@agentclientprotocol/sdk';
import { parseChoice } from '../../config/values.ts';
import { MODES } from '../../core/gate.ts';
import { THINKING_LEVELS } from '../../core/model.ts';
import { type ModelOption, modelOptions } from '../../features/model-setup/index.ts';
import type { App } from '../../runtime/app.ts';
import { phrase } from './phrases.ts';

/** The level that leaves the choice to the provider. */
const DEFAULT = 'default';

const idOf = ({ provider, id }: Pick<ModelOption, 'provider' | 'id'>): string => `${provider}/${id}`;

export class Pickers {
  readonly #app: App;
  #models: ModelOption[] = [];

  constructor(app: App) {
    this.#app = app;
  }

  async findModels(): Promise<void> {
    this.#models = await modelOptions(this.#app);
  }

  get all(): Acp.SessionConfigOption[] {
    const { t, mode, agent, connected } = this.#app;
    const current = connected ? agent.model.info : this.#models[0];
    const unlisted = current && !this.#models.some((model) => idOf(model) === idOf(current));
    const models: ModelOption[] = [...(unlisted ? [current] : []), ...this.#models];
    const select = (
      id: 'model' | 'thinking' | 'mode',
      currentValue: string,
      options: Acp.SessionConfigSelectOption[],
    ): Acp.SessionConfigOption => ({
      type: 'select',
      id,
      name: t(phrase(`acp.picker.${id}`)),
      category: id === 'thinking' ? 'thought_level' : id,
      currentValue,
      options,
    });
    return [
      select(
        'mode',
        mode,
        MODES.map((value) => ({ value, name: value, description: t(phrase(`acp.mode.${value}`)) })),
      ),
      ...(current
        ? [
            select(
              'model',
              idOf(current),
              models.map((model) => ({ value: idOf(model), name: idOf(model), description: model.detail })),
            ),
          ]
        : []),
      select(
        'thinking',
        agent.thinking ?? DEFAULT,
        [DEFAULT, ...THINKING_LEVELS].map((value) => ({ value, name: value })),
      ),
    ];
  }

  async set(picker: string, value: string): Promise<void> {
    const app = this.#app;
    const id = parseChoice('configId', picker, ['model', 'thinking', 'mode']);
    if (id === 'mode') return app.setMode(parseChoice(id, value, MODES));
    if (id === 'thinking')
      return app.agent.setThinking(value === DEFAULT ? undefined : parseChoice(id, value, THINKING_LEVELS));
    const [provider, ...model] = value.split('/');
    await app.connect({ provider, model: model.join('/') || undefined });
  }
}
