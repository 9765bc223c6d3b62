import { ROUTES, type Route } from '@harness-runtime/protocol';
import { DEPLOYMENT_ROUTES } from '@harness-runtime/protocol/deployment';

export interface Case {
  what: string;
  method: string;
  path: string;
  body?: unknown;
  /** Any status under 500 will do where this is absent. */
  status?: number;
}

export interface Limits {
  maxBodyBytes: number;
  maxJsonValues: number;
}

/** Left for the fields around the large one. */
const ROOM = 1000;
const UHP_ROUTES = [
  { method: 'POST', path: '/uhp/v1/responses' },
  { method: 'POST', path: '/uhp/v1/harnesses' },
];

const listOf = <Item>(count: number, item: (at: number) => Item): Item[] =>
  Array.from({ length: Math.floor(count) }, (_, at) => item(at));
const recordOf = (count: number, value: unknown): object =>
  Object.fromEntries(listOf(count, (at) => [`k${at}`, value]));

/** Every route that reads JSON gets a body that is at both limits, which it must parse before it can refuse it. */
export function fullBodies({ maxBodyBytes, maxJsonValues }: Limits): Case[] {
  const count = maxJsonValues - ROOM;
  const body = recordOf(count, 'x'.repeat(Math.floor(maxBodyBytes / count) - 20));
  const routes: Route[] = Object.values({ ...ROUTES, ...DEPLOYMENT_ROUTES });
  return [...routes.filter((route) => route.body), ...UHP_ROUTES].map(({ method, path }) => ({
    what: `${method} ${path}, a full body`,
    method,
    path: path.replace(/\{\w+\}/g, 'absent'),
    body,
  }));
}

/** Requests that reach the costly work behind a route. The provider is `mock`. */
export function costlyRequests({ maxBodyBytes, maxJsonValues }: Limits, conversationId: string): Case[] {
  const values = maxJsonValues - ROOM;
  const post = (what: string, status: number, path: string, body: object): Case => ({
    what,
    method: 'POST',
    path,
    body,
    status,
  });
  const task = (what: string, status: number, fields: object): Case =>
    post(what, status, '/v1/executions', { conversationId, providerId: 'mock', input: 'go', ...fields });
  const withSchema = (what: string, outputSchema: object, input = '{}'): Case =>
    task(what, 202, { input, config: { outputSchema } });
  const frontMatter = listOf(19, (at) => `key${at}: "a": b`).join('\n');
  const skills = listOf(100, (at) => ({
    name: `s${at}`,
    content: `---\ndescription: d\n${frontMatter}\n---\n`,
  }));

  return [
    task('400,000 empty objects as input', 413, { input: listOf(400_000, () => ({})) }),
    task('Input with a fault in every part', 400, {
      input: listOf(values / 3, () => ({ type: 'text', text: '' })),
    }),
    task('A fault in every MCP server', 400, { config: { mcpServers: recordOf(values, 1) } }),
    task('The longest input', 202, { input: 'x'.repeat(maxBodyBytes - ROOM) }),
    task('The most values in metadata', 202, { metadata: recordOf(values, {}) }),
    withSchema('A schema of 200 references to 200 fields', {
      $defs: { wide: { properties: recordOf(200, { type: 'string' }) } },
      properties: recordOf(200, { $ref: '#/$defs/wide' }),
    }),
    withSchema(
      'A pattern that backtracks',
      { pattern: '^(\\w+\\s?)*$' },
      JSON.stringify(`${'word '.repeat(30)}!`),
    ),
    post('A conversation with the most values', 201, '/v1/conversations', { metadata: recordOf(values, {}) }),
    // The mock takes no skills, which the server says only after it has read them.
    post('100 skills whose front matter needs mending', 422, '/uhp/v1/harnesses', { base: 'mock', skills }),
    { what: 'A page of those executions', method: 'GET', path: '/v1/executions?limit=1000', status: 200 },
    { what: 'Usage by metadata', method: 'GET', path: '/v1/usage?groupBy=metadata.team', status: 200 },
  ];
}
