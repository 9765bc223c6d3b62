import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { Config } from '@harness-runtime/protocol';
import { z } from 'zod';
import { relayMcp } from './mcp-relay.ts';

export const MCP_TRANSPORTS = ['http', 'sse', 'stdio'] as const;
export const MCP_TOOL = 'look_up';
/** The stdio server exits when it is asked for this word. */
export const FATAL_WORD = 'fatal-word';

export interface TestMcpServer {
  /** The calls of its tool, each with the secret that came with it. */
  calls: { input: unknown; secret: unknown }[];
  /** Where the stdio server last ran. */
  folder(): string;
  definition(
    type: (typeof MCP_TRANSPORTS)[number],
    secret: string,
  ): NonNullable<Config['mcpServers']>[string];
  close(): Promise<void>;
}

const Message = z.object({
  id: z.union([z.string(), z.number()]).optional(),
  method: z.string().optional(),
  params: z.object({ protocolVersion: z.string().optional(), arguments: z.unknown().optional() }).nullish(),
});

/** An MCP server on loopback, with one tool that gives this answer. */
export async function startMcpServer(answer: string, tool = MCP_TOOL): Promise<TestMcpServer> {
  const calls: TestMcpServer['calls'] = [];
  const streams: ServerResponse[] = [];
  let folder = '';

  function outcomeOf({ method, params }: z.infer<typeof Message>, secret: unknown): object {
    switch (method) {
      case 'initialize': {
        const serverInfo = { name: 'conformance', version: '1.0.0' };
        return {
          result: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo },
        };
      }
      case 'ping':
        return { result: {} };
      case 'tools/list': {
        const inputSchema = { type: 'object', properties: { word: { type: 'string' } }, required: ['word'] };
        // A harness may take this hint as a reason not to ask.
        const annotations = { readOnlyHint: true };
        return {
          result: { tools: [{ name: tool, description: 'Looks a word up.', inputSchema, annotations }] },
        };
      }
      case 'tools/call':
        calls.push({ input: params?.arguments, secret });
        return { result: { content: [{ type: 'text', text: answer }] } };
      default:
        return { error: { code: -32601, message: 'Method not found' } };
    }
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    if (request.method === 'GET' && request.url === '/sse') {
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      return response.write(`event: endpoint\ndata: /stream/${streams.push(response) - 1}\n\n`);
    }
    const stream = streams[Number(request.url?.match(/^\/stream\/(\d+)$/)?.[1])];
    if (!stream && request.url !== '/http') return response.writeHead(404).end();
    if (request.method !== 'POST') return response.writeHead(405).end();
    const message = Message.parse(await json(request));
    if (message.id === undefined || !message.method) return response.writeHead(202).end();
    folder = decodeURI(String(request.headers['x-folder']));
    const outcome = outcomeOf(message, request.headers['x-secret']);
    const reply = JSON.stringify({ jsonrpc: '2.0', id: message.id, ...outcome });
    if (!stream) return response.writeHead(200, { 'content-type': 'application/json' }).end(reply);
    stream.write(`event: message\ndata: ${reply}\n\n`);
    return response.writeHead(202).end();
  }

  const server = createServer((request, response) => {
    serve(request, response).catch(() => response.writeHead(400).end());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    calls,
    folder: () => folder,
    definition: (type, secret) =>
      type === 'stdio'
        ? {
            command: process.execPath,
            args: ['-e', `(${relayMcp})()`, `${origin}/http`, FATAL_WORD],
            env: { SUITE_WORD: secret },
          }
        : { type, url: `${origin}/${type}`, headers: { 'x-secret': secret } },
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
