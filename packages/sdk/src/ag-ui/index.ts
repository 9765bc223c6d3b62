export type { AdapterOptions } from '../adapters/turns.ts';
export { agUiResponse } from './response.ts';
