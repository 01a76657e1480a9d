/** Approving a name is not approving the local network, so a name is vetted at the moment of connecting. */
import { lookup } from 'node:dns';
import type { LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';

/**
 * Proxies in transparent mode, common in China, answer every name with a stand-in from this range, but a private
 * network may use it too. Only a certificate tells the two apart, so it is open to HTTPS alone.
 */
const PROXY_STAND_INS = ipaddr.IPv4.parseCIDR('198.18.0.0/15');

export function isPublicAddress(address: string): boolean {
  const parsed = ipaddr.process(address);
  // NAT64 carries an IPv4 address in its last four bytes.
  const ip = parsed.range() === 'rfc6052' ? ipaddr.fromByteArray(parsed.toByteArray().slice(-4)) : parsed;
  return ip.range() === 'unicast';
}

function isStandIn(address: string): boolean {
  return ipaddr.IPv4.isValid(address) && ipaddr.IPv4.parse(address).match(PROXY_STAND_INS);
}

/** Whether the URL itself says that it is local, so that whoever approves it knows. */
export function isOpenlyLocal({ hostname }: URL): boolean {
  const bare = hostname.replace(/^\[|\]$/g, '');
  return bare === 'localhost' || (ipaddr.isValid(bare) && !isPublicAddress(bare));
}

/** The connection uses the very addresses that were vetted, so a second answer from DNS changes nothing. */
export function publicOnly({ protocol }: URL, resolve: LookupFunction = lookup): LookupFunction {
  return (hostname, options, callback) =>
    resolve(hostname, options, (error, found, family) => {
      const addresses = error ? [] : typeof found === 'string' ? [found] : found.map(({ address }) => address);
      const local = addresses.find(
        (address) => !isPublicAddress(address) && !(protocol === 'https:' && isStandIn(address)),
      );
      if (!local) return callback(error, found, family);
      const remedy = isStandIn(local) ? 'Try https' : 'If the user means that machine, they can give its address';
      const message = `${hostname} resolves to the private address ${local}, which a name may not reach. ${remedy}`;
      callback(Object.assign(new Error(message), { code: 'EPRIVATE' }), []);
    });
}
