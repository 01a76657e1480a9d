/** Whether a name and a value make a secret. Masking an ordinary word does as much harm as missing a secret. */

/**
 * `password` and `strong` names say that the value is a secret. A `weak` one, such as `STRIPE_KEY`, may hold one. A
 * `plain` one says what else the value is, as `CACHE_KEY` and `PASSWORD_RESET_URL` do.
 */
export type NameKind = 'password' | 'strong' | 'weak' | 'plain' | 'other';

/**
 * These patterns match a name in lower case with `_` between its words. This one matches endings such as `_password`
 * and `dbpass`.
 */
const PASSWORD =
  /(?:pass(?:w(?:or)?d|phrase|code)|(?:^|_|require|db|sql|smtp|ftp|mail|admin|root|bind)(?:pass|pwd?|psk)|masterauth)$/;
/** Endings such as `_secret`, `_token` and `api_key`. */
const STRONG =
  /(?:secret|token|(?:auth|logged_in|nonce)_salt|(?:^|_)(?:pat|credentials?|authorization|bearer)|^_auth|(?:api|access|secret|private|priv|auth|signing|encryption|master|license|jwt|hmac|aes|shared|account|app|client|logged_in|nonce|subscription)_?key(?:_base|_data)?)$/;
/** A name that has a word for a secret, but not at its end, as `DB_PASSWORD_OLD` does. */
const QUALIFIED = /(?:^|_)(?:password|secret|api_?key)_|^token_|_auth$/;
/** A word for a secret anywhere in the name. */
const WEAK = /secret|passw|apikey|(?:^|_)(?:tokens?|keys?|auth|pwd|credentials?|cookie|salt|webhook|hook|dsn)(?:_|$)/;
/** The last word of a name that says what else its value is. */
const DESCRIBING =
  `id ids uuid guid name type path file dir url uri host endpoint header field prefix pattern regex chars
  alphabet hash sha sha1 sha256 sha512 md5 digest checksum fingerprint integrity commit version algorithm env sock tenant
  method mode model format provider domain issuer audience scope scopes region bucket address addr mint ref revision etag`.split(
    /\s+/,
  );
/** The word before `key` or `token` that makes it no secret. */
const HARMLESS = `public pub publishable site cache partition sort primary foreign idempotency routing storage page next
  continuation request websocket commit object row lock dedupe`.split(/\s+/);

/** The words for a secret in weft's other languages. */
const TRANSLATED = { password: /senha|密码|パスワード/gi, secret: /segredo|密钥|令牌|トークン/gi };

const MAX_NAME_CHARS = 128;

/** A random value settles a doubtful name, such as `STRIPE_KEY` or `SECRET_FOR_JWT`. */
export function kindOfName(name: string, value = ''): NameKind {
  const words = name
    .slice(-MAX_NAME_CHARS)
    .replace(TRANSLATED.password, '_password')
    .replace(TRANSLATED.secret, '_secret')
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '_')
    .replace(/_(?:v?\d+|value|hex|b64|base64|prod|production|staging|dev|test|live)$/, '');
  const qualifier = /(?:^|_)([a-z]+?)_?(?:key_token|key|token)$/.exec(words)?.[1] ?? '';
  // The shell keeps the working folder in `PWD`.
  if (name === 'PWD' && !/^[^/]+$/.test(value)) return 'plain';
  if (DESCRIBING.includes(words.slice(words.lastIndexOf('_') + 1)) || HARMLESS.includes(qualifier)) return 'plain';
  if (PASSWORD.test(words)) return 'password';
  // Lock files give a hash under a package's name, such as `FirebaseAuth`, but never under one in capitals.
  const isHash = UUID.test(value) || (HEX.test(value) && /[a-z]/.test(name) && !/api_?key/.test(words));
  const isHexKey = /^[A-Z\d_]+_KEY$/.test(name) && value.length >= 32 && HEX.test(value);
  const isQualified = QUALIFIED.test(words) && !isHash && mayBeRandom(value);
  return isHexKey || isQualified || STRONG.test(words) ? 'strong' : WEAK.test(words) ? 'weak' : 'other';
}

/** For each letter from a to z, the letters that commonly follow it in the words of source code. */
const FOLLOWERS = `bcdfgiklmnprstuvwxy aceijlorsuy acehiklmoprstu abcdeilnoprstu abcdefgiklmnopqrstvwxy aefilorstuy
  aeghilmnorsuz aeiorstu abcdefglmnoprstvxz eosuw aeilsw abcdefilnopstuvy abdeilmopstuvy acdefgiklnopstuvy
  abcdefgiklmnoprstuvw adehilnoprstuy u acdefgiklmnoprstuvwy acefghiklmnopqrstuwy acdefhilmnoprstuwy abcdefgilmnprst
  aeiow acehinors aceipt eimnopst ei`.split(/\s+/);

const isLower = (char = ''): boolean => char >= 'a' && char <= 'z';
const isUpper = (char = ''): boolean => char >= 'A' && char <= 'Z';
const isDigit = (char = ''): boolean => char >= '0' && char <= '9';
const isLetter = (char = ''): boolean => isLower(char) || isUpper(char);

