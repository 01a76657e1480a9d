/** Sends a request with the endpoint's credentials, and fetches those again if the service refuses them. */
import type { IncomingMessage } from 'node:http';
import { WeftError } from '../core/errors.ts';
import type { HttpClient, HttpRequest } from '../host/http.ts';
import type { Endpoint } from './endpoint.ts';
import { phrase } from './phrases.ts';
import { bearer, type Protocol } from './protocol.ts';

type Headers = Record<string, string>;

const MAX_REDIRECTS = 3;

function keyHeaders(
  { provider, keyHeader, fetchedBy, custom }: Endpoint,
  protocol: Protocol,
  key: string | undefined,
): Headers {
  if (key && /[^!-~]/.test(key)) throw new WeftError(phrase('provider.badKey', { provider }), 'usage');
  if (key && keyHeader)
    return { ...protocol.headers(undefined), ...(keyHeader === 'authorization' ? bearer(key) : { [keyHeader]: key }) };
  // Gateways differ in the header that they read a command's token from.
  return { ...protocol.headers(key), ...(fetchedBy && custom && bearer(key)) };
}

/** The user's headers replace weft's, except that `anthropic-beta` adds to weft's list, which the body depends on. */
function joinHeaders(needed: Headers, given: Headers): Headers {
  const joined = { ...needed };
  for (const [written, value] of Object.entries(given)) {
    const name = written.toLowerCase();
    joined[name] = name === 'anthropic-beta' && needed[name] ? `${needed[name]},${value}` : value;
  }
  return joined;
}

/** Where the request is to be sent again. Neither the key nor the conversation follows a redirect to another origin. */
function redirectTarget({ statusCode, headers: { location } }: IncomingMessage, from: string): string | undefined {
  if ((statusCode !== 307 && statusCode !== 308) || !location || !URL.canParse(location, from)) return undefined;
  const target = new URL(location, from);
  return target.origin === new URL(from).origin ? target.href : undefined;
}

export async function sendAuthorized(
  http: HttpClient,
  endpoint: Endpoint,
  protocol: Protocol,
  request: HttpRequest & { signal: AbortSignal },
): Promise<IncomingMessage> {
  const { supply, fetchedBy } = endpoint;
  const signs = fetchedBy === 'aws';
  const send = async (secret: string | undefined, url = request.url, redirects = 0): Promise<IncomingMessage> => {
    const own = {
      ...(request.body && { 'content-type': 'application/json' }),
      ...request.headers,
      ...keyHeaders(endpoint, protocol, signs ? undefined : secret),
    };
    const signature =
      signs && secret && (await (await import('./aws-signer.bundle.ts')).sign({ ...request, url }, secret));
    const headers = { ...joinHeaders(own, endpoint.headers), ...signature };
    const response = await http.send({ ...request, url, headers, repeatable: true });
    const target = redirects < MAX_REDIRECTS && redirectTarget(response, url);
    if (!target) return response;
    response.resume();
    return send(secret, target, redirects + 1);
  };
  if (!supply) return send(endpoint.key?.value);
  const secret = await supply.get(request.signal);
  const response = await send(secret);
  // AWS and some gateways answer expired credentials with 403.
  if (response.statusCode !== 401 && (response.statusCode !== 403 || fetchedBy === 'sign-in')) return response;
  response.resume();
  return send(await supply.get(request.signal, secret));
}
