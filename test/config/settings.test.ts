import { lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { parse } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { toJSONSchema } from 'zod/mini';
import { setValue } from '../../src/config/edit.ts';
import { parseSettings } from '../../src/config/file.ts';
import { settingLines } from '../../src/config/mask.ts';
import { settingsSchema } from '../../src/config/schema.bundle.ts';
import { readToml } from '../../src/config/server-files.ts';
import { updateSettings } from '../../src/config/update.ts';
import { workspace } from '../support/index.ts';

const CONFIG = '~/.weft/config.json';
const shipped = (name: string) => readFileSync(new URL(`../../${name}`, import.meta.url), 'utf8');

test('the shipped schema is current; `npm run schema` renews it', () => {
  const { properties } = toJSONSchema(settingsSchema, { target: 'draft-7' });
  const file = shipped('config.schema.json');
  expect(JSON.parse(file, (key, value) => (key === 'description' ? undefined : value)).properties).toEqual(properties);
});

test('the example is valid and shows every setting', () => {
  const uncommented = shipped('config.example.jsonc').replace(/\/\/ (?="\w+":)/g, '');
  expect(Object.keys(parseSettings(uncommented, 'example')).sort()).toEqual(Object.keys(settingsSchema.shape).sort());
});

test.each([
  ['{\n"mdoe": "ask"}', /f:2: .*Did you mean "mode"/],
  ['{"providers": {"a": {\n\n"base_url": ""}}}', /f:3: .*"providers.a.base_url".*"baseUrl"/],
  ['{"model": "x"}', /providers.NAME.model/],
  ['{"shell": {"zzz": 1}}', /path, passEnv/],
  ['{\n"mode": "yolo"}', /f:2: .*plan \| ask/],
  ['{"maxSteps": 0}', /positive number/],
  ['{"mode": "ask"\n"lang": "ja"}', /f:2: A , is missing/],
  ['{"caFile": "C:\\certs"}', /backslash/],
  ['{"permissions": {},\n"permissions": {}}', /f:2: .*twice/],
  ['[]', /object/],
])('explains %j', (text, message) => {
  expect(() => parseSettings(text, 'f')).toThrow(message);
});

test('edits change one value and keep every comment', () => {
  const path = fc.array(fc.constantFrom('a', 'b', 'c'), { minLength: 1, maxLength: 3 });
  const change = fc.tuple(path, fc.option(fc.oneof(fc.string(), fc.array(fc.nat())), { nil: undefined }));
  const gap = fc.constantFrom('', '\n', ' /* #, */ ', ' // # }\n  ', '\r\n\t');
  const document = fc
    .tuple(fc.array(gap, { minLength: 7, maxLength: 7 }), fc.constantFrom('', ','))
    .map(([g, comma]) => `${g[0]}{${g[1]}"a": 1${g[2]},${g[3]}"b": {"c": 2}${g[4]}${comma}${g[5]}}${g[6]}`);
  const comments = (text: string) => text.match(/\/\* #, \*\/|\/\/ # \}/g) ?? [];
  fc.assert(
    fc.property(document, fc.array(change), (start, changes) => {
      const expected = { a: 1, b: { c: 2 } };
      let text = start;
      for (const [keys, value] of changes) {
        text = setValue(text, keys, value);
        let parent: any = expected;
        for (const key of keys.slice(0, -1)) {
          if (parent[key]?.constructor === Object) parent = parent[key];
          else if (value === undefined) parent = {};
          else parent = parent[key] = {};
        }
        parent[keys.at(-1)!] = value;
      }
      const errors: never[] = [];
      expect(parse(text, errors, { allowTrailingComma: true })).toEqual(expected);
      expect(errors).toEqual([]);
      expect(comments(text)).toEqual(comments(start));
    }),
  );
});

test.each([
  ['cp932', ''],
  ['utf16le', '\ufeff'],
  ['utf8', '\ufeff'],
])('a write keeps %s, line endings and a link', async (encoding, bom) => {
  const text = `${bom}{\r\n\t// これは日本語の設定ファイルです\r\n\t"mode": "ask"\r\n}\r\n`;
  const project = workspace({ '~/dotfiles/weft.json': iconv.encode(text, encoding) });
  symlinkSync(project.path('~/dotfiles/weft.json'), project.path(CONFIG));

  await updateSettings(project.path(CONFIG), [[['userName'], '表😀']]);

  const name = encoding === 'cp932' ? '表\\ud83d\\ude00' : '表😀';
  const expected = text.replace('"ask"', `"ask",\r\n\t"userName": "${name}"`);
  expect(project.bytes(CONFIG).equals(Buffer.from(iconv.encode(expected, encoding)))).toBe(true);
  expect(lstatSync(project.path(CONFIG)).isSymbolicLink()).toBe(true);
  expect(statSync(project.path(CONFIG)).mode & 0o777).toBe(0o600);
});

test('a change that would leave the file invalid is refused', async () => {
  const text = '{"providers": {"a": {"price": {"input": 1, "output": 2}}}}';
  const project = workspace({ [CONFIG]: text });
  const removal = updateSettings(project.path(CONFIG), [[['providers', 'a', 'price', 'output'], undefined]]);
  await expect(removal).rejects.toThrow(/price.output.*Nothing was changed/);
  expect(project.read(CONFIG)).toBe(text);
});

test('masks keys, headers, secret variables and passwords in addresses', () => {
  const secret = 'sk-hidden-part-7890';
  const lines = settingLines({
    providers: {
      a: { apiKey: secret, apiKeyEnv: 'A_KEY', headers: { x: secret }, baseUrl: `http://me:${secret}@host` },
    },
    mcpServers: {
      b: { env: { B_TOKEN: secret, MODE: 'fast' }, args: ['--token', secret], url: `http://h?key=${secret}` },
    },
  }).join('\n');
  expect(lines).not.toContain('hidden');
  expect(lines).toMatch(/sk-\*\*\*7890.*A_KEY.*fast/s);
});

test.each([
  ['a short key', { search: { apiKey: 'hunter2' } }, 'search.apiKey = "***"'],
  ['an OAuth secret', { oauth: { clientSecret: 'hunter2' } }, 'oauth.clientSecret = "***"'],
  ['a password with an @', { baseUrl: 'http://me:hun@ter2@host/a@b' }, 'baseUrl = "http://***@host/a@b"'],
  ['a variable among arguments', { args: ['-e', 'GH_TOKEN=hunter2', 'A=b'] }, 'args = ["-e","GH_TOKEN=***","A=b"]'],
  ['a header among arguments', { args: ['Authorization: Bearer hunter2'] }, 'args = ["Authorization: Bearer ***"]'],
  ['a header that is joined to its option', { args: ['--header=X-Key:hunter2'] }, 'args = ["--header=X-Key:***"]'],
])('nothing of %s is shown', (_, settings, line) => {
  expect(settingLines(settings)).toEqual([line]);
});

test('an error in a TOML file does not quote the file', async () => {
  await expect(readToml('config.toml', 'token = "hunter2" oops')).rejects.toThrow(/^(?!.*hunter2).*config\.toml/s);
});

describe('weft config', () => {
  test('sets, shows masked and removes', async () => {
    const project = workspace();
    const config = async (...words: string[]) => (await project.run(['config', ...words])).stdout;
    expect(await config('set', 'providers.anthropic.apiKey', 'sk-ant-1234567890')).toContain('sk-***7890');
    expect(await config('get', 'providers.anthropic.apiKey')).toBe('sk-***7890\n');
    expect(await config('list')).toContain('providers.anthropic.apiKey = "sk-***7890"');
    await config('unset', 'providers.anthropic.apiKey');
    expect(project.read(CONFIG)).not.toContain('sk-');
    expect(statSync(project.home).mode & 0o777).toBe(0o700);
  });

  test('lists no key of a trusted .env', async () => {
    const project = workspace({ '.env': 'WEFT_API_KEY=sk-hidden-part-7890' });
    const { stdout } = await project.run(['config', 'list', '--trust', '--provider', 'groq']);
    expect(stdout).toMatch(/^(?!.*hidden).*provider = "groq"/s);
  });

  test('fails for a setting that is not set', async () => {
    expect(await workspace().run(['config', 'get', 'persona'])).toMatchObject({ code: 1, stdout: '' });
  });

  test('loses no write among several instances, and reads each value as its type', async () => {
    const project = workspace({ [CONFIG]: '// mine\n{}' });
    const pairs = { maxTokens: '8k', userName: '42', 'memory.auto': 'false', 'permissions.deny': 'shell(rm *)' };
    await Promise.all(Object.entries(pairs).map((pair) => project.run(['config', 'set', ...pair])));
    expect(project.read(CONFIG)).toMatch(/^\/\/ mine/);
    expect(parse(project.read(CONFIG))).toEqual({
      maxTokens: 8000,
      userName: '42',
      memory: { auto: false },
      permissions: { deny: ['shell(rm *)'] },
    });
  });

  test('leaves a file with a typo alone, until the typo is unset', async () => {
    const text = '{\n  "mdoe": "ask"\n}\n';
    const project = workspace({ [CONFIG]: text });
    const refused = await project.run(['config', 'set', 'lang', 'ja', '--lang', 'pt']);
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringMatching(/config\.json:2: .*quis dizer "mode"/) });
    expect(project.read(CONFIG)).toBe(text);
    expect((await project.run(['config', 'unset', 'mdoe'])).code).toBe(0);
    expect((await project.run(['config', 'set', 'persna', 'x'])).stderr).toContain('"persona"');
    expect(project.read(CONFIG)).toBe('{\n}\n');
  });
});
