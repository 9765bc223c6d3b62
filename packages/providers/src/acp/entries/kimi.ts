import type { AcpEntry } from '../entry.ts';

export const KIMI: AcpEntry = { id: 'kimi', name: 'Kimi Code', command: 'kimi', modelApis: ['openai-chat'] };
