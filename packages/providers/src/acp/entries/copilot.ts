import type { AcpEntry } from '../entry.ts';

export const COPILOT: AcpEntry = {
  id: 'copilot',
  name: 'GitHub Copilot CLI',
  command: 'copilot',
  modelApis: ['openai-chat'],
};
