import { type EventData, ProtocolError } from '@harness-runtime/protocol';
import type { Extensions } from '../requests/extensions.ts';

/**
 * The optional MCP servers that one attempt has found to be down. Only the harness contacts a server, so each of them
 * costs another start of the harness.
 */
export class OptionalServers {
  readonly #failed = new Set<string>();
  readonly #notices: EventData<'notice'>[] = [];
  #optional: string[] = [];

  /** The config without those that have failed. */
  filter<Config extends Extensions>(config: Config): Config {
    this.#optional = config.additions?.optionalServers ?? [];
    if (this.#failed.size === 0) return config;
    const kept = Object.entries(config.mcpServers ?? {}).filter(([name]) => !this.#failed.has(name));
    return { ...config, mcpServers: Object.fromEntries(kept) };
  }

  /** False unless the error blames one that is still in. */
  leaveOutFor(error: unknown): boolean {
    if (!(error instanceof ProtocolError)) return false;
    const name = this.#optional.find((each) => each === error.details?.mcpServer);
    if (name === undefined || this.#failed.has(name)) return false;
    this.#failed.add(name);
    this.#notices.push({
      code: 'MCP_SERVER_UNAVAILABLE',
      message: `${error.message} The task goes on without it.`,
    });
    return true;
  }

  takeNotices(): EventData<'notice'>[] {
    return this.#notices.splice(0);
  }
}
