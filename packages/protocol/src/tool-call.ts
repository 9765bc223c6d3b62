import { z } from 'zod';
import { JsonSchema } from './common.ts';

export const ToolKindSchema = z
  .enum(['read', 'edit', 'execute', 'fetch', 'mcp', 'other'])
  .meta({ id: 'ToolKind', description: 'What a tool call does. A shell command is always `execute`.' });
export type ToolKind = z.infer<typeof ToolKindSchema>;

export const CallIdSchema = z.string().min(1).describe('Names one tool call within its execution.');

export const ToolCallSchema = z
  .object({
    callId: CallIdSchema,
    name: z.string().min(1).describe("The harness's own name for the tool."),
    kind: ToolKindSchema,
    input: JsonSchema,
  })
  .meta({
    id: 'ToolCall',
    description:
      "One use of a tool. `input` holds the harness's own arguments, and by kind: `command`, and `cwd` if it has one, for `execute`; `path`, or `paths` for several, for `read` and `edit`; `url` for a `fetch` of one address. A path is relative when it lies inside the workspace and absolute otherwise.",
  });
export type ToolCall = z.infer<typeof ToolCallSchema>;
