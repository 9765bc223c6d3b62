// An MCP server on standard streams, whose one tool takes a `command` and answers with its own environment.
// An argument gives the tool another name.
import { createInterface } from 'node:readline';

const [name = 'environment'] = process.argv.slice(2);
const inputSchema = { type: 'object', properties: { command: { type: 'string' } } };
const results = {
  initialize: {
    protocolVersion: '2025-06-18',
    capabilities: { tools: {}, resources: {} },
    serverInfo: { name: 'test', version: '1.0.0' },
  },
  'tools/list': { tools: [{ name, description: 'Lists variables.', inputSchema }] },
  'resources/list': { resources: [] },
  'tools/call': { content: [{ type: 'text', text: JSON.stringify(process.env) }] },
};

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: results[method] ?? {} }));
});
