import { z } from 'zod';
import { CountSchema, IdSchema, JsonObjectSchema } from './common.ts';

export const CAPABILITIES = {
  'event.streaming': 'Text arrives while the model writes it.',
  'event.replay': 'Events can be read again from any cursor.',
  'execution.resume':
    'An execution goes on after a restart, as `config.recovery` says. `degraded` where only `always` can go on.',
  'execution.cancel': 'Cancel stops the work, child processes included.',
  'execution.steer':
    '`:steer` adds input to a live execution. `native` where the next model call has it, and `emulated` where the execution goes on with it after the turn.',
  'execution.plan': '`config.mode: "plan"` is honoured.',
  'action.approval': 'A tool call can wait for approval.',
  'action.edit':
    'An approval can change the input of its call. `emulated` where the agent is told to make the changed call, which then runs unasked.',
  'action.input': 'The agent can ask questions.',
  'action.durable': 'A pending action outlives the harness process and the server.',
  'artifact.list': 'What an execution produces is listed as artifacts.',
  'conversation.continuity': 'An execution sees the earlier ones of its conversation.',
  'conversation.fork': 'A conversation can be copied as it stood after an execution.',
  'policy.enforce': 'Every tool call is judged by `config.policy` before it runs.',
  'input.file': 'File parts of the input reach the agent.',
  'input.image': 'Image parts of the input reach the model as images.',
  'model.effort': '`config.effort` is honoured.',
  'output.reasoning': "The model's reasoning is streamed.",
  'output.structured': '`config.outputSchema` is honoured.',
  'usage.tokens': 'Token counts are reported.',
  'extension.mcp': '`config.mcpServers` is honoured.',
  'extension.tools': '`config.tools` is honoured.',
  'extension.skills': '`config.skills` is honoured.',
  'extension.sandbox': 'The harness runs isolated from the rest of the machine.',
  'extension.subagents': 'The work of subagents is reported and governed.',
  'workspace.trust': '`config.trustWorkspace` is honoured.',
} as const;
export type Capability = keyof typeof CAPABILITIES;

export const CapabilityNameSchema = z.string().min(1).max(128);

export const CapabilityLevelSchema = z.enum(['native', 'emulated', 'degraded', 'unsupported']).meta({
  id: 'CapabilityLevel',
  description:
    '`native`: the harness does it. `emulated`: the runtime supplies it. `degraded`: it works with a stated gap. `unsupported`: the same as absent.',
});
export type CapabilityLevel = z.infer<typeof CapabilityLevelSchema>;

export const ManifestSchema = z
  .object({
    id: IdSchema.describe('What `providerId` names.'),
    name: z.string().min(1).describe('A name to show to people.'),
    version: z.string().min(1).describe('The version of the provider, not of its harness.'),
    protocolVersion: z.iso.date().describe('The version of the contract that the provider was written for.'),
    topologies: z
      .array(z.enum(['embedded', 'subprocess', 'remote']))
      .min(1)
      .describe('Where the harness runs, seen from the server.'),
    capabilities: z
      .record(z.string(), CapabilityLevelSchema)
      .describe('The level of each capability, by name. The set of names is open.'),
    metadata: JsonObjectSchema.optional().describe('Further facts about the provider.'),
  })
  .meta({ id: 'Manifest', description: 'What a provider is and what it can do.' });
export type Manifest = z.infer<typeof ManifestSchema>;

export function supports(manifest: Manifest, capability: Capability | (string & {})): boolean {
  return (
    Object.hasOwn(manifest.capabilities, capability) && manifest.capabilities[capability] !== 'unsupported'
  );
}

export const ReadinessSchema = z
  .object({
    installed: z.boolean().describe('Whether the harness is present.'),
    version: z.string().optional().describe('The version of the harness that was found.'),
    authenticated: z
      .boolean()
      .describe('Whether the harness has credentials or needs none. They are not tried against the model.'),
    installHint: z.string().optional().describe('The command that installs a missing harness.'),
    authHint: z.string().optional().describe('How to supply missing credentials.'),
    policyProof: z
      .object({
        state: z
          .enum(['pending', 'running', 'passed', 'failed'])
          .describe(
            'While it is `pending`, the next execution starts it. Once it has `failed`, executions fail.',
          ),
        reason: z.string().optional().describe('What failed, and what to do about it.'),
      })
      .optional()
      .describe(
        'The trial that shows whether an untested version obeys the policy. Absent for a tested version.',
      ),
  })
  .meta({ id: 'Readiness', description: 'Whether a provider can take work now.' });
export type Readiness = z.infer<typeof ReadinessSchema>;

export const ModelSchema = z
  .object({
    id: z.string().min(1).describe('What `config.model` names.'),
    name: z.string().optional().describe('A name to show to people.'),
  })
  .meta({ id: 'Model', description: 'A model that a provider knows of.' });
export type Model = z.infer<typeof ModelSchema>;

export const ProviderStatusSchema = z
  .object({
    ...ManifestSchema.shape,
    readiness: ReadinessSchema,
    models: z.array(ModelSchema).describe('Known models. The list may be empty, and others may work too.'),
  })
  .meta({ id: 'ProviderStatus', description: 'A manifest, with the present state of its harness.' });
export type ProviderStatus = z.infer<typeof ProviderStatusSchema>;

const providers = z.array(ManifestSchema).describe('Every provider of this server, ready or not.');

export const CapabilitiesSchema = z
  .object({ providers })
  .meta({ id: 'Capabilities', description: 'The manifests of all providers.' });
export type Capabilities = z.infer<typeof CapabilitiesSchema>;

export const RuntimeInfoSchema = z
  .object({
    name: z.string().min(1).describe('The name of the implementation.'),
    version: z.string().min(1).describe('The version of the implementation.'),
    protocolVersion: z.iso.date().describe('The version of the contract that the server speaks.'),
    providers,
    features: z
      .array(z.string())
      .describe(
        'Optional features that are served: `profiles`, `files`, `workspaces`, `fork`, `rewind`, `rules`, `search`, `conversationEvents`, `checks`, `environments`, `endpoints`, and later ones.',
      ),
    limits: z
      .object({
        maxBodyBytes: CountSchema.describe('The largest request body.'),
        maxJsonDepth: CountSchema.describe('The deepest nesting of arrays and objects in a request body.'),
        maxPageSize: CountSchema.describe('The most items in one page. A larger `limit` is lowered to it.'),
        maxMessageLength: CountSchema.describe(
          'The most UTF-16 code units that `output.text.done` and `finalOutput` hold. Deltas carry the rest.',
        ),
      })
      .catchall(CountSchema)
      .describe('The limits of this server. It may state more than those listed.'),
  })
  .meta({ id: 'RuntimeInfo', description: 'What a server is, offers and limits.' });
export type RuntimeInfo = z.infer<typeof RuntimeInfoSchema>;

export const HealthSchema = z
  .object({ status: z.literal('ok').describe('Always `ok`: any other state gives no reply.') })
  .meta({ id: 'Health', description: 'The server is up.' });
export type Health = z.infer<typeof HealthSchema>;
