import type { ModelApi, RuntimeOptions, Store } from '@harness-runtime/core';
import type { Files } from '@harness-runtime/core/internal';
import type { LocalHost } from '@harness-runtime/host';
import type { TenantSettings } from '@harness-runtime/protocol/deployment';
import type { Authenticate } from '@harness-runtime/server';
import type { Tracer } from '@opentelemetry/api';
import type { BlobOptions } from './blobs/blob-store.ts';
import type { Price } from './ledger/prices.ts';

export interface DeploymentOptions
  extends Pick<RuntimeOptions, 'providers' | 'limits' | 'retentionMs' | 'logger' | 'role'> {
  /** The runtime closes it. */
  store: Store;
  host: LocalHost;
  /** The host's data directory. */
  dataDir: string;
  /** Random text of at least 32 characters, under which secrets are stored. Without it they cannot be read again. */
  encryptionKey: string;
  /** The key to which `harness rotate-key` changes the store. Secrets are written with it once that has begun. */
  newEncryptionKey?: string | undefined;

  /** The operator's own key: an admin of the tenant `default`, with the id `admin`. */
  adminKey?: string | undefined;
  /** Your own authentication, asked about a request that carries no key or browser token of this server. */
  authenticate?: Authenticate | undefined;
  /** For each tenant, wherever its saved settings are silent. Only storage is limited by default. */
  tenantDefaults?: TenantSettings | undefined;
  /** By tenant, what it may use of the operator's. Nothing by default. */
  grants?: Readonly<Record<string, Grant>> | undefined;
  /** Lets a harness of the UHP binding, which has no approvals, run where no sandbox confines it. */
  allowUnsandboxed?: boolean | undefined;

  /** The operator may use or clone directories under these. One that ends in `{tenant}` is each tenant's own. None by default. */
  roots?: readonly string[] | undefined;
  /** Hosts that a caller who is no admin may reach by ssh, or at a private address. None by default. */
  gitHosts?: readonly string[] | undefined;
  /** By name, the operator's credentials for clones, pushes and fetches. Another tenant needs a grant. None by default. */
  gitCredentials?: Readonly<Record<string, GitCredentials>> | undefined;
  /** For one file, uploaded or inline. 100 MiB by default. */
  maxUploadBytes?: number | undefined;
  /** Where nodes that share a store keep files. `<dataDir>/blobs` by default. */
  blobs?: BlobOptions | undefined;
  /** @internal In place of uploads and snapshots in `dataDir`, and of their routes. */
  files?: Files | undefined;

  /** Model endpoints, by id. */
  endpoints?: Readonly<Record<string, EndpointSettings>> | undefined;
  /** The id of an endpoint, by the id of the provider that uses it. */
  bindings?: Readonly<Record<string, string>> | undefined;
  /** The ids of the operator's endpoints that every tenant may use. All by default. A grant adds to them. */
  sharedEndpoints?: readonly string[] | undefined;
  /** Each a `host` or `host:port` at a private address, at which a tenant may have an endpoint. None by default. */
  privateEndpointHosts?: readonly string[] | undefined;
  /** @internal From the vendors' usual environment variables. Each is listed as `env-<api>`. */
  vendorEndpoints?: readonly EndpointSettings[] | undefined;
  /** By `<endpoint>:<model>`, or by model for every endpoint. They come before the list prices. */
  prices?: Readonly<Record<string, Price>> | undefined;

  webhooks?: WebhookOptions | undefined;
  /** That of the global provider by default. */
  tracer?: Tracer | undefined;
}

export interface Grant {
  /** Directories under `roots` that the tenant may use or clone. */
  roots?: readonly string[] | undefined;
  /** The ids of harnesses whose signed-in account the tenant may use. Its agents can read those credentials. */
  logins?: readonly string[] | undefined;
  /** The names of the `gitCredentials` with which the tenant may clone, push and fetch. */
  gitCredentials?: readonly string[] | undefined;
  /** The ids of the operator's endpoints that the tenant may use, beyond `sharedEndpoints`. */
  endpoints?: readonly string[] | undefined;
}

export interface GitCredentials {
  /** They are for this host, folder or repository, as in `https://github.com/acme`. */
  url: string;
  username: string;
  password: string;
}

export interface EndpointSettings {
  api: ModelApi;
  /** The vendor's own if absent. */
  baseUrl?: string | undefined;
  apiKey?: string | undefined;
  /** Sent with each call, and as secret as the key. */
  headers?: Readonly<Record<string, string>> | undefined;
}

export interface WebhookOptions {
  /** Lets every tenant aim a webhook at loopback and at the server's own network. */
  allowPrivateTargets?: boolean | undefined;
  /** The wait before each retry. By default there are nine, over about two days. */
  retryDelaysMs?: readonly number[] | undefined;
  /** How long a receiver has to answer; 15 seconds by default. */
  timeoutMs?: number | undefined;
}