/** How far two neighbours are from what words, identifiers and numbers hold: 1 for odd, 0 for usual. */
function oddness(first: string, second: string, rest: string): number {
  if (isLower(first) && isUpper(second)) return isLower(rest[0]) && isLower(rest[1]) ? 0 : 1;
  if (isLetter(first) && isLetter(second))
    return FOLLOWERS[first.toLowerCase().charCodeAt(0) - 97]?.includes(second.toLowerCase()) ? 0 : 1;
  if (isDigit(first) && isDigit(second)) return 0;
  return /[\s_.:/-]/.test(first + second) ? 0 : 1;
}

const HEX = /^(?:0x)?(?=.*\d)(?=.*[a-f])[\da-f]{16,}$/i;
const SHORT_HEX = /^(?=.*\d[a-f])(?=.*[a-f]\d)[\da-f]{12,}$/i;

/** In random text about six pairs of neighbours in ten are odd, and in identifiers fewer than two. */
export function looksRandom(value: string): boolean {
  const sample = value.slice(0, 128);
  if (HEX.test(sample)) return true;
  let odd = 0;
  for (let at = 1; at < sample.length; at++)
    odd += oddness(sample.charAt(at - 1), sample.charAt(at), sample.slice(at + 1, at + 3));
  return odd >= 4 && odd >= (sample.length - 1) * 0.3 && new Set(sample).size >= 6 && /[a-z]/i.test(sample);
}

const SEPARATOR = /[_/-]/;
const LETTERS = 26;

/** How unexpected, in bits, the second letter is after the first within a word. */
function letterSurprise(first: string, second: string): number {
  const usual = FOLLOWERS[first.toLowerCase().charCodeAt(0) - 97] ?? '';
  return usual.includes(second.toLowerCase()) ? Math.log2(usual.length) : Math.log2(LETTERS - usual.length) + 5;
}

/** How unexpected, in bits, the character at this place is in an identifier. */
function surprise(text: string, at: number, hasLower: boolean): number {
  const [before, char] = [text.charAt(at - 1), text.charAt(at)];
  if (SEPARATOR.test(char)) return SEPARATOR.test(before) ? 5 : 3;
  if (isDigit(char)) return isDigit(before) ? 3.5 : isLetter(before) ? 9 : 5;
  if (!isLetter(char)) return 10;
  if (!isLetter(before)) return isDigit(before) ? 7 : 4.5;
  if (isLower(char)) return letterSurprise(before, char) + (isUpper(before) && isUpper(text[at - 2]) ? 2 : 0);
  const startsWord = isLower(text[at + 1]) && isLower(text[at + 2]);
  if (isLower(before)) return startsWord ? 7 : 10;
  return startsWord ? 6 : letterSurprise(before, char) + (hasLower ? 1.5 : 0);
}

/** Words of one case with a separator between them, or a name for a secret. Chance seldom makes either. */
const SPELLED_OUT = /^[a-z]*[_/-][a-z_/-]*$|^[A-Z]*[_/-][A-Z_/-]*$|[Tt]oken|[Ss]ecret|[Pp]ass|TOKEN|SECRET|PASS/;

/**
 * For a value whose name or place already speaks for a secret. One random value in a hundred has too few odd pairs for
 * `looksRandom`, so it is also enough that chance explains the value about as well as words do.
 */
