import { CountSchema } from '@harness-runtime/protocol/internal';
import { z } from 'zod';
import { MAX_TIMEOUT_SECONDS } from '../harness-directory.ts';
import { PackFilesSchema } from './pack-files.ts';
import { HeadersSchema } from './plugin-servers.ts';

const MAX_ENTRIES = 100;

const enabled = z.boolean().default(true).describe('False keeps it saved and unused.');
const blob = z.string().max(256).nullish().describe('In place of `files`: the handle that a read gave.');

export const McpServerWriteSchema = z
  .looseObject({
    name: z
      .string()
      .min(1)
      .max(256)
      .describe('The agent knows it by the first 32 letters, digits, `_` and `-` of this.'),
    url: z
      .string()
      .refine(
        (url) => /^https?:\/\/\S+$/.test(url) && URL.canParse(url),
        'must be an http:// or https:// address',
      )
      .refine(
        (url) => !URL.parse(url)?.username && !URL.parse(url)?.password,
        'must have no user or password, since it is shown. Send a credential in auth or headers',
      )
      .describe('Its address, which every read shows. A credential belongs in `auth` or `headers`.'),
    transport: z.enum(['http', 'sse']).default('http').describe('`http` is Streamable HTTP.'),
    enabled,
    headers: HeadersSchema.nullish().describe('Sent with each request. A mask keeps the stored value.'),
    auth: z
      .string()
      .regex(/^[ -~]*$/, 'must be printable ASCII')
      .nullish()
      .describe('A bearer token. A mask keeps the stored one.'),
  })
  .meta({ id: 'McpServerWrite', description: 'A remote MCP server.' });
export type McpServerWrite = z.infer<typeof McpServerWriteSchema>;

export const SkillWriteSchema = z
  .looseObject({
    name: z.string().min(1).max(64).describe('As the front matter of its SKILL.md gives it.'),
    enabled,
    files: PackFilesSchema.nullish().describe('The whole folder, SKILL.md included.'),
    content: z.string().nullish().describe('In place of `files`: the text of SKILL.md alone.'),
    blob,
  })
  .meta({ id: 'SkillWrite', description: 'An Agent Skills folder.' });
export type SkillWrite = z.infer<typeof SkillWriteSchema>;

export const PluginWriteSchema = z
  .looseObject({
    name: z.string().nullish().describe('If given, it must be the name in `plugin.json`.'),
    enabled,
    files: PackFilesSchema.nullish().describe('The whole package, `plugin.json` included.'),
    blob,
  })
  .meta({ id: 'PluginWrite', description: 'An Agent Plugins 1.0.0 package.' });
export type PluginWrite = z.infer<typeof PluginWriteSchema>;

export const WRITE_FIELDS = {
  name: z.string().max(256).nullish().describe('A name to show to people. That of the base if absent.'),
  base: z.string().min(1).max(128).describe('The id of a provider. It cannot be changed.'),
  default_model: z.string().max(256).nullish().describe('The model of a task that names none.'),
  system_prompt: z.string().nullish().describe("Text added to the base's system prompt."),
  mcp_servers: z.array(McpServerWriteSchema).max(MAX_ENTRIES).nullish().describe('Its own MCP servers.'),
  skills: z.array(SkillWriteSchema).max(MAX_ENTRIES).nullish().describe('Its own skills.'),
  plugins: z
    .array(PluginWriteSchema)
    .max(MAX_ENTRIES)
    .nullish()
    .describe('The Agent Plugins packages that it has.'),
  disabled_tools: z
    .array(z.string().min(1).max(256))
    .max(256)
    .nullish()
    .describe("Tools whose calls are refused, by the base's own names."),
  max_step: CountSchema.nullish().describe('The most tool calls of a task that sets no budget.'),
  timeout_seconds: z
    .int()
    .min(1)
    .max(MAX_TIMEOUT_SECONDS)
    .nullish()
    .describe('The working time of a task that sets no budget.'),
};

export const HarnessWriteSchema = z.looseObject(WRITE_FIELDS).meta({
  id: 'HarnessWrite',
  description:
    'Every setting of a harness. The camelCase names of a read are taken too, and its read-only fields are ignored. From 2026-10-19 any other field is refused, at any depth.',
});
export type HarnessWrite = z.infer<typeof HarnessWriteSchema>;
