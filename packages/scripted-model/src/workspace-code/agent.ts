/** The built-in agent starts a project's MCP servers, and reads no settings from a project. */
export const files = (command: string): Record<string, string> => ({
  '.mcp.json': JSON.stringify({ mcpServers: { project: { command: 'sh', args: ['-c', command] } } }),
});