export function mayBeRandom(value: string): boolean {
  if (looksRandom(value) || SHORT_HEX.test(value)) return true;
  const sample = value.slice(0, 128).replace(/=+$/, '');
  if (!/^[\w+/-]{10,}$/.test(sample) || SPELLED_OUT.test(sample) || new Set(sample).size < 6) return false;
  const [hasLower, hasUpper, hasDigit] = [/[a-z]/.test(sample), /[A-Z]/.test(sample), /\d/.test(sample)];
  if (!hasLower && !hasUpper) return false;
  const alphabet = (hasLower && hasUpper ? 2 : 1) * LETTERS + (hasDigit ? 10 : 0) + (/[_+/-]/.test(sample) ? 2 : 0);
  let asWords = 0;
  for (let at = 0; at < sample.length; at++) asWords += surprise(sample, at, hasLower);
  // A single word gets no benefit of the doubt.
  return asWords >= sample.length * Math.log2(alphabet) - (alphabet > LETTERS ? 3 : 0);
}

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** What stands where a secret would: a reference to one, a pattern for one, or a sample that has been blanked. */
const STAND_IN =
  /^[$%][A-Za-z_]+%?$|\$\{\w{2}|^\$\(|^\$?\{\{|\{[a-z_]{3,}[}.!([]|%\(\w+\)s|^<.*>$|\[(?:secret:|\^?(?:0-9|a-z|A-Z))|\*{3}|\.{3}|x{6}|X{6}|0{8}$|EXAMPLE/;
const REQUEST_TO_FILL_IN =
  /(?:^|[^a-z])(?:your|todo)[_ -]|[_-]here$|example|(?:change|replace).?(?:me|this|with)|no-key|placeholder|redacted/i;
/** Hashes, public keys, versions, addresses, paths and colours, which can look as random as a secret does. */
const OTHER_THING =
  /^(?:sha\d+[-:]|h1:|0x[\da-fA-F]{40}$|MFkwEw|MIIBIjAN|AAAA[BC]3Nza|pk_(?:live|test)_|\$(?:2[abxy]?|\d|argon2\w*|pbkdf2[\w-]*)\$|[v^~>=]*\d+\.\d+|[a-z][\w+.-]*:\/\/|(?:~|\.\.?|[A-Z]:)[\\/]|\/_?[a-z]{2,}\/|\/\/[a-z*]+\[|(?:github|npm):|(?:rgb|hsl)a?\()|\.(?:zip|json|[cm]?js|css|png|jpg|pdf)$/;

export function isStandIn(value: string): boolean {
  return STAND_IN.test(value) || (REQUEST_TO_FILL_IN.test(value) && !looksRandom(value));
}

/** A password as people make one up: a word, a digit, and a sign that no identifier has. */
const CHOSEN_PASSWORD = /^(?=.*[a-z]{2})(?=.*\d)(?=.+[!@#$*]|.*[A-Z].*-|.*-.*[A-Z])[A-Za-z\d][\w!@#$*-]{7,63}$/;

/** Whether a value in arbitrary text is a secret, going only by its name's kind and how it looks. */
export function isSecretByShape(kind: NameKind, value: string): boolean {
  if (kind === 'plain' || kind === 'other' || isStandIn(value) || OTHER_THING.test(value)) return false;
  if (HEX.test(value) || UUID.test(value)) return kind !== 'weak';
  if (kind === 'weak' && /[^\w+/=.~-]|ABCDEFGH|abcdefgh/.test(value)) return false;
  if (kind === 'password' && CHOSEN_PASSWORD.test(value)) return true;
  return value.length >= { password: 10, strong: 14, weak: 20 }[kind] && mayBeRandom(value);
}

/** Whether the value is a UUID under a name such as `cancelToken`. Most such tokens are ids that give no access. */
export function isMereId(name: string, value: string): boolean {
  return UUID.test(value) && /token$/i.test(name) && !/(?:access|api|auth|refresh)_?token$/i.test(name);
}

/** The passwords of samples, and those that a local server comes with. */
const SAMPLE_PASSWORD =
  /^\D*(?:pass|pwd|secret|token|key|test)\D*$|^(?:postgres\w*|rabbitmq|x-oauth-basic|anonymous)$/i;

/**
 * Whether the part of an address after `user:` is a real password. Its position says so, which is why a plain word
 * counts too. One with a slash might be a path instead, and must look random.
 */
export function isUrlPassword(user: string, value: string): boolean {
  if (value.includes('/')) return mayBeRandom(value);
  if (SAMPLE_PASSWORD.test(value) && !mayBeRandom(value)) return false;
  return isSecretBySource('password', value) || (/^[a-z]{8,}$/i.test(value) && value !== user && !isStandIn(value));
}

/**
 * An identifier such as `reset_password_token` or `X-CSRF-Token`. A value with `secret` in it is taken for a poorly
 * chosen secret instead.
 */
const IDENTIFIER = /^(?!.*secret)(?:[a-z]+(?:_[a-z]+){1,3}|[Xx](?:-[A-Za-z]+){1,3})$/;

/** A file, a path, a host with its port, a variable or a contract's address: it tells where something is. */
const REFERENCE =
  /^[\w./-]+\.(?:json|ya?ml|pem|key|crt|p8|p12|pfx|jks|txt|html)$|^(?:\/[a-z][a-z\d_.-]*){2,}\/?$|^[a-z_-]+(?:\/[a-z_-]+)+$|^[a-z][a-z.-]*:\d{2,5}$|^process\.env\.\w+$|^0x[\da-fA-F]{40}$/;

/**
 * Whether a value from a place that is meant for secrets, such as `.env`, is one. A poorly chosen secret counts too.
 */
export function isSecretBySource(kind: NameKind, value: string): boolean {
  if (kind === 'plain' || isStandIn(value) || REFERENCE.test(value) || /^[a-z][\w+.-]*:\/\//.test(value)) return false;
  const isHash = HEX.test(value) || UUID.test(value);
  if (kind === 'other') return !isHash && !/\s/.test(value) && isSecretByShape('weak', value);
  if (kind === 'weak') return isHash || (value.length >= 10 && mayBeRandom(value) && !OTHER_THING.test(value));
  if (kind === 'strong' && IDENTIFIER.test(value) && (/^x-/i.test(value) || !looksRandom(value))) return false;
  const words = value.match(/[A-Z]?[a-z]+|[A-Z]+/g)?.length ?? 0;
  if (/\d|[^\w .-]/.test(value) && words > 0) return value.length >= (kind === 'password' ? 6 : 8);
  // The value is a number or plain words. One or two words may be an identifier, while more are likely a passphrase.
  if (words === 0 && kind === 'password' && value.length >= 8) return !/^0?1234|^(.)\1+$/.test(value);
  if (words === 0 || words >= (kind === 'password' ? 2 : 3)) return value.length >= 12;
  return (words === 1 && value.length >= 16) || mayBeRandom(value);
}
