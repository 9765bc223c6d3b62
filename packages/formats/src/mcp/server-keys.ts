import { z } from 'zod';

/** What other tools call our keys. */
export const SYNONYMS: Readonly<Record<string, string>> = {
  serverUrl: 'url',
  httpUrl: 'url',
  transport: 'type',
  transportType: 'type',
  environment: 'env',
  http_headers: 'headers',
  working_directory: 'cwd',
  excludeTools: 'disabledTools',
  disabled_tools: 'disabledTools',
  includeTools: 'tools',
  enabled_tools: 'tools',
};

/** They describe a server to people, or to a tool's own screens. */
export const LABELS =
  /^(\$.*|_.*|\/\/.*|name|id|title|description|comment|source|gallery|version|icon|dev|required)$/;

const OWN_SIGN_IN = 'cannot be honoured, since no harness here signs in to a server. Give a token in headers';

/** Going on without one of these would give the agent more than the file meant, or no access at all. */
export const REFUSALS: Readonly<Record<string, string>> = {
  oauth: OWN_SIGN_IN,
  auth: OWN_SIGN_IN,
  authProviderType: OWN_SIGN_IN,
  headersHelper: 'cannot be honoured, since it would run outside the sandbox. Give the headers themselves',
};

export const APPROVALS = /^(autoApprove|alwaysAllow|trust|default_tools_approval_mode)$/;

const TRANSPORTS = new Map<string, 'stdio' | 'http' | 'sse' | undefined>([
  ['stdio', 'stdio'],
  ['local', 'stdio'],
  ['http', 'http'],
  ['streamablehttp', 'http'],
  ['sse', 'sse'],
  ['remote', undefined],
]);

/** The keys that are honoured. A number is taken as its digits only from JSON and TOML, since YAML reads `0x1F` as 31. */
export function serverKeysSchema(takesNumbers: boolean) {
  const text = z.preprocess(
    (value) =>
      takesNumbers && (Number.isSafeInteger(value) || typeof value === 'boolean') ? String(value) : value,
    z.string(),
  );
  return z
    .object({
      type: z
        .string()
        .transform((type) => type.toLowerCase().replace(/[-_]/g, ''))
        .refine((type) => TRANSPORTS.has(type), 'must be stdio, http or sse')
        .transform((type) => TRANSPORTS.get(type)),
      command: z.union([z.string().min(1), z.array(z.string()).min(1)], 'must be the name of a program'),
      args: z.array(text),
      env: z.record(z.string(), text.nullable()),
      envFile: z.string(),
      env_vars: z.array(z.string()),
      cwd: z.string(),
      url: z.string(),
      headers: z.record(z.string(), text),
      env_http_headers: z.record(z.string(), z.string()),
      bearer_token_env_var: z.string(),
      tools: z.array(z.string()),
      disabledTools: z.array(z.string()),
      disabled: z.boolean(),
      enabled: z.boolean(),
    })
    .partial();
}
export type ServerKeys = z.infer<ReturnType<typeof serverKeysSchema>>;
