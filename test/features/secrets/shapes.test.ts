import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { MASK, Masker } from '../../../src/features/secrets/masker.ts';
import { secretsInFile } from '../../../src/features/secrets/values.ts';
import { fingerprint } from '../../../src/host/fingerprint.ts';
import { Spool } from '../../../src/host/spool.ts';
import { MemoryTranscript } from '../../../src/session/transcript.ts';
import { fromRoot } from '../mcp/support.ts';
import { HEX, inventor } from './invent.ts';

const { random, shapes, pemKey } = inventor();
const uuid = () => [8, 4, 4, 4, 12].map((length) => random(length, HEX)).join('-');

test.each(Object.entries(shapes))('%s is masked, keeps its lines, and can be had back', (_name, invent) => {
  for (let round = 0; round < 20; round++) {
    const { text, secrets } = invent();
    const masker = new Masker();
    const masked = masker.mask(text);
    expect(secrets.filter((secret) => masked.includes(secret))).toEqual([]);
    expect(masked.split('\n')).toHaveLength(text.split('\n').length);
    expect(masker.mask(masked)).toBe(masked);
    const valueBehind = new Masker().valuesIn(text);
    expect(masked.replace(MASK, (mask) => valueBehind(mask) ?? '')).toBe(text);
  }
});

test.each(['kbefuQDSaXobrelc', 'frntrtupmmvg', '3SPAGEDLDRTW5EB2', '1b5b7d20cf210d71', 'b9219981840d'])(
  'the random password %s is masked, though few of its pairs are odd',
  (value) => expect(new Masker().mask(`DB_PASSWORD: ${value}, also ${value}`)).not.toContain(value),
);

test.each([
  'password: *default_credentials',
  'password = administrator; token = maybeCStringToJsString; passwd = proxy_passwd',
  'const token = getenv("GH_JWT_TKN_V2_RW"); nextToken("T_XML_CDATA_EOF")',
  'password: postgres',
  'kind: Secret\nmetadata:\n  name: app-x7k2m9qp4z\n---\nkind: ConfigMap\ndata:\n  build: x7k2m9qp4zq8',
  '--- PASS: TestX509_RSA2048_PKCS1v15 (0.00s)',
  'http://localhost:8080?mail=me@example.org postgres://postgres:postgres@db amqp://app:mypassword@queue',
  `token: 0x${random(40, HEX)}`,
  'const token = getAccessTokenFromRequest(request);',
  'secret_name = "database_credentials_v2"',
  'password = self.config.password',
  'API_KEY=${OPENAI_API_KEY}',
  'api_key: "your-api-key-goes-here"',
  'postgres://user:password@localhost:5432/app http://localhost:3000/reset?token=abc',
  `cache_key: ${random(40, HEX)}, commit ${random(40, HEX)}`,
  `key: "${uuid()}", token: "${uuid()}"`,
  `"integrity": "sha512-${random(86)}==", "js-tokens": "sha512-${random(86)}=="`,
  `password_hash = "${random(60)}"; publicKey = "${random(44)}"`,
  `-----BEGIN CERTIFICATE-----\n${random(64)}\n-----END CERTIFICATE-----`,
  `key: "MFkwEw${random(80)}", stripeKey: "pk_live_${random(24)}"`,
  `secrets:\n  db:\n    file: ./db.txt\n    id: ${random(32)}\nbuild: ${random(32)}`,
  `[credentials]\nuser = me\n[build]\nstamp = ${random(32)}`,
  `https://git.example.org/react-hooks/commit/${random(40, HEX)}`,
  'PWD=/w3/x7Kq9ZpL2 token: "Your token has expired (E401)", password: "密码长度必须在8到20个字符之间"',
  String.raw`#define MASTER_SECRET_LABEL "\x6d\x61\x73\x74\x65\x72\x20\x73"`,
  `TOKEN_MINT=${random(44)}\nsecret_ref: ${random(40, HEX)}`,
  `SPEC CHECKSUMS:\n  FirebaseAuth: ${random(40, HEX)}\n  OnePasswordExtension: ${random(40, HEX)}`,
  `"S3Key": "${random(64, HEX)}.zip", "objectKey": "${random(24)}"`,
  `"jsonwebtoken": "github:acme/jwt#${random(40, HEX)}", "reset-password": "/_next/static/${random(21)}/a.js"`,
  `token: "rgba(0,0,0,0.45)", password: "//input[@id='pwd1']"`,
  'sk-learn-is-a-library-for-machine-learning-in-python',
])('%j is left alone', (text) => {
  expect(new Masker().mask(text)).toBe(text);
});

test("weft's lock file is left alone", () => {
  const text = readFileSync(fromRoot('package-lock.json'), 'utf8');
  expect(new Masker().mask(text) === text).toBe(true);
});

test('a value that was found by its name is masked without it too', () => {
  const [masker, secret] = [new Masker(), random(30)];
  expect(masker.mask(`${secret} password: ${secret}`) + masker.mask(`just ${secret}`)).not.toContain(secret);
});

