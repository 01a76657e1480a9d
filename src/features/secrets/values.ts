/** The secrets in the places that are there for them: secret files, the environment and weft's settings. */
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { attempt } from '../../core/errors.ts';
import { isEnvFile, isSecretFile } from '../../policy/sensitive.ts';
import { isSecretByShape, isSecretBySource, kindOfName, looksRandom, mayBeRandom, type NameKind } from './judge.ts';
import { findByShape } from './shapes.ts';

export type Secret = [name: string, value: string];

/** `NAME=` anywhere, as after `export`, `$env:` or `#`, and `NAME:` at the start of a line or of a list's item. */
const ASSIGNMENT = /(?<![\w.-])([\w.-]+)[ \t]*=[ \t]*|^[ \t]*(?:- )?["']?([\w.-]+)["']?[ \t]*:[ \t]*/gm;
const QUOTED = /^(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|`([^`]*)`)/s;
const URL_PASSWORD = /:\/\/[^\s/:@]*:([^\s/]+)@/;
/** Azure Functions, and the gateways built on them, take their key as `code`. */
const URL_CODE = /(?<=[?&]code=)[^&#]+/;
const NAMING = /(?:user|name|db|database)$/i;
const MAX_VALUE_CHARS = 20_000;
/** A value that starts amid a line runs over at most this many further assignments, which keeps the cost linear. */
const MAX_OVERLAP = 16;

/**
 * An API key from the settings or a key variable. A short one counts only if it mixes letters and digits, because the
 * dummy keys for local servers are ordinary words.
 */
export function keySecrets(name: string, key: string | undefined): Secret[] {
  const value = key?.trim() ?? '';
  const distinctive = value.length >= 8 && /\d/.test(value) && /[a-z]/i.test(value);
  return value.length >= 12 || distinctive ? [[name, value]] : [];
}

/** The password of any address, and the random parts of one that is itself a secret, as a webhook's is. */
function secretsInUrl(name: string, url: string): string[] {
  const password = URL_PASSWORD.exec(url)?.[1] ?? '';
  const passwords = [password, attempt(() => decodeURIComponent(password)) ?? ''];
  const isSecret = /hook|dsn|secret/i.test(name) || /hook/.test(url) || kindOfName(name) === 'strong';
  const parts = isSecret ? url.replace(/^.*?:\/\/(.*@)?[^/]*/, '$1').split(/[/?&=#@]/) : (url.match(URL_CODE) ?? []);
  return [
    ...passwords.filter((one) => isSecretBySource('password', one)),
    ...parts.filter((part) => part.length >= 16 && isSecretBySource('weak', part)),
  ];
}

/** Output is masked line by line, so each line of a long secret is one of its own. */
function variableSecrets(name: string, value: string, kind: NameKind): Secret[] {
  const pieces = value
    .split(/\r?\n|\\n/)
    .map((piece) => piece.trim().replace(/^(Bearer|Basic|Token) +(?=.{8})/i, ''))
    .filter((piece) => !/^-----[A-Z ]+-----$/.test(piece) && isSecretBySource(kind, piece))
    .filter((piece) => !/^(\.\.?|~)[\\/]/.test(piece) && !(/^([A-Z]:)?[\\/]/.test(piece) && existsSync(piece)));
  return [...pieces, ...(value.includes('://') ? secretsInUrl(name, value) : [])].map((piece) => [name, piece]);
}

/**
 * The secrets in an environment or a set of headers. Many values there are random without being secret, so only the
 * name decides.
 */
export function secretsAmong(variables: Record<string, string | undefined> = {}): Secret[] {
  return Object.entries(variables).flatMap(([name, value = '']) => {
    if (
      value.length < 6 ||
      !(value.includes('://') || /key|token|secret|pass|pw|auth|cred|cookie|pat\b|senha|segredo/i.test(name))
    )
      return [];
    const kind = kindOfName(name);
    return variableSecrets(name, value, kind === 'other' ? 'plain' : kind);
  });
}

/** Programs disagree on quotes, escapes and where a value ends, so every reading counts. */
function readingsOf(rest: string): string[] {
  const quoted = QUOTED.exec(rest)?.slice(1).join('');
  if (quoted !== undefined) return [quoted, quoted.replace(/\\(["\\$])/g, '$1')];
  const bare = (rest.split(/[\r\n]/, 1)[0] ?? '').replace(/^(["'`“‘]|\$\{\w+:?[-=])/, '');
  return [...new Set([/\s#/, /#/, /[\s;&"'”’}]/].map((end) => bare.split(end, 1)[0] ?? ''))];
}

/**
 * The names and values in a dotenv, INI, TOML or YAML text. Each is read on its own, so that a stray quote in one
 * cannot hide the next.
 */
export function assignmentsIn(text: string): Secret[] {
  return [...text.matchAll(ASSIGNMENT)].flatMap(({ 0: head, 1: name, 2: label, index }, at, all) => {
    const firstOnLine = at === 0 || text.slice(all[at - 1]?.index, index).includes('\n');
    const end = firstOnLine ? undefined : all[at + MAX_OVERLAP]?.index;
    const rest = text.slice(index + head.length, end).slice(0, MAX_VALUE_CHARS);
    return readingsOf(rest).map((value): Secret => [name ?? label ?? '', value]);
  });
}

/** `least` is the kind given to a name that does not suggest a secret by itself. */
export function secretsInDotenv(text: string, least: NameKind = 'other'): Secret[] {
  const assignments = assignmentsIn(text);
  // The password of a local database is often the same word as its user or its name. That word is all over the code, so
  // it is not masked.
  const names = new Set(
    assignments.flatMap(([name, value]) => (NAMING.test(name) && !looksRandom(value) ? value : [])),
  );
  const secrets = assignments.flatMap(([name, value]) => {
    if (names.has(value) && !value.includes('://')) return [];
    const kind = kindOfName(name);
    return variableSecrets(name, value, kind === 'other' ? least : kind);
  });
  // Amid other output, a file saved as UTF-16 shows with a NUL after each character.
  return secrets.flatMap(([name, value]) => [value, [...value].join('\0')].map((form): Secret => [name, form]));
}

/**
 * The secrets in a JSON text. It looks for `"name": "value"` without parsing, so that comments and syntax errors do no
 * harm. An `apiKey` with `${` only refers to a variable.
 */
export function secretsInJson(text: string, least: NameKind = 'plain'): Secret[] {
  const pairs = [...text.matchAll(/"([\w.-]+)"\s*:\s*"((?:[^"\\\n]|\\.)*)"/g)];
  return pairs.flatMap(([, name = '', value = '']) => {
    if (name === 'apiKey' && !value.includes('${')) return keySecrets(name, value);
    const kind = kindOfName(name);
    return variableSecrets(name, value, kind === 'other' ? least : kind);
  });
}

/** Passwords that are known by their position in a line of `.netrc`, `.pgpass` or `.git-credentials`. */
const PLACED_PASSWORD = /\bpassword\s+([^\s=:]\S*)|^(?:[^:\s]*:){4}(\S+)$|^\w+:\/\/[^\s/:]*:(\S+)@/gm;
/** A line that is one value, as in a file that holds nothing but a key, or in a YAML list or block. */
const LONE_VALUE = /^[ \t-]*([\w+/=.-]{16,})[ \t]*$/gm;

function secretsByShape(text: string): Secret[] {
  return findByShape(text)
    .map(({ start, end, name }): Secret => [name, text.slice(start, end)])
    .filter(([, value]) => value.length >= 8 && mayBeRandom(value));
}

/** The secrets in a file that its name marks as secret. */
export function secretsInFile(path: string, text: string): Secret[] {
  if (isEnvFile(path)) return [...secretsInDotenv(text), ...secretsByShape(text)];
  // Such a file may also hold certificates and public keys, which look just as random.
  if (/^-----BEGIN/.test(text.trimStart()) || /\.(pem|pub)$|known_hosts|authorized_keys/i.test(path))
    return secretsByShape(text);
  const name = basename(path).replace(/^\./, '');
  const placed = [...text.matchAll(PLACED_PASSWORD)].map((match) => match.slice(1).join(''));
  const lone = [...text.matchAll(LONE_VALUE)].map(([, value = '']) => value).filter((value) => !/=[^=]/.test(value));
  const unnamed = [
    ...placed.filter((value) => isSecretBySource('password', value)),
    ...lone.filter((value) => isSecretByShape('strong', value)),
  ];
  return [
    ...(/\.json$/i.test(path) ? secretsInJson : secretsInDotenv)(text, 'weak'),
    ...secretsByShape(text),
    ...unnamed.map((value): Secret => [name, value]),
  ];
}

/** The old and the new name of a file in a diff, and the first lines of its hunks. */
const FILE_DIFF =
  /^--- "?([^\t\n"]+)(?:["\t].*)?\n\+\+\+ "?([^\t\n"]+)(?:["\t].*)?\n((?:(?!--- )[-+ @\\][^\n]*\n?){1,2000})/gm;

/**
 * The secrets in the parts of a diff that belong to secret files. Git's history holds values that those files no longer
 * have.
 */
export function secretsInDiff(text: string): Secret[] {
  return [...text.matchAll(FILE_DIFF)].flatMap(([, before = '', after = '', hunks = '']) => {
    const path = [before, after].find(isSecretFile);
    return path ? secretsInFile(path, hunks.replace(/^(?:@@.*?@@|.)/gm, '')) : [];
  });
}
