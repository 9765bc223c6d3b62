export type { AdapterOptions } from '../adapters/turns.ts';
export { hasAllAnswers } from './messages.ts';
export { aiSdkResponse, aiSdkResumeResponse } from './response.ts';
