/** Messages for people. Each folder keeps its own in a `phrases.ts`, and a front end translates them as it shows them. */

export const LANGUAGES = ['en', 'zh', 'ja', 'pt'] as const;
export type Language = (typeof LANGUAGES)[number];

/** Messages by code, each in every language, with `{name}` placeholders. A missing language fails the type check. */
export type Catalogue = Record<string, Record<Language, string>>;

type Value = string | number | Phrase;
type Placeholders<Text> = Text extends `${string}{${infer Name}}${infer Rest}` ? Name | Placeholders<Rest> : never;
type Params<Text> = [Placeholders<Text>] extends [never] ? [] : [Record<Placeholders<Text>, Value>];

/** A message for a person, not yet in any language. */
export interface Phrase {
  /** Scripts see it in `notice` events. Nothing in weft decides anything by it. */
  code: string;
  params?: Record<string, Value>;
  template(language: Language): string;
}

/** Text that is not a phrase passes through unchanged. */
export type Translator = (message: Phrase | string) => string;

export type PhraseMaker<Messages extends Catalogue> = <Code extends keyof Messages & string>(
  code: Code,
  ...params: Params<Messages[Code]['en']>
) => Phrase;

/**
 * Returns the function that makes phrases of these messages. It takes exactly the parameters that a message names.
 * The messages are built when the first of them is shown, because building all of weft's would slow every start.
 */
export function phraseMaker<const Messages extends Catalogue>(
  build: () => Messages,
): PhraseMaker<Messages> & { messages(): Messages } {
  let built: Messages | undefined;
  const messages = (): Messages => {
    built ??= build();
    return built;
  };
  const make: PhraseMaker<Messages> = (code, ...[params]) => ({
    code,
    params,
    template: (language) => messages()[code]?.[language] ?? code,
  });
  return Object.assign(make, { messages });
}

export function translate(message: Phrase | string, language: Language): string {
  if (typeof message === 'string') return message;
  return message.template(language).replace(/\{(\w+)\}/g, (placeholder, name: string) => {
    const value = message.params?.[name] ?? placeholder;
    return typeof value === 'number' ? String(value) : translate(value, language);
  });
}

export function translator(language: Language): Translator {
  return (message) => translate(message, language);
}

/** The language of a tag such as `pt-BR` or `ja_JP.UTF-8`, if weft speaks it. */
export function languageOf(tag: string | undefined): Language | undefined {
  const base = tag?.toLowerCase().split(/[^a-z]/)[0];
  return LANGUAGES.find((language) => language === base);
}

export function localeLanguage(env: Record<string, string | undefined>): Language {
  const locale = env.LC_ALL || env.LC_MESSAGES || env.LANG;
  // Windows sets none of these. Asking Intl costs milliseconds, so it is the last resort.
  return languageOf(locale || (env.SystemRoot && Intl.DateTimeFormat().resolvedOptions().locale)) ?? 'en';
}
