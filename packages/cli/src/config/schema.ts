import { RuntimeLimitsSchema } from '@harness-runtime/core/internal';
import type { DeploymentOptions, Grant, S3Options, WebhookOptions } from '@harness-runtime/deployment';
import { PriceSchema } from '@harness-runtime/deployment/internal';
import type { LocalHostOptions, SandboxLimits, SandboxOptions } from '@harness-runtime/host';
import { MAX_LIMIT } from '@harness-runtime/host/internal';
import { IdSchema } from '@harness-runtime/protocol';
import {
  EndpointHeadersSchema,
  TenantIdSchema,
  TenantSettingsSchema,
} from '@harness-runtime/protocol/deployment';
import { VariableNameSchema } from '@harness-runtime/providers/internal';
import { z } from 'zod';
import { BaseUrlSchema, ModelApiSchema, ProviderSchema } from './provider-schema.ts';

/** For a section that is passed on whole. It does not compile with a key that its reader lacks. */
type KeysOf<Options> = Partial<Record<keyof Options, z.ZodType>>;

const EndpointSchema = z.strictObject({
  api: ModelApiSchema.describe('The API that the endpoint speaks.'),
  baseUrl: BaseUrlSchema.optional().describe(
    "The address, as that vendor's own SDK takes it. The vendor's own if absent.",
  ),
  apiKeyEnv: VariableNameSchema.optional().describe(
    'The environment variable that holds the key. No key is sent if absent.',
  ),
  headers: EndpointHeadersSchema.optional().describe(
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the config file's own syntax.
    'Sent with each call, and as secret as the key. In a value, `${NAME}` is that environment variable.',
  ),
});

const StoreSchema = z.strictObject({
  survives: z
    .enum(['process-crash', 'power-loss'])
    .optional()
    .describe(
      'What every commit to SQLite survives; `process-crash` if absent. `power-loss` waits for the disk at each commit.',
    ),
  retentionDays: z
    .number()
    .positive()
    .optional()
    .describe(
      'Deletes a conversation, with its files, once it has been idle this long. Kept for ever if absent.',
    ),
});

const S3Schema = z.strictObject({
  bucket: z
    .string()
    .regex(/^[\w.-]+$/, 'must be the name of a bucket alone, with no s3:// or path')
    .describe('A bucket that exists.'),
  endpoint: BaseUrlSchema.optional().describe("The address of an S3-compatible server. Amazon's if absent."),
  region: z.string().min(1).optional().describe("The bucket's region."),
  prefix: z.string().min(1).optional().describe('Begins the name of every object.'),
  forcePathStyle: z
    .boolean()
    .optional()
    .describe('Puts the bucket in the path and not in the host name, as most self-hosted servers need.'),
  accessKeyIdEnv: VariableNameSchema.optional().describe(
    'The environment variable that holds the access key id.',
  ),
  secretAccessKeyEnv: VariableNameSchema.optional().describe(
    'The environment variable that holds the secret access key.',
  ),
} satisfies KeysOf<S3Options & Record<'accessKeyIdEnv' | 'secretAccessKeyEnv', string>>);

const BlobsSchema = z.strictObject({
  directory: z
    .string()
    .min(1)
    .optional()
    .describe('A directory that every node reaches. It may be relative to this file. Agents cannot see it.'),
  s3: S3Schema.optional().describe('A bucket, in place of a directory.'),
});

const ServerSchema = z.strictObject({
  drainMs: z
    .int()
    .min(0)
    .max(2 ** 31 - 1)
    .optional()
    .describe('How long running turns may go on after SIGTERM; 20000 if absent, and no limit on a worker.'),
  logLevel: z.enum(['info', 'error', 'silent']).optional().describe('What is logged; `info` if absent.'),
  corsOrigins: z
    .array(
      z
        .string()
        .refine(
          (text) => URL.parse(text)?.origin === text,
          'must be an origin with no path or wildcard, as in https://app.example.com',
        ),
    )
    .nullish()
    .describe('Web pages of these origins may call the API. None if absent.'),
});

