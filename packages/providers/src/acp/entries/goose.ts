import type { AcpEntry } from '../entry.ts';

export const GOOSE: AcpEntry = { id: 'goose', name: 'Goose', command: 'goose', modelApis: ['openai-chat'] };
