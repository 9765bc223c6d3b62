import { z } from 'zod';
import { PackFilesSchema } from './pack-files.ts';

const text = (description: string): z.ZodString => z.string().describe(description);
const enabled = z.boolean().describe('Whether the agent gets it.');
const headers = z.record(z.string(), z.string()).optional().describe('Its headers, each value masked.');
const blob = text('A handle that stands for its files in a write.').optional();

const McpServerSchema = z
  .object({
    name: text('The name that it goes by.'),
    url: text('Its address. Only the origin, if it was saved through the native API.'),
    transport: z.enum(['http', 'sse']).describe('`http` is Streamable HTTP.'),
    enabled,
    headers,
    auth: text('A mask, if it has a token.').optional(),
  })
  .meta({ id: 'McpServer', description: 'A remote MCP server.' });

const SkillSchema = z
  .object({ name: text('The name that it goes by.'), enabled, blob })
  .meta({ id: 'Skill', description: 'An Agent Skills folder.' });

const PluginServerSchema = z.object({
  name: text('Its name in `mcp.json`.'),
  transport: z.enum(['http', 'sse', 'stdio']).describe('`stdio` is a program, which runs in the sandbox.'),
  enabled,
  url: text('The address of a remote server.').optional(),
  headers,
  command: text('The name or path of the program.').optional(),
  args: z.array(z.string()).optional().describe('Its arguments, with placeholders unexpanded.'),
  env: z.record(z.string(), z.string()).optional().describe('Its variables, with placeholders unexpanded.'),
  cwd: text('Where it starts.').optional(),
});

export const PluginSchema = z
  .object({
    name: text('The name in its manifest.'),
    enabled,
    blob,
    files: PackFilesSchema.optional().describe('The package, in an export.'),
    manifest: z.record(z.string(), z.unknown()).describe('What `plugin.json` says.'),
    mcpServers: z.array(PluginServerSchema).describe('The servers that it brings.'),
    skills: z
      .array(
        z.object({ name: text('The name that it goes by.'), description: text('From its front matter.') }),
      )
      .describe('The skills that it brings.'),
    skipped: z
      .array(z.object({ path: text('Where it is in the package.'), reason: text('Why it is left out.') }))
      .describe('The parts that are left out.'),
  })
  .meta({ id: 'Plugin', description: 'An Agent Plugins 1.0.0 package.' });
export type Plugin = z.infer<typeof PluginSchema>;

export const HarnessSchema = z
  .object({
    id: text('`chrn_` and the id of its profile, or `chrn__` and the id of its provider.'),
    object: z.literal('harness').describe('Always `harness`.'),
    name: text('A name to show to people.'),
    base: text('The id of its provider.'),
    baseLabel: text("The provider's name.").optional(),
    defaultModel: text('The model of a task that names none.').optional(),
    systemPrompt: text("Text added to the base's system prompt.").optional(),
    mcpServers: z.array(McpServerSchema).describe('Its own MCP servers, without those of plugins.'),
    skills: z.array(SkillSchema).describe('Its own skills, without those of plugins.'),
    plugins: z.array(PluginSchema).describe('The Agent Plugins packages that it has.'),
    disabledTools: z.array(z.string()).describe('Tools whose calls are refused.'),
    maxStep: z.int().nullable().describe('The most tool calls of a task that sets no budget.'),
    timeoutSeconds: z.int().nullable().describe('The working time of a task that sets no budget.'),
    createdAt: z
      .int()
      .describe("Unix milliseconds. For a provider, the date of its manifest's protocol version."),
  })
  .meta({ id: 'Harness', description: 'A saved profile, or a provider with no settings.' });
export type Harness = z.infer<typeof HarnessSchema>;

export const HarnessListSchema = z
  .object({
    harnesses: z.array(HarnessSchema).describe('Profiles, newest first, and then the ready providers.'),
  })
  .meta({ id: 'HarnessList', description: 'Every harness of the caller.' });

export const HarnessDeletedSchema = z
  .object({
    id: text('The id that it had.'),
    deleted: z.literal(true).describe('Always true.'),
    sessions: z.literal('kept').describe('Its sessions and responses stay readable.'),
  })
  .meta({ id: 'HarnessDeleted', description: 'A harness is gone.' });

export const FolderSchema = z
  .object({ files: PackFilesSchema.describe('Every file, as it was sent.') })
  .meta({ id: 'Folder', description: 'The files of a skill or a plugin.' });

const ModelSchema = z
  .object({
    id: text('What `model` names.'),
    available: z.boolean().describe('Whether a task on it would start now.'),
    label: text('A name to show to people.').optional(),
    backend: text('The id of its provider.'),
    default: z.boolean().describe('Whether a task that names no model gets it.'),
  })
  .meta({ id: 'Model', description: 'A model that a provider knows of.' });

const ModelListSchema = z.object({
  default: text('The model of a task that names none. `default` where the harness program picks its own.'),
  models: z.array(ModelSchema).describe('Known models. The list may be empty.'),
});
export type ModelList = z.infer<typeof ModelListSchema>;

export const ModelCatalogSchema = z
  .object({
    backends: z.record(z.string(), ModelListSchema).describe('By the id of each installed provider.'),
  })
  .meta({ id: 'ModelCatalog', description: 'The models of every base.' });

export const HarnessModelsSchema = z
  .object({
    harness_id: text('The id of the harness.'),
    backend: text('The id of its provider.'),
    ...ModelListSchema.shape,
    fallback: text('Deprecated, and equal to `default`.'),
  })
  .meta({ id: 'HarnessModels', description: 'The models of one harness.' });

export const DiscoverySchema = z
  .object({
    object: z.literal('uhp.discovery').describe('Always `uhp.discovery`.'),
    protocol: z.literal('uhp').describe('Always `uhp`.'),
    versions: z.array(z.string()).describe('What `UHP-Version` may name.'),
    default_version: text('The version of a request that names none.'),
    conformance_class: z.literal('full').describe('The class of routes that is served.'),
    capabilities: z.record(z.string(), z.boolean()).describe('Whether each optional part is served.'),
    plugin_schemas: z.array(z.string()).describe('What `$schema` may be in a `plugin.json`.'),
    implementation: z
      .object({ name: text('The name that it goes by.'), version: text('The version of the server.') })
      .describe('The program that serves this.'),
  })
  .meta({ id: 'Discovery', description: 'What this server speaks. It is the same for every caller.' });
export type Discovery = z.infer<typeof DiscoverySchema>;
