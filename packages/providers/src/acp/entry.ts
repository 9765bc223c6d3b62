import { JsonObjectSchema, ToolKindSchema } from '@harness-runtime/protocol';
import { z } from 'zod';
import { type Entry, EntrySchema, type Setup } from '../shared/entry.ts';
import { templated } from '../shared/template.ts';
import type { Dialect } from './dialect.ts';

export const AcpEntrySchema = EntrySchema.extend({
  mcpInSession: z
    .boolean()
    .optional()
    .describe('Names the MCP servers when the session opens. True unless the entry uses {{mcpServers}}.'),
  afterOpen: z
    .array(
      z.strictObject({
        method: z.string().min(1).describe('The JSON-RPC method to call.'),
        params: templated(JsonObjectSchema).describe('The parameters of the call.'),
      }),
    )
    .optional()
    .describe('Requests to send once a session is made or loaded, each with its sessionId added.'),
  tools: z
    .record(z.string(), ToolKindSchema)
    .optional()
    .describe(
      'The kind of each tool, by its name or else its title, where the agent states none or a wrong one.',
    ),
  asksAlways: z
    .boolean()
    .optional()
    .describe('It is set up to ask before every call, so one that succeeds unasked fails the turn.'),
});

/** An agent as data, with the keys that `type: acp` takes in the config file. */
export interface AcpEntry extends z.infer<typeof AcpEntrySchema> {
  id: string;
}

export interface BuiltInAcpEntry extends Entry<AcpSetup>, AcpEntry {
  dialect?: Quirks;
}

export type Quirks = Omit<Dialect, 'name' | 'skills' | 'asksAlways'>;

export interface AcpSetup extends Setup {
  /** The parameters of an `authenticate` request, to send before the session opens. */
  authenticate?: object;
  /** Quirks that need the session's config or a state of their own. They come before the entry's. */
  dialect?: Quirks;
}

/** For a harness that takes a prompt which begins with `/` or `$` for a command of its own. */
export function escapeCommand(prompt: string): string {
  return /^\s*[/$]/.test(prompt) ? `Message:\n${prompt}` : prompt;
}
