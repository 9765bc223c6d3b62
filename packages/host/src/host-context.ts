import { mkdir } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { NetworkSetting } from '@harness-runtime/core/internal';
import { allowListed, type Environment } from './environment.ts';
import type { Containment } from './launch.ts';
import type { Limiter } from './limits/limiter.ts';
import type { LocalHostOptions } from './local-host.ts';
import { realpath } from './look-ups.ts';
import { markerContainment } from './marker.ts';
import { probePidNamespace } from './pid-namespace.ts';
import type { Confinement, ConfineOptions } from './sandbox/confinement.ts';
import { Scopes } from './scopes.ts';
import { conversationWorkspaces, type Workspaces } from './workspaces.ts';

/** What the sessions and commands of one host share. */
export interface HostContext {
  options: LocalHostOptions;
  dataDir: string;
  /** Makes it if need be. */
  realDataDir(): Promise<string>;
  /** The server's variables that every process gets. */
  inherited: Environment;
  workspaces: Workspaces;
  limiter: Limiter | undefined;
  scopes: Scopes;
  containment(): Promise<Containment>;
  /** Gives nothing without a sandbox. */
  confine(
    own: Omit<ConfineOptions, 'dataDir' | 'inherited' | 'containment'>,
    setupNetwork?: NetworkSetting,
  ): Promise<Confinement | undefined>;
}

export function createHostContext(options: LocalHostOptions): HostContext {
  const { sandbox } = options;
  const dataDir = resolve(options.dataDir);
  const inherited = allowListed(options.env ?? process.env);
  let chosen: Containment | undefined;
  let probed: Promise<Containment | undefined> | undefined;

  function realDataDir(): Promise<string> {
    return realpath(`${dataDir}/`).catch(async () => {
      await mkdir(dataDir, { recursive: true, mode: 0o700 });
      return realpath(dataDir);
    });
  }

  async function containment(): Promise<Containment> {
    if (options.containment !== 'marker') probed ??= probePidNamespace();
    chosen ??= (await probed) ?? markerContainment(await realDataDir());
    return chosen;
  }

  return {
    options,
    dataDir,
    realDataDir,
    inherited,
    workspaces: conversationWorkspaces(dataDir, options.workspace),
    limiter: sandbox?.createLimiter(options),
    scopes: new Scopes(() => sandbox?.release()),
    containment,
    confine: async (own, setupNetwork) =>
      sandbox?.confine(
        {
          ...own,
          inherited,
          dataDir: await realDataDir(),
          containment: (await containment()).kind,
        },
        setupNetwork,
      ),
  };
}
