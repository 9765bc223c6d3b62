import type { Entry } from '../shared/entry.ts';

export const PI: Entry = { id: 'pi', name: 'Pi', command: 'pi', modelApis: ['openai-chat'] };
