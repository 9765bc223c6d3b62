import type { DeploymentOptions } from '@harness-runtime/deployment';
import type { SandboxOptions } from '@harness-runtime/host';
import { defaultDataDir } from '../defaults.ts';
import { UsageError } from '../exit.ts';
import { blobsOf } from './blobs.ts';
import { gatewaySettings } from './endpoints.ts';
import { type ConfiguredProvider, providersOf } from './providers.ts';
import { readConfigFile } from './read-file.ts';
import type { ConfigFile } from './schema.ts';
import { pathFrom } from './yaml-file.ts';

export interface Settings extends Pick<ConfigFile, 'store' | 'server' | 'uhp' | 'git'> {
  providers: ConfiguredProvider[];
  sandbox?: SandboxOptions | undefined;
  deployment?: Partial<DeploymentOptions> | undefined;
  blobs?: DeploymentOptions['blobs'];
  /** The config file that was read. */
  file?: string | undefined;
}

/** What the config file and the environment set up. Harnesses' own sign-ins are looked for in `dataDir`. */
export async function loadSettings(
  configOption: string | undefined,
  dataDir = defaultDataDir(),
): Promise<Settings> {
  const source = await readConfigFile(configOption);
  const { limits, workspaces, files, sandbox, prices, tenants, webhooks, store, server, uhp, git } =
    source?.content ?? {};
  const paths = (given?: string[] | null): string[] =>
    given?.map((path) => pathFrom(source?.path ?? '', path)) ?? [];
  const roots = paths(workspaces?.roots);
  const providers = await providersOf(source, dataDir);
  const packages = providers.flatMap(({ module }) => module?.packageDirectory ?? []);
  return {
    providers,
    sandbox: {
      ...sandbox,
      limits: sandbox?.limits ?? undefined,
      readable: [...paths(sandbox?.readable), ...packages],
    },
    deployment: {
      ...gatewaySettings(source),
      limits: limits ?? undefined,
      roots,
      grants: Object.fromEntries(
        Object.entries(tenants?.grants ?? {}).map(([id, grant]) => [
          id,
          { ...grant, roots: paths(grant.roots) },
        ]),
      ),
      gitHosts: workspaces?.gitHosts ?? undefined,
      maxUploadBytes: files?.maxUploadBytes,
      prices: prices ?? undefined,
      tenantDefaults: tenants?.defaults ?? undefined,
      webhooks: webhooks ?? undefined,
    },
    blobs: source && blobsOf(source, roots),
    store,
    server,
    uhp,
    git,
    file: source?.path,
  };
}

export function requireProviders({ providers }: Settings, ids: string[]): void {
  const known = providers.map(({ provider }) => provider.manifest.id);
  const unknown = ids.find((id) => !known.includes(id));
  if (unknown !== undefined)
    throw new UsageError(`There is no provider "${unknown}". The choices are: ${known.join(', ')}.`);
}
