export type { BlobOptions, S3Options } from './blobs/blob-store.ts';
export { createDeployment, type Deployment, type DeploymentOptions } from './deployment.ts';
export type { EndpointSettings } from './gateway/endpoint-directory.ts';
export type { Price } from './ledger/prices.ts';
