import { z } from 'zod';
import { type Entry, EntrySchema } from '../shared/entry.ts';
import { LineRuleSchema, type OutputLine } from './output-lines.ts';

export const CommandEntrySchema = EntrySchema.extend({
  output: z
    .enum(['text', 'jsonl'])
    .optional()
    .describe('For `command`: what it prints. Text, the default, is the reply as it stands.'),
  lines: z
    .array(LineRuleSchema)
    .optional()
    .describe('For `command`: rules that read its output as JSON lines of its own form.'),
  commandCharacters: z
    .string()
    .min(1)
    .optional()
    .describe('For `command`: the characters that, at the start of a prompt, it would take for a command.'),
});

/** A program as data, with the keys that `type: command` takes in the config file. */
export interface CommandEntry extends z.infer<typeof CommandEntrySchema> {
  id: string;
}

export interface BuiltInCommandEntry extends Entry, CommandEntry {
  /** For text that holds more than the reply. It comes in pieces that are cut anywhere between characters. */
  translate?(text: AsyncIterable<string>): AsyncIterable<OutputLine>;
}
