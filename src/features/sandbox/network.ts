/** The network of the commands that may change the project: the proxy, and on Linux the loopback that they share. */

import { once } from 'node:events';
import { type AddressInfo, createServer, type Server } from 'node:net';
import type { FeatureContext } from '../../runtime/context.ts';
import { HostConsent } from './consent.ts';
import { namedPorts, standingPorts } from './doors.ts';
import type { SandboxHost } from './layout.ts';
import { Loopback } from './loopback.ts';
import { OutgoingProxy } from './proxy.ts';
import type { Reporter } from './reporter.ts';
import type { SharedSpace } from './shared-space.ts';

const PROXY_VARIABLES = ['http_proxy', 'https_proxy', 'all_proxy'];
const TOOL_PROXY_VARIABLES = [
  'npm_config_proxy',
  'npm_config_https_proxy',
  'PIP_PROXY',
  'CARGO_HTTP_PROXY',
  'YARN_HTTP_PROXY',
  'YARN_HTTPS_PROXY',
];
const NOT_PROXIED = 'localhost,127.0.0.1,::1,0.0.0.0';

/** These also replace the user's own values, which may hold a password. weft's proxy follows those. */
function proxyVariables(port: number): Record<string, string> {
  const names = [...PROXY_VARIABLES, ...PROXY_VARIABLES.map((name) => name.toUpperCase()), ...TOOL_PROXY_VARIABLES];
  return {
    ...Object.fromEntries(names.map((name) => [name, `http://127.0.0.1:${port}`])),
    no_proxy: NOT_PROXIED,
    NO_PROXY: NOT_PROXIED,
    NODE_USE_ENV_PROXY: '1',
  };
}

export class Network {
  readonly #host: SandboxHost;
  readonly #consent: HostConsent;
  readonly #proxy: OutgoingProxy;
  readonly #loopback: Loopback | undefined;
  /** For each running command, the ports of this machine that its line names. */
  readonly #namedPorts = new Set<number[]>();
  #hostEntrance: Promise<Server> | undefined;

  /** Without a `space`, commands are on this machine's own loopback, as on macOS. */
  constructor(context: FeatureContext, host: SandboxHost, reporter: Reporter, space?: SharedSpace) {
    this.#host = host;
    this.#consent = new HostConsent(context, reporter);
    this.#proxy = new OutgoingProxy({
      env: host.platform.env,
      caFile: () => context.settings.caFile,
      refusal: (hostname, port) => this.#consent.refusal(hostname, port),
      outerPortOf: async (port) => this.#loopback?.outerPortOf(port),
      tell: (text) => reporter.tell(text),
    });
    this.#loopback = space && new Loopback(space, this.#proxy, reporter);
  }

  /** Gives the variables for a command that is about to start, and the function to call when it has ended. */
  async admit(line: string): Promise<{ env: Record<string, string>; release(): void }> {
    const named = (await this.#loopback?.usedOutside(namedPorts(this.#host, line))) ?? [];
    this.#namedPorts.add(named);
    await this.#setDoors();
    const port = this.#loopback ? this.#loopback.proxyPort : await this.#listenOnHost();
    const forget = this.#consent.commandStarted(line);
    const release = (): void => {
      forget();
      this.#namedPorts.delete(named);
      if (named.length > 0) void this.#setDoors();
    };
    return { env: port ? proxyVariables(port) : {}, release };
  }

  async forward(exactly?: boolean): Promise<void> {
    await this.#loopback?.forward(exactly);
  }

  async close(): Promise<void> {
    this.#proxy.close();
    (await this.#hostEntrance)?.close();
    await this.#loopback?.close();
  }

  async #setDoors(): Promise<void> {
    await this.#loopback?.setDoors([...standingPorts(this.#host), ...[...this.#namedPorts].flat()]);
  }

  async #listenOnHost(): Promise<number> {
    this.#hostEntrance ??= (async () => {
      const server = createServer({ allowHalfOpen: true }, (socket) => this.#proxy.serve(socket));
      await once(server.listen(0, '127.0.0.1').unref(), 'listening');
      return server;
    })();
    return ((await this.#hostEntrance).address() as AddressInfo).port;
  }
}
