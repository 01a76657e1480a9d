/** Files that are special by name. Letter case never matters, since a project may move between file systems. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Places, realPath } from '../host/paths.ts';

/** Windows ignores dots and spaces at the end of a name, and takes what follows a colon as a stream of the same file. */
const END = String.raw`[. ]*(?::[^\\/]*)?`;
/** `.env`, `.env.local`, `.envrc`, `production.env` and `.dev.vars`. */
const ENV_FILE = new RegExp(String.raw`(?:^|[\\/])(?:\.env(?:[._-][^\\/]*|rc)?|[^\\/]+\.env|\.dev\.vars)${END}$`, 'i');
/** A sample without real values, such as `.env.example` or `sample.env`. */
const TEMPLATE = /(?:^|[\\/._-])(?:example|sample|template|dist|defaults|schema)(?:\.env)?$/i;
/** SSH keys, key stores, the login files of common tools, and files such as `credentials.json` and `secrets.yaml`. */
const KEY_FILE = new RegExp(
  String.raw`(?:^|[\\/])(?:id_(?:rsa|dsa|ecdsa|ed25519)(?:_[\w-]+)?|[^\\/]+\.(?:pem|key|p12|pfx|jks|keystore|ppk)|[._]netrc|\.(?:npmrc|pypirc|pgpass|git-credentials)|\.?credentials\.(?:json|toml)|secrets?\.(?:json|ya?ml|toml))${END}$`,
  'i',
);
const KEY_FOLDER = /(?:^|[\\/])\.(?:ssh|aws|gnupg|azure|kube)(?:[\\/]|$)/i;
/** The files and folders of a project that tell git or weft which programs to run. */
export const CONTROL_NAMES = ['.git', '.weft', '.claude', '.cursor', '.codex', '.mcp.json'];
const CONTROL_NAME = CONTROL_NAMES.join('|').replaceAll('.', '\\.');
const CONTROL = new RegExp(String.raw`(?:^|[\\/])(?:${CONTROL_NAME})${END}(?:[\\/]|$)`, 'i');

export function isEnvFile(path: string): boolean {
  return ENV_FILE.test(path) && !TEMPLATE.test(path);
}

export function isSecretFile(path: string): boolean {
  return isEnvFile(path) || KEY_FILE.test(path) || KEY_FOLDER.test(path);
}

/** Whether the path is, or lies in, something that tells git or weft what to run. */
export function isControlFile(path: string): boolean {
  return CONTROL.test(path);
}

const CREDENTIALS = `.weft .ssh .aws .azure .gnupg .kube .docker .oci .netrc .git-credentials .npmrc .pypirc .pgpass
  .vault-token .password-store .cargo/credentials .cargo/credentials.toml .gem/credentials .terraform.d/credentials.tfrc.json
  .config/gh .config/glab-cli .config/gcloud .config/op .config/rclone .config/git/credentials .local/share/keyrings
  .cache/huggingface/token .claude .claude.json .codex .gemini .pi .local/share/opencode .bash_history .zsh_history .mozilla
  .config/google-chrome .config/chromium Library/Keychains Library/Cookies`;

/** The credentials in the user's home that a sandbox hides. One of them that is itself the project stays visible. */
export function hiddenPaths({ home, userHome, project }: Places): string[] {
  // Resolving a path that does not exist is slow, and this runs for every sandboxed command.
  const present = CREDENTIALS.split(/\s+/)
    .map((name) => join(userHome, name))
    .filter(existsSync);
  const credentials = present.map((path) => realPath(path));
  return [home, ...credentials.filter((path) => path !== project && path !== home)];
}
