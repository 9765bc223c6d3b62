export { createDeployment, type Deployment, type DeploymentOptions } from './deployment.ts';
export { describeAttachment } from './files/attachment.ts';
export { PriceSchema } from './ledger/prices.ts';
