import { text } from 'node:stream/consumers';
import type { SaveEndpointRequest } from '@harness-runtime/protocol/deployment';
import { stringify } from 'yaml';
import { allOf, connect, print, type ServerOptions } from '../connect.ts';
import { UsageError } from '../exit.ts';
import { found } from '../targets.ts';
import { exactName, printable, table } from '../terminal/text.ts';

interface SaveOptions extends ServerOptions, Partial<Pick<SaveEndpointRequest, 'api' | 'baseUrl' | 'name'>> {
  apiKeyEnv?: string;
  apiKeyStdin?: boolean;
  keyless?: boolean;
  headerEnv?: string[];
  provider?: string[];
  anyProvider?: boolean;
  namedOnly?: boolean;
}

export async function list(options: ServerOptions): Promise<void> {
  const pages = await allOf((await connect(options)).listEndpoints);
  const endpoints = pages.flatMap((page) => page.endpoints);
  const shared = pages.flatMap((page) => page.shared ?? []);
  const rows = [
    ...endpoints.map((each) => ({ ...each, from: each.tenant ? 'tenant' : each.source })),
    ...shared.map((each) => ({ ...each, from: 'operator', baseUrl: '-' })),
  ].map(({ id, api, from, providers, baseUrl }) =>
    [id, api, from, providers ? providers.join(',') || 'named-only' : 'any', baseUrl].map(exactName),
  );
  print(options, { endpoints, shared }, table([['ID', 'API', 'FROM', 'PROVIDERS', 'ADDRESS'], ...rows]));
}

export async function show(id: string, options: ServerOptions): Promise<void> {
  const endpoint = await (await connect(options)).getEndpoint(id);
  print(options, endpoint, printable(stringify(endpoint).trimEnd()));
}

/** What is not given stays, so that a new key cannot go to the vendor's address for want of `--base-url`. */
export async function save(id: string, options: SaveOptions): Promise<void> {
  const { keyless, headerEnv, namedOnly, anyProvider } = options;
  const apiKey = await apiKeyOf(options);
  const headers = headerEnv && Object.fromEntries(headerEnv.map(headerOf));
  const client = await connect(options);
  const earlier = await found(client.getEndpoint(id));
  const {
    api = earlier?.api,
    baseUrl = earlier?.baseUrl,
    name = earlier?.name,
    provider = earlier?.providers,
  } = options;
  if (!api) throw new UsageError('A new endpoint needs --api: anthropic, openai, openai-chat or gemini.');
  if (earlier && api !== earlier.api && !options.baseUrl)
    throw new UsageError(
      `Another API may need another address than ${printable(earlier.baseUrl)}. Give --base-url.`,
    );
  const saved = await client.saveEndpoint(id, {
    api,
    baseUrl,
    name,
    apiKey: keyless ? null : apiKey,
    headers: headers ?? (keyless ? null : undefined),
    providers: anyProvider ? undefined : namedOnly ? [] : provider,
  });
  print(options, saved, `Saved the endpoint ${id}. To try it: harness endpoints test ${id}`);
}

export async function test(id: string, options: ServerOptions): Promise<void> {
  const { models } = await (await connect(options)).listEndpointModels(id);
  const heading = `The endpoint ${id} answered, and lists ${models.length} ${models.length === 1 ? 'model' : 'models'}.`;
  print(options, { models }, [heading, ...models.map((model) => exactName(model.id))].join('\n'));
}

export async function remove(id: string, options: ServerOptions & { release?: boolean }): Promise<void> {
  const client = await connect(options);
  await (options.release ? client.releaseEndpoint(id) : client.deleteEndpoint(id));
  print(options, { id, deleted: true }, `Deleted the endpoint ${id}.`);
}

async function apiKeyOf({ apiKeyEnv, apiKeyStdin }: SaveOptions): Promise<string | undefined> {
  if (apiKeyEnv) return secretIn(apiKeyEnv, '--api-key-env');
  if (!apiKeyStdin) return undefined;
  if (process.stdin.isTTY)
    throw new UsageError('A terminal would show the key. Pipe it in, or use --api-key-env.');
  const key = (await text(process.stdin)).trim();
  if (key) return key;
  throw new UsageError('Standard input holds no key.');
}

function headerOf(written: string): [string, string] {
  const [, name, variable] = /^([^=]+)=(.+)$/.exec(written) ?? [];
  if (name && variable) return [name, secretIn(variable, '--header-env')];
  throw new UsageError('Write --header-env as <name>=<variable>, as in x-team=TEAM_TOKEN.');
}

/** The message leaves the name out, since it may be the secret itself. */
function secretIn(variable: string, option: string): string {
  const value = Object.hasOwn(process.env, variable) && process.env[variable]?.trim();
  if (value) return value;
  throw new UsageError(
    `The variable that ${option} names is not set, or is empty. Give its name, with no $.`,
  );
}
