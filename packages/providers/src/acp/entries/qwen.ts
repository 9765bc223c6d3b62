import type { AcpEntry } from '../entry.ts';

export const QWEN: AcpEntry = { id: 'qwen', name: 'Qwen Code', command: 'qwen', modelApis: ['openai-chat'] };
