import type { AcpEntry } from '../entry.ts';

export const CLINE: AcpEntry = { id: 'cline', name: 'Cline', command: 'cline', modelApis: ['openai-chat'] };
