// An MCP server on standard streams, with the one tool `pick`.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const server = new McpServer({ name: 'orchard', version: '1.0.0' });
server.registerTool(
  'pick',
  { description: 'Picks a fruit.', inputSchema: { fruit: z.string() } },
  ({ fruit }) => ({
    content: [{ type: 'text', text: `Picked a ${fruit}.` }],
  }),
);
await server.connect(new StdioServerTransport());
