export type { BlobOptions, S3Options } from './blobs/blob-store.ts';
export { createDeployment, type Deployment } from './deployment.ts';
export type { Price } from './ledger/prices.ts';
export type {
  DeploymentOptions,
  EndpointSettings,
  GitCredentials,
  Grant,
  WebhookOptions,
} from './options.ts';
