import type { CommandEntry } from '../entry.ts';

export const AIDER: CommandEntry = {
  id: 'aider',
  name: 'Aider',
  command: 'aider',
  modelApis: ['openai-chat'],
};
