// For the other packages of Harness Runtime. Any release may change it.

export { COLLECTIONS } from './collections.ts';
export { toCsv } from './csv.ts';
export { NodesLackKeyError, type Rotation, type RotationOptions, rotateKey } from './encryption/rotate.ts';
export { describeAttachment } from './files/attachment.ts';
export { exportFiles } from './files/moving/export.ts';
export { createGateway } from './gateway/gateway.ts';
export { createLedger } from './ledger/ledger.ts';
export { PriceSchema } from './ledger/prices.ts';
export type { PackagedProgram, ProfileDraft, ProfileLibrary, SavedProfile } from './profiles/library.ts';
export { recordsOf } from './records.ts';
export { findShare, findSharedSession, publishShare, revokeShare, type SharedSession } from './uhp-shares.ts';
