/** Gets a person's consent in a browser, whether that runs on this machine or on another. */
import { createHash, randomBytes } from 'node:crypto';
import type { Dialogs } from '../../core/dialogs.ts';
import { WeftError } from '../../core/errors.ts';
import { listenForCallback, openBrowser } from '../../host/browser.ts';
import { withTimeLimit } from '../../host/time-limit.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { phrase } from './phrases.ts';

const LIMIT_S = 600;
/** An answer that waits in a pipe arrives within this time, and then no browser is needed. */
const BROWSER_DELAY_MS = 300;

export const randomText = (): string => randomBytes(32).toString('base64url');

export interface ConsentRequest {
  /** Where the browser returns to, under a port of this machine. */
  path: string;
  /** What the answer must carry as its `state`, unless the path itself is secret. */
  state?: string;
  address(redirectUrl: string, pkce: Record<string, string>): string;
  /** Asks for the address at which the browser ended. */
  question: string;
  /** Text that is no address ends the wait too, and is returned. */
  takesText?: boolean;
}

export interface Consent {
  answer: URLSearchParams;
  redirectUrl: string;
  verifier: string;
}

/** Resolves with nothing if the person left. */
export async function askConsent(
  context: FeatureContext,
  dialogs: Dialogs,
  request: ConsentRequest,
): Promise<Consent | string | undefined> {
  const { t, platform } = context;
  const isExpected = ({ pathname, searchParams }: URL): boolean =>
    pathname === request.path && (!request.state || searchParams.get('state') === request.state);
  const callback = await listenForCallback(isExpected, t(phrase('signIn.page')));
  const [verifier, redirectUrl] = [randomText(), callback.origin + request.path];
  const challenge = createHash('sha256').update(verifier).digest('base64url');
  const address = request.address(redirectUrl, { code_challenge: challenge, code_challenge_method: 'S256' });
  dialogs.show({ type: 'text', text: t(phrase('signIn.open', { address })) });
  // Over SSH a browser would open on the wrong screen, or take over the terminal.
  const isRemote = platform.env.SSH_CONNECTION && !platform.env.BROWSER;
  const opening = setTimeout(() => isRemote || openBrowser(platform, address, context.childEnv()), BROWSER_DELAY_MS);
  const answered = new AbortController();

  async function pasted(): Promise<URLSearchParams | string | undefined> {
    for (;;) {
      const text = (await dialogs.input({ title: request.question, secret: true }, answered.signal))?.trim();
      // At a terminal no answer means that the person left. When a pipe ends, the browser may still bring the answer.
      if (text === undefined) return context.terminal || process.stdin.isTTY ? undefined : callback.answer;
      const visited = /^http/.test(text) && URL.canParse(text) ? new URL(text) : undefined;
      if (visited && isExpected(visited)) return visited.searchParams;
      if (!visited && request.takesText) return text;
      dialogs.show({ type: 'text', text: t(phrase('signIn.wrongAddress')) });
    }
  }

  try {
    const answer = await withTimeLimit(LIMIT_S, () => Promise.race([callback.answer, pasted()]));
    if (!(answer instanceof URLSearchParams)) return answer;
    if (answer.get('code')) return { answer, redirectUrl, verifier };
    throw new WeftError(
      phrase('signIn.failed', { detail: answer.get('error_description') ?? answer.get('error') ?? 'no code' }),
    );
  } finally {
    clearTimeout(opening);
    answered.abort();
    callback.close();
  }
}
