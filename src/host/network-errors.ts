import { codeOf, messageOf, WeftError } from '../core/errors.ts';
import type { Phrase } from '../i18n/index.ts';
import { phrase } from './phrases.ts';

export class NetworkError extends WeftError {
  /** `setup` failures, such as a bad certificate, do not pass with time. */
  readonly stage: 'setup' | 'connect' | 'transfer';
  readonly detail: string;

  constructor(cause: Phrase, stage: NetworkError['stage'], detail: string) {
    super(cause);
    this.stage = stage;
    this.detail = detail;
  }
}

export interface ProxyServer {
  url: URL;
  /** The environment variable that named it. */
  variable: string;
}

const CAUSES = [
  [/^CERT_(HAS_EXPIRED|NOT_YET_VALID)$/, 'network.certificateDate', 'setup'],
  [/^ERR_TLS_CERT_ALTNAME_INVALID$/, 'network.certificateName', 'setup'],
  [/CERT|SIGNATURE|^INVALID_CA$/, 'network.certificate', 'setup'],
  [/TLS|SSL|^EPROTO$/, 'network.handshake', 'setup'],
  [/^EPRIVATE$/, 'network.failed', 'setup'],
  [/^(ENOTFOUND|EAI_\w+)$/, 'network.unknownHost', 'connect'],
  [/^ECONNREFUSED$/, 'network.refused', 'connect'],
  [/^(ECONNRESET|EPIPE|ETIMEDOUT|HPE_\w+)$/, 'network.failed', 'transfer'],
] as const;

/** Names the cause and the remedy. With a proxy, every failure to connect is the proxy's. */
export function networkError({ host }: URL, error: unknown, proxy?: ProxyServer): NetworkError {
  // A name with several addresses fails once for each.
  const first: unknown = error instanceof AggregateError ? error.errors[0] : error;
  const code = codeOf(first) ?? '';
  // OpenSSL wraps its reason in addresses and source paths.
  const detail = messageOf(first).match(/SSL routines:\w*:([^:]+)/)?.[1] ?? (messageOf(first).trim() || code);
  const [, cause = 'network.failed', usual = 'connect'] = CAUSES.find(([pattern]) => pattern.test(code)) ?? [];
  const stage = (first as NodeJS.ErrnoException).syscall === 'connect' ? 'connect' : usual;
  if (proxy && stage === 'connect')
    return new NetworkError(
      phrase('network.proxyDown', { proxy: proxy.url.host, variable: proxy.variable, detail }),
      stage,
      detail,
    );
  return new NetworkError(phrase(cause, { host, detail }), stage, detail);
}

export function proxyRefusal({ host }: URL, { url, variable }: ProxyServer, status: number): NetworkError {
  const cause =
    status === 407
      ? phrase('network.proxyLogin', { proxy: url.host, variable })
      : phrase('network.proxyRefused', { proxy: url.host, host, status });
  return new NetworkError(cause, status >= 500 ? 'connect' : 'setup', `the proxy answered HTTP ${status}`);
}
