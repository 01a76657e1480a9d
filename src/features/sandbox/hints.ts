/** Tells the model what the sandbox forbids, when a command's output suggests that it ran into that. */

import { basename } from 'node:path';

export type Situation = 'read-only' | 'connected' | 'offline';

const FILES =
  'hides credentials, has its own /tmp, and allows writes only there and in the project, except .git, .weft, .claude, .cursor, .codex and .mcp.json. If the command needs more, call it again with unsandboxed: true, which asks the user.';
const LIMITS: Record<Situation, string> = {
  'read-only':
    '[This ran in a read-only sandbox without network (plan mode or a read-only sub-agent), which may have blocked it.]',
  connected: `[The sandbox may have blocked this: it reaches other hosts only through $HTTPS_PROXY, and a server of the user's only if the command spells out localhost:PORT. It ${FILES}]`,
  offline: `[The sandbox may have blocked this: it has no network or host sockets, ${FILES}]`,
};

const BLOCKED =
  /read-only file system|EROFS|operation not permitted|EPERM|permission denied|EACCES|resource busy|EBUSY|network is unreachable|ENETUNREACH|EAI_AGAIN|ENOTFOUND|ECONNREFUSED|connection refused|(not|n't|failed to) (resolve|connect)|name resolution|service not known|fetch failed|^bwrap: |只读文件系统|読み(込み|取り)専用ファイル|sistema de \w+ (somente|só)/im;
/** Commands that may fail in the sandbox without printing why. */
const FAILS_SILENTLY = /\b(curl|wget|nc|ssh|ping|git stash)\b|:\/\//;
/** A refusal by the proxy, which explains itself. */
const REFUSED = /\b403\b|The sandbox refused/;
const OUT_OF_SIGHT = /^(?=.*(no such file|ENOENT|nonexistent)).*(\/tmp\/|\/run\/|\/\.[a-z]+\/)/im;
const NEEDS_A_SECRET = /\b(E?401|ENEEDAUTH|PEM|decrypt|credentials?|secrets?|private key)\b/i;
const MAX_NAMED = 5;

/** `hidden` are the project's secret files that the command could not read, as the model would name them. */
export function hintFor(
  { line, output, failed }: { line: string; output: string; failed: boolean },
  situation: Situation,
  hidden: string[],
): string | undefined {
  const named = hidden.filter((path) => output.includes(basename(path)));
  const missed = failed ? (named.length > 0 || !NEEDS_A_SECRET.test(output) ? named : hidden) : [];
  if (missed.length > 0)
    return `[The sandbox hides the secrets in ${missed.slice(0, MAX_NAMED).join(', ')}. If the project needs one, the user can allow it: /permissions allow read(${missed[0]})]`;
  const blocked =
    BLOCKED.test(output) || OUT_OF_SIGHT.test(output) || (failed && FAILS_SILENTLY.test(line) && !REFUSED.test(output));
  return blocked ? LIMITS[situation] : undefined;
}
