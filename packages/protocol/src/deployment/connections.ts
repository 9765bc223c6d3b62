import { z } from 'zod';
import { IdSchema } from '../common.ts';
import type { Route } from '../routes.ts';

/** The most bytes that one `sendToConnection` carries. */
export const MAX_SEND_BYTES = 384 * 1024;

const ConnectRequestSchema = z
  .strictObject({
    port: z
      .int()
      .min(1)
      .max(65_535)
      .optional()
      .describe(
        'With none, nothing is connected, and the stream only keeps the session from its idle limit.',
      ),
  })
  .meta({ id: 'ConnectRequest', description: "A port of a conversation's own loopback." });

const SendRequestSchema = z
  .strictObject({
    data: z
      .base64()
      .max((MAX_SEND_BYTES / 3) * 4)
      .optional()
      .describe('The next bytes, in base64.'),
    end: z.boolean().optional().describe('Ends this direction after them. The other stays open.'),
  })
  .meta({ id: 'SendRequest', description: 'Bytes for an open connection.' });

/** The data of one server-sent event of `connectToPort`. */
export const ConnectionFrameSchema = z.object({
  id: IdSchema.optional(),
  data: z.string().optional(),
  end: z.boolean().optional(),
});

export type ConnectionFrame = z.output<typeof ConnectionFrameSchema>;

export const CONNECTION_ROUTES = {
  connectToPort: {
    method: 'POST',
    path: '/v1/conversations/{id}:connect',
    tag: 'Operations',
    summary: "Open a TCP connection to an agent's server",
    description:
      "Connects to a port of the conversation's own loopback. The data of each server-sent event is JSON: first `{id}`, which names the connection, then `{data}` with bytes in base64, and `{end: true}` when the agent's server has sent all. The connection lasts as long as the stream, and keeps the session from its idle limit. It is 409 when no session is live on this node, or nothing listens on the port.",
    body: ConnectRequestSchema,
    status: 200,
    download: { mediaType: 'text/event-stream' },
    errors: ['NOT_FOUND', 'INVALID_STATE'],
  },
  sendToConnection: {
    method: 'POST',
    path: '/v1/connections/{id}:send',
    tag: 'Operations',
    summary: "Send bytes to an agent's server",
    description: 'Answers once the connection has taken them. Wait for that before sending more.',
    body: SendRequestSchema,
    status: 204,
    errors: ['NOT_FOUND', 'INVALID_STATE'],
  },
} as const satisfies Record<string, Route>;
