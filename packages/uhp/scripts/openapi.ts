import { z } from 'zod';
import {
  documentYaml,
  keepDroppedRules,
  type ResponseConfig,
  type RouteConfig,
} from '../../protocol/scripts/openapi.ts';
import { downloadReplies, RangeHeadersSchema, UPLOAD_BODY } from '../../protocol/scripts/openapi-bytes.ts';
import { ErrorEnvelopeSchema, UHP_ERRORS, type UhpErrorCode } from '../src/errors.ts';
import type { UhpRoute } from '../src/route.ts';
import { UHP_ROUTES } from '../src/uhp.ts';
import { DEFAULT_VERSION, VERSIONS } from '../src/versions.ts';

const TAGS = {
  Discovery: 'The versions and capabilities that are served.',
  Harnesses: 'Providers and profiles, with their skills, MCP servers and plugins.',
  Responses: 'Tasks, each of which is an execution.',
  Sessions: 'Chains of tasks, each of which is a conversation.',
  Files: 'Uploads, and the files that tasks leave.',
  Sharing: 'Read-only links to sessions.',
};

/** By the segment before the parameter. */
const PARAMETERS: Record<string, string> = {
  harnesses: "The harness's id, or a provider's plain id.",
  skills: "The skill's name.",
  plugins: "The plugin's name.",
  responses: "The response's id.",
  sessions: "The session's id.",
  traces: "The session's id.",
  containers: "The file's `container_id`.",
  files: "The file's id.",
};

const VersionHeadersSchema = z.object({
  'UHP-Version': z.enum(VERSIONS).optional().describe(`The version to serve; ${DEFAULT_VERSION} if absent.`),
});
const VERSION_REPLY_HEADER = {
  'UHP-Version': { description: 'The version that was served.', schema: { type: 'string' as const } },
};

export function uhpOpenApiYaml(): string {
  return documentYaml(
    {
      title: 'Harness Runtime for UHP clients',
      description:
        'What `harness serve` offers to clients of the Unified Harness Protocol and of the OpenAI Responses API. `docs/uhp.md` gives the rules. Replies may gain fields, items and events, which clients pass over.',
      version: DEFAULT_VERSION,
      source: 'packages/uhp',
      tags: TAGS,
    },
    Object.entries(UHP_ROUTES).map(([id, route]) => operation(id, route)),
  );
}

function operation(operationId: string, route: UhpRoute): RouteConfig {
  for (const schema of [route.body, route.reply]) if (schema) keepDroppedRules(schema);
  const parameters = [...route.path.matchAll(/(\w+)\/\{(\w+)\}/g)].map(([, owner = '', name]) => [
    name,
    z.string().meta({ description: PARAMETERS[owner] }),
  ]);
  const replies = Object.entries({ ...successReplies(route), ...errorReplies(route) });
  return {
    operationId,
    method: route.method.toLowerCase() as RouteConfig['method'],
    path: route.path,
    tags: [route.tag],
    summary: route.summary,
    description: route.description,
    ...(route.public && { security: [] }),
    request: {
      params: z.object(Object.fromEntries(parameters)),
      ...(route.query && { query: route.query }),
      headers: VersionHeadersSchema.extend({
        ...route.headers?.shape,
        ...(route.download?.ranges && RangeHeadersSchema.shape),
      }),
      ...(route.upload && { body: UPLOAD_BODY }),
      ...(route.body && {
        body: {
          description: route.body.description,
          required: !route.body.safeParse({}).success,
          content: { 'application/json': { schema: route.body } },
        },
      }),
    },
    responses: Object.fromEntries(
      replies.map(([status, reply]) => [
        status,
        { ...reply, headers: { ...reply.headers, ...VERSION_REPLY_HEADER } },
      ]),
    ),
  };
}

function successReplies({ reply, events, download }: UhpRoute): Record<string, ResponseConfig> {
  if (download) return downloadReplies(download, ErrorEnvelopeSchema);
  if (!reply && !events) return {};
  const stream = 'As server-sent events, the `data` of each frame fits the schema.';
  return {
    200: {
      description: [reply?.description, events && stream].filter(Boolean).join(' '),
      content: {
        ...(reply && { 'application/json': { schema: reply } }),
        ...(events && { 'text/event-stream': { schema: events } }),
      },
    },
  };
}

function errorReplies(route: UhpRoute): Record<string, ResponseConfig> {
  const codes = new Set<UhpErrorCode>([
    'unsupported_protocol_version',
    'invalid_input',
    ...(route.public
      ? []
      : (['missing_credential', 'invalid_credential', 'insufficient_scope', 'rate_limited'] as const)),
    ...(route.body ? (['file_too_large'] as const) : []),
    ...(route.refusals ?? []),
  ]);
  const byStatus = [...Map.groupBy(codes, (code) => UHP_ERRORS[code].status)].map(([status, ofStatus]) => [
    status,
    errorReply(ofStatus),
  ]);
  const other = {
    description: 'Any other refusal, such as one whose code is `harness_runtime_` and a native code.',
    content: { 'application/json': { schema: ErrorEnvelopeSchema } },
  };
  return { ...Object.fromEntries(byStatus), default: other };
}

function errorReply(codes: UhpErrorCode[]): ResponseConfig {
  return {
    description: codes.map((code) => `\`${code}\`: ${UHP_ERRORS[code].meaning}`).join('\n\n'),
    content: { 'application/json': { schema: ErrorEnvelopeSchema } },
  };
}
