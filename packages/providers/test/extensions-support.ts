import { once } from 'node:events';
import { createServer } from 'node:http';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { onTestFinished } from 'vitest';

export function skill(name, { front = '', body = 'Mention kumquats.', files = [] } = {}) {
  const content = `---\nname: ${name}\ndescription: Helps with fruit.\n${front}---\n\n${body}\n`;
  return { name, files: [{ path: 'SKILL.md', content }, ...files] };
}

/** A server of the official SDK, with the tool `pick` and the resource `fruit://list`. */
export async function orchard() {
  const reached = [];
  const http = createServer(async (request, response) => {
    const server = new McpServer({ name: 'orchard', version: '1.0.0' });
    server.registerTool('pick', { description: 'Picks a fruit.' }, () => {
      reached.push('pick');
      return { content: [{ type: 'text', text: 'A medlar.' }] };
    });
    server.registerResource('list', 'fruit://list', {}, ({ href }) => {
      reached.push('list');
      return { contents: [{ uri: href, text: 'Quinces and sloes.' }] };
    });
    const transport = new StreamableHTTPServerTransport({ enableJsonResponse: true });
    await server.connect(transport);
    await transport.handleRequest(request, response);
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  const close = () => void http.close().closeAllConnections();
  onTestFinished(close);
  const url = `http://127.0.0.1:${http.address().port}/mcp?key=secret-of-the-orchard`;
  return { reached, close, mcpServers: { orchard: { type: 'http', url, headers: {} } } };
}

export const PICK = { mcp: { server: 'orchard', tool: 'pick' } };
