import type { DeploymentOptions } from '@harness-runtime/deployment';
import type { SandboxOptions } from '@harness-runtime/host';
import type { NoKeys } from '@harness-runtime/protocol/internal';
import { defaultDataDir } from '../defaults.ts';
import { UsageError } from '../exit.ts';
import { blobsOf } from './blobs.ts';
import { gatewaySettings } from './endpoints.ts';
import { gitCredentialsOf } from './git-credentials.ts';
import { type ConfiguredProvider, providersOf } from './providers.ts';
import { type ConfigSource, readConfigFile } from './read-file.ts';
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

/**
 * What the config file and the environment set up. Harnesses' own sign-ins are looked for in `dataDir`. A provider
 * module that throws as it loads is an error of the file, unless `survivesModules` is set.
 */
export async function loadSettings(
  configOption: string | undefined,
  dataDir = defaultDataDir(),
  { survivesModules = false } = {},
): Promise<Settings> {
  const source = await readConfigFile(configOption);
  // These are read from the source, so that an error can name its line.
  const {
    $schema: _schema,
    endpoints: _endpoints,
    providers: _providers,
    blobs: _blobs,
    ...sections
  } = source?.content ?? {};
  const {
    limits,
    workspaces,
    files,
    sandbox,
    prices,
    tenants,
    webhooks,
    store,
    server,
    uhp,
    git,
    ...unread
  } = sections;
  const { roots: givenRoots, gitHosts, ...ofWorkspaces } = workspaces ?? {};
  const { maxUploadBytes, ...ofFiles } = files ?? {};
  const { defaults, grants, sharedEndpoints, privateEndpointHosts, ...ofTenants } = tenants ?? {};
  unread satisfies NoKeys;
  ofWorkspaces satisfies NoKeys;
  ofFiles satisfies NoKeys;
  ofTenants satisfies NoKeys;
  const paths = (given?: string[] | null): string[] =>
    given?.map((path) => pathFrom(source?.path ?? '', path)) ?? [];
  const roots = paths(givenRoots);
  const providers = await providersOf(source, dataDir);
  for (const { provider, loadError } of survivesModules ? [] : providers)
    if (loadError) source?.refuse(['providers', provider.manifest.id, 'module'], loadError.message);
  if (source) checkLogins(source, providers);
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
        Object.entries(grants ?? {}).map(([id, grant]) => [id, { ...grant, roots: paths(grant.roots) }]),
      ),
      sharedEndpoints,
      privateEndpointHosts: privateEndpointHosts ?? undefined,
      gitHosts: gitHosts ?? undefined,
      gitCredentials: source && gitCredentialsOf(source),
      maxUploadBytes,
      prices: prices ?? undefined,
      tenantDefaults: defaults ?? undefined,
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

/** A grant that names no harness would grant nothing, and say nothing. */
function checkLogins({ content, refuse }: ConfigSource, providers: ConfiguredProvider[]): void {
  const known = [...new Set(providers.flatMap(({ harness }) => (harness?.login ? harness.id : [])))];
  for (const [tenant, { logins = [] }] of Object.entries(content.tenants?.grants ?? {})) {
    const at = logins.findIndex((id) => !known.includes(id));
    if (at >= 0)
      refuse(
        ['tenants', 'grants', tenant, 'logins', at],
        `must be a harness that can sign in: ${known.join(', ')}`,
      );
  }
}

export function requireProviders({ providers }: Settings, ids: string[]): void {
  const known = providers.map(({ provider }) => provider.manifest.id);
  const unknown = ids.find((id) => !known.includes(id));
  if (unknown !== undefined)
    throw new UsageError(`There is no provider "${unknown}". The choices are: ${known.join(', ')}.`);
}
