// Nothing of the AI SDK is loaded until a function here needs it.
export * from '../neutral.ts';
export { canCount, readCount } from './count.ts';
export { openLanguageModel } from './language-model.ts';
export { readReply, type VendorReply } from './reply/read-reply.ts';
export { forGemini, forGrammar } from './request/schemas.ts';
export { type VendorRequest, writeCall } from './request/write-call.ts';
export { termsOf } from './terms.ts';
export { REASONING_LEVEL, type Target } from './vendor.ts';
