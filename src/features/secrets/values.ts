/** Which values count as secrets. */
import { existsSync } from 'node:fs';

export type Secret = [name: string, value: string];

const MIN_LENGTH = 12;
const SECRET_NAME =
  /secret|passw|apikey|token(?!i[sz])|(key|pass|passphrase|credential|[_-]pwd?|authorization|cookie)s?(?![a-z])/;
/** `NAME=` anywhere, as after `export`, `$env:` or `#`, and `NAME:` at the start of a line. */
const ASSIGNMENT = /(?<![\w.-])([\w.-]+)[ \t]*=[ \t]*|^[ \t]*([\w.-]+)[ \t]*:[ \t]*/gm;
const QUOTED = /^(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|`([^`]*)`)/s;
const URL_PASSWORD = /:\/\/[^\s/:@]*:([^\s/@]+)@/;
const MAX_VALUE_CHARS = 20_000;
/** A value that starts amid a line runs over at most this many further assignments, which keeps the cost linear. */
const MAX_OVERLAP = 16;

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name.replace(/([a-z])([A-Z])/g, '$1_$2').toLowerCase());
}

/** A key that is known to be one may be shorter, unless it could be a word, as the dummies for local servers are. */
export function keySecrets(name: string, key: string | undefined): Secret[] {
  const value = key?.trim() ?? '';
  const distinctive = value.length >= 8 && /\d/.test(value) && /[a-z]/i.test(value);
  return value.length >= MIN_LENGTH || distinctive ? [[name, value]] : [];
}

/** Output is masked line by line, so each line of a long secret is one of its own. */
function variableSecrets(name: string, value: string): Secret[] {
  const password = URL_PASSWORD.exec(value)?.[1];
  const pieces = isSecretName(name) ? value.split(/\r?\n|\\n/) : [];
  return [...pieces, password ?? '']
    .map((piece) => piece.trim().replace(/^(Bearer|Basic|Token) +(?=.{12})/i, ''))
    .filter((piece) => piece.length >= MIN_LENGTH && !/^-----[A-Z ]+-----$|^\$\{\w+\}$/.test(piece))
    .filter((piece) => !(/^([A-Z]:)?[\\/]/.test(piece) && existsSync(piece)))
    .map((piece) => [name, piece]);
}

/** Of an environment or a set of headers. */
export function secretsAmong(variables: Record<string, string | undefined> = {}): Secret[] {
  return Object.entries(variables).flatMap(([name, value]) =>
    value && value.length >= MIN_LENGTH ? variableSecrets(name, value) : [],
  );
}

/** Programs disagree on quotes, escapes and where a value ends, so every reading counts. */
function readingsOf(rest: string): string[] {
  const quoted = QUOTED.exec(rest)?.slice(1).join('');
  if (quoted !== undefined) return [quoted, quoted.replace(/\\(["\\$])/g, '$1')];
  const bare = (rest.split(/[\r\n]/, 1)[0] ?? '').replace(/^(["'`“‘]|\$\{\w+:?[-=])/, '');
  return [/\s#/, /#/, /[\s;&"'”’}]/].map((end) => bare.split(end, 1)[0] ?? '');
}

/** Each assignment is read on its own, so that a stray quote in one cannot hide the next. */
export function secretsInDotenv(text: string): Secret[] {
  const secrets = [...text.matchAll(ASSIGNMENT)].flatMap(({ 0: head, 1: name, 2: label, index }, at, all) => {
    const firstOnLine = at === 0 || text.slice(all[at - 1]?.index, index).includes('\n');
    const end = firstOnLine ? undefined : all[at + MAX_OVERLAP]?.index;
    const rest = text.slice(index + head.length, end).slice(0, MAX_VALUE_CHARS);
    return readingsOf(rest).flatMap((value) => variableSecrets(name ?? label ?? '', value));
  });
  // Amid other output, a file saved as UTF-16 shows with a NUL after each character.
  return secrets.flatMap(([name, value]) => [value, [...value].join('\0')].map((form): Secret => [name, form]));
}

/** Goes by pairs of strings, so that comments and syntax errors do no harm. Some only say where a secret is to be found. */
export function secretsInJson(text: string): Secret[] {
  const pairs = [...text.matchAll(/"([\w.-]+)"\s*:\s*"((?:[^"\\\n]|\\.)*)"/g)];
  return pairs.flatMap(([, name = '', value = '']) => {
    if (name === 'apiKey') return keySecrets(name, value);
    return /^apiKeyEnv$|_endpoint/.test(name) || value.includes('${') ? [] : variableSecrets(name, value);
  });
}
