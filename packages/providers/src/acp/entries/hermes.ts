import type { AcpEntry } from '../entry.ts';

export const HERMES: AcpEntry = {
  id: 'hermes',
  name: 'Hermes Agent',
  command: 'hermes',
  modelApis: ['openai-chat'],
};