test('a key is masked when it arrives line by line, and when only its end is shown', () => {
  const keys = Array.from({ length: 96 }, (_, at) => pemKey(288 + at));
  const ending = (last: string) => {
    const { text, lines } = pemKey(288);
    return { text: text.replace(/(?=-----END)/, `${last}\n`), lines: [...lines, last] };
  };
  for (const { text, lines } of [...keys, ...['+UVZFYrmvDlC8L4=', '++jC2mx8yw==', 'DYNPAFTO/TU2'].map(ending)]) {
    const masker = new Masker();
    const mask = (piece: string, before: string) => masker.mask(piece, before);
    const spool = new Spool({ folder: () => '', limit: () => 9999, mask });
    for (const line of text.split(/(?<=\n)/)) spool.write(line);
    const shown = spool.take() + new Masker().mask(text.split('\n').slice(-6).join('\n'));
    expect(lines.filter((line) => shown.includes(line.slice(2)) && line.length > 8)).toEqual([]);
  }
});

test('a secret that runs into the name of another is not shown in its mask', () => {
  const [masker, first] = [new Masker(), random(32)];
  masker.learn([['TOKEN', first]]);
  expect(masker.mask(`${first}_password=${random(32)}`)).not.toContain(first);
});

test('an identifier in .env is no secret, whatever its name', () => {
  const text =
    'RESET_TOKEN=reset_password_token\nAPP_KEY=my_app_settings\nCSRF_TOKEN=X-CSRF-Token\nAUTH_METHOD=oauth2-pkce';
  expect(secretsInFile('.env', text)).toEqual([]);
});

test.each([
  'GOOGLE_APPLICATION_CREDENTIALS=service-account.json',
  'SSL_PRIVATE_KEY=certs/server-2024.pem',
  'FORGOT_PASSWORD=/auth/forgot-password',
  'KMS_MASTER_KEY=alias/shop-prod',
  'PROXY_PASS=backend:8080',
  `USDC_TOKEN=0x${random(40, HEX)}`,
  'API_KEY=API_KEY_HERE',
  'API_SECRET=process.env.API_SECRET',
  'JWT_SECRET=replace-with-a-long-string',
  'POSTGRES_DB=shop_development\nPOSTGRES_PASSWORD=shop_development',
])('%j in .env names something else, and is no secret', (text) => {
  expect(secretsInFile('.env', text)).toEqual([]);
});

test('a text that was clean is masked once its value is known', () => {
  const masker = new Masker();
  masker.mask('use Hunter22');
  masker.learn([['PASSWORD', 'Hunter22']]);
  expect(masker.mask('use Hunter22')).not.toContain('Hunter22');
});

test('two values with one name and one tag get different masks', () => {
  const values = Array.from({ length: 2000 }, () => random(40));
  const text = values.map((value) => `token: ${value}`).join('\n');
  expect(new Set(new Masker().mask(text).match(MASK)).size).toBe(values.length);
});

test.each([
  ['.netrc', 'machine a.example login me password %'],
  ['.pgpass', 'db:5432:app:me:%'],
  ['.git-credentials', 'https://me:%@git.example'],
  ['master.key', '%\n'],
  ['credentials.json', '{ "url": "https://a.example/api?code=%" }'],
  ['secrets.yaml', 'stripe:\n  live: %'],
  ['secrets.toml', '[mail]\nsendgrid = "%"'],
  ['credentials.json', '{ "web": { "value": "%" } }'],
])('the value in %s is known by its source', (name, form) => {
  const secret = `${random(24)}7`;
  expect(secretsInFile(name, form.replace('%', secret)).map(([, value]) => value)).toContain(secret);
});

test('a mask that 0.1.0 made for what is no longer secret still resolves', () => {
  const masker = new Masker();
  masker.noteOrdinary(['organization_id']);
  const mask = `[secret:PARTITION_KEY:${fingerprint('organization_id', 32).slice(0, 4)}]`;
  expect(masker.valuesIn('row.organization_id')(mask)).toBe('organization_id');
});

test('images and signed reasoning are stored as they are', () => {
  const transcript = new MemoryTranscript('a', () => 'masked');
  const images = [{ mediaType: 'image/png', data: 'bytes' }];
  const parts = [{ type: 'reasoning' as const, text: 'thought', replay: { signature: 'signed' } }];
  transcript.append({ role: 'user', text: 'a', images });
  transcript.append({ role: 'assistant', parts, stop: 'end', origin: { provider: 'p', protocol: 'p', model: 'm' } });
  expect(transcript.messages).toMatchObject([{ text: 'masked', images }, { parts }]);
});

test('a secret that has been cut is masked', () => {
  const [masker, known, token, named] = [new Masker(), random(40), random(20), random(20)];
  masker.learn([['A_TOKEN', known]]);
  const text = `${known.slice(0, 20)} ${known.slice(-20)} ghp_${token}…\nsecret = "${named}`;
  expect(masker.mask(text).replace(MASK, '#')).toBe('# # #…\nsecret = "#');
});

test('a long repetition of any syntax does not stall it', () => {
  const pieces = [
    'key=',
    'token ',
    'sk-',
    '://a:',
    '\\',
    'password="',
    'key":{',
    'key=a(',
    'kind: Secret\n ',
    `-----BEGIN ${'PRIVATE'} KEY-----\n`,
  ];
  // A search that is quadratic would take minutes here, and so exceed the test's time limit.
  for (const piece of pieces) expect(new Masker().mask(pieces.at(-1) + piece.repeat(200_000))).not.toMatch(MASK);
});