const WorkspacesSchema = z.strictObject({
  roots: z
    .array(z.string().min(1))
    .nullish()
    .describe(
      "Directories under which a request may name a workspace or a repository to clone. None if absent. Each may be relative to this file. One that ends in `{tenant}` gives each tenant its own folder. Any other is the operator's, short of `tenants.grants`.",
    ),
  gitHosts: z
    .array(z.hostname('must be a host name alone, as in git.example.com'))
    .nullish()
    .describe(
      "Hosts that tenants may clone from and push to by ssh, with the server's keys, or at a private address. None if absent.",
    ),
});

const FilesSchema = z.strictObject({
  maxUploadBytes: z.int().min(1).optional().describe('The largest file that may be uploaded.'),
});

const LIMIT_ERROR = { error: `must be a whole number from 1 to ${MAX_LIMIT} with no unit, or off` };
const LimitSchema = z
  .union([z.int(LIMIT_ERROR).min(1, LIMIT_ERROR).max(MAX_LIMIT, LIMIT_ERROR), z.literal('off')], LIMIT_ERROR)
  .optional();

const SandboxLimitsSchema = z.strictObject({
  memoryMb: LimitSchema.describe('Memory, with the files in /tmp and /dev/shm, or `off`; 4096 if absent.'),
  processes: LimitSchema.describe('Processes at once, or `off`; 512 if absent.'),
  diskMb: LimitSchema.describe(
    'What it adds to its workspace, homes and temporary folders, or `off`; 10240 if absent.',
  ),
} satisfies KeysOf<SandboxLimits>);

const NetworkSchema = z
  .union([z.enum(['public', 'open', 'none']), z.array(z.string().min(1))], {
    error: 'must be public, open, none, or a list as in [public, registry.internal, "*.example.com"]',
  })
  .optional();

const SandboxSchema = z.strictObject({
  mode: z
    .enum(['auto', 'required', 'off'])
    .optional()
    .describe('`auto`, the default, warns and goes on where no sandbox can be made. `required` stops there.'),
  network: NetworkSchema.describe(
    'What agents can reach besides the model gateway: `public` (the default of `serve`), `open` (that of `run`), `none`, or a list of hosts, which may hold `public`.',
  ),
  setupNetwork: NetworkSchema.describe(
    'The most that an environment may ask for its setup, written in the same way. By default it is `network`.',
  ),
  readable: z
    .array(z.string().min(1))
    .nullish()
    .describe('Further paths that agents may read, such as a toolchain. Each may be relative to this file.'),
  limits: SandboxLimitsSchema.nullish().describe(
    'What each conversation may use. `run` and `compare` have only the limits that are written here.',
  ),
} satisfies KeysOf<SandboxOptions>);

const AuthorTextSchema = z
  .string()
  .regex(/^ *[^<>\s][^<>\n\r]*$/, 'must be one line of text, with no < or >');

