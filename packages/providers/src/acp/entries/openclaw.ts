import type { AcpEntry } from '../entry.ts';

export const OPENCLAW: AcpEntry = {
  id: 'openclaw',
  name: 'OpenClaw',
  command: 'openclaw',
  modelApis: ['openai-chat'],
};
