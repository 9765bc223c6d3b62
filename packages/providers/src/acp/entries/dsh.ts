import type { AcpEntry } from '../entry.ts';

export const DSH: AcpEntry = {
  id: 'dsh',
  name: 'DeepSeek Harness',
  command: 'dsh',
  modelApis: ['openai-chat'],
};
