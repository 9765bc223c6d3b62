import { createHash } from 'node:crypto';
import { createMCPClient, type ListToolsResult, type MCPClient } from '@ai-sdk/mcp';
import type { McpServer } from '@harness-runtime/core';
import type { JsonObject } from '@harness-runtime/protocol';
import { serverError, serverFailure, withoutSecrets } from '@harness-runtime/providers/internal';
import { messageOf } from '@harness-runtime/util/internal';
import { jsonSchema } from 'ai';
import { z } from 'zod';
import { type AgentTool, defineTool, type ToolContext, type Tools } from '../tools/tool.ts';
import { fetchThrough } from '../worker/fetch.ts';
import { stdioTransport } from './stdio-transport.ts';

const CONNECT_MS = 60_000;
const MAX_TOOL_LIST_LENGTH = 2 ** 20;
const CALL_MS = 10 * 60_000;
const MAX_RESPONSE_BYTES = 32 * 2 ** 20;
const MODEL_TOOL_NAME = /^[\w-]{1,64}$/;

class TooManyTools extends Error {}

const Text = z.object({ text: z.string() });
const Content = z.union([
  Text.transform(({ text }) => text),
  z.object({ resource: Text }).transform(({ resource }) => resource.text),
  z.object({ uri: z.string() }).transform(({ uri }) => uri),
  z.object({ type: z.string() }).transform(({ type }) => `[Content of the type ${type} is left out.]`),
]);
const CallResult = z.object({
  content: z.array(Content).default([]),
  structuredContent: z.unknown().optional(),
  isError: z.boolean().optional(),
});

export interface McpConnection {
  tools: Tools;
  close(): Promise<void>;
}

type Listed = ListToolsResult['tools'][number];

/** One connection to a server. A broken one is replaced at the next call, which starts a crashed program again. */
interface OpenClient {
  client: MCPClient;
  tools: Listed[];
  isBroken: boolean;
}

/** Rejects with an error that names the server and quotes nothing of it, since it can word a secret in any way. */
export async function connectMcp(
  name: string,
  server: McpServer,
  toolContext: ToolContext,
  stopped: AbortSignal,
): Promise<McpConnection> {
  let current = await openClient(name, server, toolContext, stopped);

  async function callTool(tool: string, input: JsonObject, signal: AbortSignal): Promise<unknown> {
    if (current.isBroken) {
      await current.client.close().catch(() => {});
      current = await openClient(name, server, toolContext, signal);
    }
    return current.client
      .callTool({ name: tool, arguments: input, options: { signal, timeout: CALL_MS } })
      .catch((error) => {
        // A program is known to have ended, but a remote server may have lost the session without a word.
        if (server.type !== 'stdio') current.isBroken = true;
        throw new Error(withoutSecrets(messageOf(error), { server }));
      });
  }

  const tools = current.tools.map((listed): [string, AgentTool] => {
    const loggedName = `mcp__${name}__${listed.name}`;
    const tool = toolOf(listed, (input, signal) => callTool(listed.name, input, signal));
    return [nameForModel(loggedName), { ...tool, loggedName }];
  });
  return { tools: Object.fromEntries(tools), close: () => current.client.close() };
}

async function openClient(
  name: string,
  server: McpServer,
  { host, worker }: ToolContext,
  stopped: AbortSignal,
): Promise<OpenClient> {
  const deadline = AbortSignal.timeout(CONNECT_MS);
  const signal = AbortSignal.any([stopped, deadline]);
  const state = { isBroken: false };
  const onEnd = (): void => {
    state.isBroken = true;
  };
  try {
    const client = await createMCPClient({
      clientName: 'harness-runtime',
      transport:
        server.type === 'stdio'
          ? stdioTransport(host, { command: server.command, args: server.args, env: server.env }, onEnd)
          : { ...server, fetch: fetchThrough(worker, MAX_RESPONSE_BYTES) },
      initializationOptions: { signal },
    });
    return Object.assign(state, { client, tools: await listTools(client, signal) });
  } catch (error) {
    if (error instanceof TooManyTools) {
      const message = `The MCP server "${name}" lists more than ${MAX_TOOL_LIST_LENGTH} characters of tools. Have it offer fewer.`;
      throw serverError(name, message);
    }
    const { statusCode } = error as { statusCode?: unknown };
    const status = typeof statusCode === 'number' && statusCode >= 300 ? statusCode : undefined;
    throw serverFailure('The agent', name, server, { status, isTimeout: deadline.aborted });
  }
}

async function listTools(client: MCPClient, signal: AbortSignal): Promise<Listed[]> {
  const tools: Listed[] = [];
  if (!client.initializeResult.capabilities.tools) return tools;
  let cursor: string | undefined;
  let length = 0;
  do {
    const page = await client.listTools({ params: cursor ? { cursor } : undefined, options: { signal } });
    length += JSON.stringify(page.tools).length;
    if (length > MAX_TOOL_LIST_LENGTH) throw new TooManyTools();
    tools.push(...page.tools);
    cursor = page.nextCursor;
  } while (cursor);
  return tools;
}

function toolOf(
  listed: Listed,
  call: (input: JsonObject, signal: AbortSignal) => Promise<unknown>,
): AgentTool {
  return defineTool({
    kind: 'mcp',
    description: listed.description ?? '',
    inputSchema: jsonSchema<JsonObject>({ properties: {}, ...listed.inputSchema } as object),
    prepare: (input) => ({
      input,
      async run({ signal }) {
        const { content, structuredContent, isError } = CallResult.parse(await call(input, signal));
        return { output: content.join('\n') || (JSON.stringify(structuredContent) ?? ''), failed: isError };
      },
    }),
  });
}

function nameForModel(name: string): string {
  if (MODEL_TOOL_NAME.test(name)) return name;
  const digest = createHash('sha256').update(name).digest('hex').slice(0, 8);
  return `${name.replace(/[^\w-]/g, '_').slice(0, 55)}_${digest}`;
}
