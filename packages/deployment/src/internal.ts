// For the other packages of Harness Runtime. Any release may change it.

export { describeAttachment } from './files/attachment.ts';
export { exportFiles } from './files/moving/export.ts';
export { PriceSchema } from './ledger/prices.ts';
