/** Invents secrets as the tests run, so that no file holds one. */
import fc from 'fast-check';

const LOWER = 'abcdefghijklmnopqrstuvwxyz';
export const ALPHANUMERIC = `${LOWER}${LOWER.toUpperCase()}0123456789`;
export const HEX = '0123456789abcdef';

export function inventor(seed = fc.readConfigureGlobal().seed ?? 1) {
  let state = (Math.abs(seed) % 2_147_483_646) + 1;
  const random = (length: number, alphabet = ALPHANUMERIC) =>
    Array.from({ length }, () => {
      state = (state * 48_271) % 2_147_483_647;
      return alphabet[state % alphabet.length];
    }).join('');
  const token = (prefix: string, length: number, alphabet?: string) => {
    const secret = random(length, alphabet);
    return { text: `see ${prefix}${secret} here`, secrets: [secret] };
  };
  const named = (form: string, secret = random(40)) => ({ text: form.replace('%', () => secret), secrets: [secret] });
  const key = (join: (lines: string[]) => string) => {
    const body = [...Array.from({ length: 6 }, () => random(64, `${ALPHANUMERIC}+/`)), `${random(10)}==`];
    const [begin, end] = ['BEGIN', 'END'].map((word) => `-----${word} RSA ${'PRIVATE'} KEY-----`);
    return { text: join([begin!, ...body, end!]), secrets: body.map((line) => line.replace(/^\++/, '')) };
  };
  /** Each gives a text, and the parts of it that must not go out. */
  const shapes = {
    github: () => token('ghp_', 36),
    'github, fine-grained': () => token('github_pat_', 82),
    gitlab: () => token('glpat-', 20),
    slack: () => token('xoxb-1234567890-', 24),
    aws: () => token('AKIA', 16, 'ABCDEFGHIJKLMNOPQRSTUVWYZ234567'),
    google: () => token('AIza', 35),
    stripe: () => token('sk_live_', 24),
    anthropic: () => token('sk-ant-api03-', 90),
    'sk and hex': () => token('sk-', 32, HEX),
    npm: () => token('npm_', 36),
    'hugging face': () => token('hf_', 34),
    jwt: () => token(`eyJ${random(20)}.eyJ${random(40)}.`, 43),
    url: () => named('postgres://app:%@db/main', `${random(9)}7`),
    webhook: () => named(`https://hooks.${'slack'}.com/services/T01AB/B01CD/%`, random(24)),
    yaml: () => named('  POSTGRES_PASSWORD: %'),
    'yaml list': () => named('  - JWT_SECRET=%', random(64, HEX)),
    'yaml block': () => named('api_token: >-\n  %'),
    kubernetes: () => named('- name: DB_PASSWORD\n  value: "%"'),
    'kubernetes secret': () => named('data:\n  stripe: %\nkind: Secret'),
    json: () => named('{"clientSecret":"%","a":1}'),
    'escaped json': () => named('"{\\"access_token\\": \\"%\\"}"'),
    ini: () => named('aws_secret_access_key = %', `${random(20)}/${random(9)}+${random(9)}`),
    npmrc: () => named('//registry.example.org/:_authToken=%'),
    xml: () => named('<password>%</password>'),
    'xml attribute': () => named('<add key="ApiKey" value="%" />'),
    typed: () => named('const apiKey: string = "%";'),
    go: () => named('stripeKey := "%"'),
    php: () => named("define('DB_PASSWORD', '%');"),
    symbols: () => named("SECRET_KEY = '%'", `${random(15)}#@${random(15)}(^${random(15)}`),
    dockerfile: () => named('ENV API_TOKEN %'),
    option: () => named('deploy --token % --yes'),
    header: () => named('> Authorization: Bearer %'),
    query: () => named('https://example.org/a?api_key=%&b=1'),
    'property list': () => named('<key>APIKey</key>\n\t<string>%</string>'),
    cdata: () => named('<password><![CDATA[%]]></password>'),
    terraform: () => named('variable "db_password" { default = "%" }'),
    'toml, three quotes': () => named('token = """%"""'),
    'next line': () => named('const apiKey =\n  "%";'),
    'yaml anchor': () => named('password: &shared %'),
    'default of a variable': () => named('API_KEY=${API_KEY:-%}'),
    'default in code': () => named('connect(process.env.API_TOKEN ?? "%")'),
    'hex key': () => named('MAPS_KEY: %', random(32, HEX)),
    'token as a user': () => named('https://%@git.example.org/a.git'),
    'word in a url': () => named('amqp://app:%@queue', random(12, LOWER)),
    curl: () => named('curl -s -u admin:% localhost'),
    'redis-cli': () => named('redis-cli -h cache -a % ping'),
    'docker login': () => named('docker login -u ci -p % registry'),
    setter: () => named('source.setPassword("%");'),
    wrapped: () => named('jwtSecret := []byte("%")'),
    bold: () => named('**Password:** %'),
    'curly quotes': () => named('password =\u00a0“%”'),
    portuguese: () => named('DB_SENHA=%'),
    chinese: () => named('数据库密码：%。'),
    japanese: () => named('パスワード: %'),
    'a symbol first': () => named('DB_PASSWORD=%', `*${random(9)}#${random(9)}`),
    'a bracket first': () => named('DB_PASSWORD=%', `(${random(20)}#${random(20)})`),
    'terraform state': () => named('"db_password": {\n  "sensitive": true,\n  "value": "%"\n}'),
    'made-up password': () => named('admin_password: %', `Summer${random(4, '123456789')}!`),
    'a word after the name': () => named('DB_PASSWORD_OLD=%'),
    'hex, with a word after the name': () => named('API_KEY_WEATHER: %', random(32, HEX)),
    'a name of one word': () => named('SMTPPASS=%'),
    odbc: () => named('Server=db;Uid=app;Pwd=%;'),
    'go data source': () => named('app:%@tcp(db:3306)/main'),
    'go, typed': () => named('var apiKey string = "%"'),
    wordpress: () => named("define('AUTH_SALT', '%');", `${random(20)}|} ${random(20)}"<${random(18)}`),
    'a quote inside': () => named('password: "%"', `${random(20)}'${random(20)}`),
    'before a command': () => named('PGPASSWORD=% psql -h db', `${random(20)}!${random(20)}`),
    table: () => named('│ API_TOKEN │ % │'),
    'any webhook': () => named('notify: https://chat.example.org/hooks/%'),
    'in a group': () => named('api_keys:\n  maps: none\n  weather: %', random(32, HEX)),
    'in a group, json': () => named('  "tokens": {\n    "ci": "%"\n  }'),
    'in a section': () => named('[credentials]\nstaging = %'),
    'later in a list': () => named('passwords:\n- none\n- %'),
    'later in a row': () => named(`API_KEYS = ["${random(32)}", "%"]`),
    'joined files': () => {
      const secrets = [random(40), random(40)];
      return { text: secrets.map((secret) => `token: ${secret}`).join(''), secrets };
    },
    pem: () => key((lines) => lines.join('\n')),
    'pem, indented with CRLF': () => key((lines) => `tls: |\r\n    ${lines.join('\r\n    ')}`),
    'pem in json': () => key((lines) => JSON.stringify({ pem: lines.join('\n') })),
    'pem in code': () => key((lines) => lines.map((line) => `  "${line}\\n" +`).join('\n')),
  };
  /** Laid out as a real key of that many bytes is. */
  const pemKey = (bytes = 635) => {
    const lines = Buffer.from(random(bytes * 2, HEX), 'hex')
      .toString('base64')
      .match(/.{1,64}/g)!;
    const [begin, end] = ['BEGIN', 'END'].map((word) => `-----${word} ${'PRIVATE'} KEY-----`);
    return { text: [begin, ...lines, end, ''].join('\n'), lines };
  };
  return { random, shapes, pemKey };
}
