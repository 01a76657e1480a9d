/** Runs the command that prints a provider's credentials. */
import { exec } from 'node:child_process';
import { WeftError } from '../../core/errors.ts';
import { isJsonObject, parseJson } from '../../core/messages.ts';
import type { Endpoint } from '../../providers/endpoint.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { learnSecrets } from './learn.ts';
import { phrase } from './phrases.ts';

/** Long enough for a person to unlock a password manager. */
const LIMIT_MS = 120_000;
const MAX_DETAIL = 500;
const GCLOUD = 'gcloud auth application-default print-access-token';
const AWS = 'aws configure export-credentials --format process';

function run({ places, settings, childEnv }: FeatureContext, command: string): Promise<string> {
  // What a command such as `npx` finds in its folder must not come from a checkout that nobody trusts.
  const options = {
    cwd: settings.trusted ? places.project : places.userHome,
    env: childEnv(),
    timeout: LIMIT_MS,
    windowsHide: true,
  };
  return new Promise((resolve, reject) => {
    const child = exec(command, options, (error, printed, complaint) => {
      if (!error && printed.trim()) return resolve(printed.trim());
      const detail =
        complaint.trim().slice(-MAX_DETAIL) ||
        (error ? `exit ${error.code ?? error.signal}` : phrase('keyCommand.silent'));
      reject(new WeftError(phrase('keyCommand.failed', { program: command.split(' ')[0] ?? '', detail })));
    });
    child.stdin?.end();
  });
}

/** In the form that `aws configure export-credentials` prints. Credentials in the environment need no `aws`. */
async function awsCredentials(context: FeatureContext): Promise<string> {
  const {
    AWS_ACCESS_KEY_ID: AccessKeyId,
    AWS_SECRET_ACCESS_KEY: SecretAccessKey,
    AWS_SESSION_TOKEN: SessionToken,
  } = context.platform.env;
  const exported =
    AccessKeyId && SecretAccessKey
      ? { AccessKeyId, SecretAccessKey, SessionToken }
      : parseJson(await run(context, AWS));
  if (!isJsonObject(exported) || !exported.SecretAccessKey)
    throw new WeftError(phrase('keyCommand.failed', { program: 'aws', detail: phrase('keyCommand.silent') }));
  learnSecrets(context, 'aws', [exported.SecretAccessKey, exported.SessionToken]);
  return JSON.stringify(exported);
}

export async function fetchKey(context: FeatureContext, { provider, fetchedBy, settings }: Endpoint): Promise<string> {
  if (fetchedBy === 'aws') return awsCredentials(context);
  // A password manager prints further fields after the first line.
  const [key = ''] = (await run(context, settings.keyCommand ?? GCLOUD)).split(/\r?\n/);
  learnSecrets(context, provider, [key]);
  return key.trim();
}
