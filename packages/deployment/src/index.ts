export type { BlobOptions } from './blobs/blob-store.ts';
export { createDeployment, type Deployment, type DeploymentOptions } from './deployment.ts';
export { describeAttachment } from './files/attachment.ts';
export { exportFiles } from './files/moving/export.ts';
export { PriceSchema } from './ledger/prices.ts';