const GitCredentialsSchema = z.strictObject({
  url: z
    .string()
    .regex(
      /^https?:\/\/[^\s@?#*/][^\s@?#*]*$/,
      'must look like https://github.com/acme, with no user, query or wildcard',
    )
    .describe('The host, folder or repository that they are for.'),
  username: z
    .string()
    .regex(/^\P{Cc}+$/u, 'must be one line')
    .optional()
    .describe('The user name; `x-access-token` if absent.'),
  passwordEnv: VariableNameSchema.describe('The environment variable that holds the password or token.'),
});

const GitSchema = z.strictObject({
  name: AuthorTextSchema.optional().describe('The name on commits; `Harness Runtime` if absent.'),
  email: AuthorTextSchema.optional().describe('The address on commits; `harness@localhost` if absent.'),
  credentials: z
    .record(IdSchema, GitCredentialsSchema)
    .nullish()
    .describe(
      "By name, what the server clones, pushes and fetches with. They are the operator's, short of `tenants.grants`.",
    ),
} satisfies KeysOf<NonNullable<LocalHostOptions['git']> & { credentials: unknown }>);

const WebhooksSchema = z.strictObject({
  allowPrivateTargets: z
    .boolean()
    .optional()
    .describe('Lets a webhook name a private address; false if absent.'),
  retryDelaysMs: z
    .array(
      z
        .int()
        .min(0)
        .max(2 ** 31 - 1),
    )
    .optional()
    .describe('The wait before each further try of a delivery.'),
} satisfies KeysOf<WebhookOptions>);

const GrantSchema = z.strictObject({
  roots: z
    .array(z.string().min(1))
    .optional()
    .describe(
      'Directories under `workspaces.roots` that it may use or clone. Each may be relative to this file.',
    ),
  logins: z
    .array(IdSchema)
    .optional()
    .describe(
      'Harnesses whose account from `harness login` it may use. Its agents can read those credentials.',
    ),
  gitCredentials: z
    .array(IdSchema)
    .optional()
    .describe('The names of the `git.credentials` that it may use.'),
  endpoints: z
    .array(IdSchema)
    .optional()
    .describe("The operator's endpoints that it may use, beyond `tenants.sharedEndpoints`."),
} satisfies KeysOf<Grant>);

const TenantsSchema = z.strictObject({
  defaults: TenantSettingsSchema.nullish().describe('The limits and budget of a tenant that has none saved.'),
  grants: z
    .record(TenantIdSchema, GrantSchema)
    .nullish()
    .describe("By tenant, what it may use of the operator's."),
  sharedEndpoints: z
    .array(IdSchema, 'must be a list of ids, or [] for none')
    .optional()
    .describe("The ids of the operator's endpoints that every tenant may use. All if absent."),
  privateEndpointHosts: z
    .array(
      z
        .string()
        .regex(
          /^([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?$/,
          'must be a host alone or with a port, as in llm.internal:8000',
        ),
    )
    .nullish()
    .describe('Hosts at a private address at which a tenant may have an endpoint. None if absent.'),
});

const UhpSchema = z.strictObject({
  allowUnsandboxed: z
    .boolean()
    .optional()
    .describe('Lets tasks run their tools unasked although there is no working sandbox; false if absent.'),
} satisfies KeysOf<DeploymentOptions>);

// YAML reads a heading with nothing under it as null.
export const ConfigFileSchema = z
  .strictObject({
    $schema: z.string().optional().describe('For editors: where the JSON Schema of this file is.'),
    endpoints: z.record(IdSchema, EndpointSchema).nullish().describe('Model endpoints, by name.'),
    providers: z
      .record(IdSchema, ProviderSchema.nullable())
      .nullish()
      .describe('Settings of built-in providers, and further providers, by id.'),
    limits: z.strictObject(RuntimeLimitsSchema.shape).nullish().describe('Limits of the runtime.'),
    workspaces: WorkspacesSchema.nullish().describe(
      'Which directories of this machine `serve` lets agents work in.',
    ),
    sandbox: SandboxSchema.nullish().describe('What a harness and its commands can reach.'),
    git: GitSchema.nullish().describe(
      "Who an agent commits as, and the server's credentials. Under `run`, the user's own author comes first.",
    ),
    prices: z
      .record(z.string(), PriceSchema)
      .nullish()
      .describe('Prices by model, ahead of the built-in ones.'),
    tenants: TenantsSchema.nullish().describe('What each tenant may use.'),
    webhooks: WebhooksSchema.nullish().describe('How webhooks are delivered.'),
    files: FilesSchema.nullish().describe('Limits on files.'),
    store: StoreSchema.nullish().describe('How `serve` keeps its records.'),
    blobs: BlobsSchema.nullish().describe(
      'Where nodes on PostgreSQL keep uploads, workspaces and the histories of harnesses.',
    ),
    server: ServerSchema.nullish().describe('How `serve` logs and stops, and which pages may call it.'),
    uhp: UhpSchema.nullish().describe('How `serve` runs tasks that come by the Unified Harness Protocol.'),
  })
  .meta({ title: 'Harness Runtime configuration', description: 'The config file of the harness command.' });
export type ConfigFile = z.infer<typeof ConfigFileSchema>;
