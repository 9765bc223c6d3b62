import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Command, McpServer, SessionContext } from '@harness-runtime/core';
import { override } from '@harness-runtime/util/internal';
import { injectedText } from '../injected-files.ts';

const LAUNCHER_FOLDER = 'mcp-launcher';
const EXITS_FOLDER = 'mcp-exits';

/** The launcher unquotes a word that begins with this. */
const QUOTED = 'quoted:';

type Program = Extract<McpServer, { type: 'stdio' }>;

export interface LaunchedServers {
  /** Its stdio servers go through the launcher, and its host lets each process read their installs. */
  context: SessionContext;
  /** Most harnesses never start a server again, so a session with one that has exited must be replaced. */
  allRunning(): boolean;
}

/** Starts each stdio server through a script that enters its `cwd` and notes its exit, the same on every harness. */
export async function withServerLauncher(context: SessionContext): Promise<LaunchedServers> {
  const { host, config } = context;
  const programs = Object.entries(config.mcpServers ?? {}).filter(
    (pair): pair is [string, Program] => pair[1].type === 'stdio',
  );
  if (programs.length === 0) return { context, allRunning: () => true };

  // A file, since some harnesses would fill in the `$` words of an argument.
  const launcher = await host.writeFile(`${LAUNCHER_FOLDER}/launch.sh`, injectedText('mcp', 'launch.sh'));
  const exits = await host.writeFolder(EXITS_FOLDER, []);
  const mcpServers = { ...config.mcpServers };
  const helpers: Command[] = [];
  for (const [name, { command, args, env, cwd }] of programs) {
    const folder = resolve(host.workspace, cwd ?? '.');
    const launch = [launcher, join(exits, name), folder, command, ...args.map(withoutVariables)];
    mcpServers[name] = { type: 'stdio', command: '/bin/sh', args: launch, env };
    const program = command.includes('/') ? resolve(folder, command) : command;
    helpers.push({ command: program, args, env, ...(cwd !== undefined && { cwd: folder }) });
  }
  const spawn: typeof host.spawn = (command) =>
    host.spawn({
      ...command,
      helpers: [...(command.helpers ?? []), ...helpers],
      readOnly: [...(command.readOnly ?? []), LAUNCHER_FOLDER],
    });
  return {
    context: { ...context, config: { ...config, mcpServers }, host: override(host, { spawn }) },
    allRunning: () => !programs.some(([name]) => existsSync(join(exits, name))),
  };
}

/** A `${NAME}` is for the server itself to read. Quoted in this way, it is nothing that a harness would fill in. */
function withoutVariables(word: string): string {
  if (!word.includes('${') && !word.startsWith(QUOTED)) return word;
  return `${QUOTED}'${word.replace(/['$]/g, (sign) => (sign === '$' ? "$''" : "'\\''"))}'`;
}
