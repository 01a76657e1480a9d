/** Certificate authorities of the user's own, trusted beside Node's. */
import { X509Certificate } from 'node:crypto';
import { createSecureContext, rootCertificates, type SecureContext } from 'node:tls';
import { messageOf } from '../core/errors.ts';
import { readBytes } from './files.ts';
import { NetworkError } from './network-errors.ts';
import { phrase } from './phrases.ts';
import type { Env } from './platform.ts';
import { decodeText } from './text.ts';

const MAX_BYTES = 16_000_000;
const PEM = /-----BEGIN (?:TRUSTED )?CERTIFICATE-----[\s\w+/=]+-----END (?:TRUSTED )?CERTIFICATE-----/g;

/** Takes PEM in any encoding, and the binary DER that Windows exports. */
export async function readCertificates(path: string): Promise<string[]> {
  try {
    const bytes = readBytes(path, MAX_BYTES);
    if (!bytes) throw new Error('ENOENT');
    const blocks = (await decodeText(bytes))?.match(PEM) ?? [bytes];
    return blocks.map((block) => new X509Certificate(block).toString());
  } catch (error) {
    const detail = messageOf(error);
    throw new NetworkError(phrase('network.badCaFile', { path, detail }), 'setup', detail);
  }
}

/** A bad `caFile` is an error. The variables serve other programs too, and those pass over a bad one. */
export async function trustContext(caFile: string | undefined, env: Env): Promise<SecureContext> {
  const inherited = [env.NODE_EXTRA_CA_CERTS, env.SSL_CERT_FILE].map((path) =>
    path ? readCertificates(path).catch(() => []) : [],
  );
  const own = await Promise.all([caFile ? readCertificates(caFile) : [], ...inherited]);
  return createSecureContext({ ca: [...new Set([...rootCertificates, ...own.flat()])] });
}
