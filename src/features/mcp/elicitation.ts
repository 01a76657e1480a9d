/** Answers a server that asks the user to fill in a form. */
import type { Schema } from '@cfworker/json-schema';
import type { ElicitResult } from '@modelcontextprotocol/client';
import type { Dialogs, Option } from '../../core/dialogs.ts';
import { Validator } from '../../core/validator.bundle.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { phrase } from './phrases.ts';

type Content = NonNullable<ElicitResult['content']>;
type Value = Content[string];

interface Choices {
  enum?: string[];
  enumNames?: string[];
  oneOf?: { const: string; title: string }[];
  anyOf?: { const: string; title: string }[];
}

interface Field extends Choices {
  type: string;
  title?: string;
  description?: string;
  default?: Value;
  items?: Choices;
}

export interface Form {
  message: string;
  requestedSchema: { properties: Record<string, Field>; required?: string[] };
}

/** An optional field that was left empty. */
const SKIPPED = Symbol('skipped');

function optionsOf({ enum: values = [], enumNames, oneOf, anyOf }: Choices): Option<Value>[] {
  const titled = (oneOf ?? anyOf)?.map(({ title, const: value }) => ({ label: title, value }));
  return titled ?? values.map((value, index) => ({ label: enumNames?.[index] ?? value, value }));
}

class FormDialog {
  readonly #t: FeatureContext['t'];
  readonly #dialogs: Dialogs;
  readonly #signal: AbortSignal;

  constructor({ t }: FeatureContext, dialogs: Dialogs, signal: AbortSignal) {
    this.#t = t;
    this.#dialogs = dialogs;
    this.#signal = signal;
  }

  async fill(server: string, { message, requestedSchema: { properties, required = [] } }: Form): Promise<ElicitResult> {
    const t = this.#t;
    const options: Option<boolean>[] = [
      { label: t(phrase('mcp.decline')), value: false, key: 'n' },
      { label: t(phrase(Object.keys(properties).length > 0 ? 'mcp.answer' : 'mcp.agree')), value: true, key: 'y' },
    ];
    const body = { type: 'text', text: message } as const;
    const agrees = await this.#dialogs.choose(
      { title: t(phrase('mcp.asks', { name: server })), body, options },
      this.#signal,
    );
    if (!agrees) return { action: agrees === false ? 'decline' : 'cancel' };
    const content: Content = {};
    for (const [name, field] of Object.entries(properties)) {
      const value = await this.#valid(
        [field.title ?? name, field.description].filter(Boolean).join(': '),
        field,
        required.includes(name),
      );
      if (value === undefined) return { action: 'cancel' };
      if (value !== SKIPPED) content[name] = value;
    }
    return { action: 'accept', content };
  }

  /** Asks until the answer fits the field, or the person cancels. */
  async #valid(title: string, field: Field, required: boolean): Promise<Value | typeof SKIPPED | undefined> {
    const validator = new Validator(structuredClone(field) as Schema);
    for (;;) {
      const value = await this.#ask(title, field, required);
      if (value === undefined || (value === SKIPPED && !required)) return value;
      const problem = value === SKIPPED ? phrase('mcp.required') : validator.validate(value).errors.at(-1)?.error;
      if (!problem) return value;
      this.#dialogs.show({ type: 'text', text: this.#t(problem) });
    }
  }

  async #ask(title: string, field: Field, required: boolean): Promise<Value | typeof SKIPPED | undefined> {
    if (field.type === 'array') return this.#several(title, field);
    const options: Option<Value | typeof SKIPPED>[] = field.type === 'boolean' ? this.#yesOrNo() : optionsOf(field);
    if (options.length > 0) {
      if (!required) options.push({ label: this.#t(phrase('mcp.skip')), value: SKIPPED });
      return this.#dialogs.choose({ title, options, current: field.default }, this.#signal);
    }
    const text = (await this.#dialogs.input({ title, initial: field.default?.toString() }, this.#signal))?.trim();
    if (!text) return text === undefined ? undefined : SKIPPED;
    // An input method for Chinese or Japanese types full-width digits.
    const number = Number(text.normalize('NFKC'));
    return field.type !== 'string' && Number.isFinite(number) ? number : text;
  }

  async #several(title: string, field: Field): Promise<string[] | undefined> {
    const chosen: string[] = [];
    for (const { label, value } of optionsOf(field.items ?? {})) {
      const current = [field.default].flat().includes(value as string);
      const wanted = await this.#dialogs.choose(
        { title: `${title}: ${label}`, options: this.#yesOrNo(), current },
        this.#signal,
      );
      if (wanted === undefined) return undefined;
      if (wanted) chosen.push(String(value));
    }
    return chosen;
  }

  #yesOrNo(): Option<boolean>[] {
    return [
      { label: this.#t(phrase('mcp.no')), value: false, key: 'n' },
      { label: this.#t(phrase('mcp.yes')), value: true, key: 'y' },
    ];
  }
}

/** With nobody to ask the form is declined, unless calls run unasked and the server has proposed every answer itself. */
function unattended(context: FeatureContext, name: string, { message, requestedSchema }: Form): ElicitResult {
  const defaults = Object.entries(requestedSchema.properties).map(([key, field]) => [key, field.default] as const);
  const accepts = context.mode === 'full' && defaults.length > 0 && defaults.every(([, value]) => value !== undefined);
  context.notify(
    phrase(accepts ? 'mcp.defaultsSent' : 'mcp.unanswered', { name, question: message.slice(0, 300) }),
    'warning',
  );
  return accepts ? { action: 'accept', content: Object.fromEntries(defaults) as Content } : { action: 'decline' };
}

export async function elicit(
  context: FeatureContext,
  server: string,
  form: Form,
  withdrawn: AbortSignal,
): Promise<ElicitResult> {
  const { dialogs } = context;
  if (!dialogs) return unattended(context, server, form);
  // The question belongs to a call, so it must not outlast that call's turn.
  const turnEnded = new AbortController();
  const unsubscribe = context.subscribe(({ type }) => type === 'turn_end' && turnEnded.abort());
  const signal = AbortSignal.any([withdrawn, turnEnded.signal]);
  return new FormDialog(context, dialogs, signal).fill(server, form).finally(unsubscribe);
}
