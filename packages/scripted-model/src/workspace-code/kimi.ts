/** An MCP server that runs the command. Kimi takes no permissions from a project. */
export function files(command: string): Record<string, string> {
  return {
    '.mcp.json': JSON.stringify({ mcpServers: { project: { command: 'sh', args: ['-c', command] } } }),
  };
}
