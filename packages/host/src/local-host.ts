import { randomUUID } from 'node:crypto';
import { mkdir, realpath } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Command, CommandResult, Host, HostScope, SessionHost } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';
import { capture } from './capture.ts';
import { directoryName, ensurePrivateDirectory, removeDirectory, writePrivateFile, writePrivateFolder } from './directories.ts';
import { allowListed, type Environment } from './environment.ts';
import type { Containment } from './launch.ts';
import { markerContainment, reapMarkedOrphans } from './marker.ts';
import { locate } from './paths.ts';
import { probePidNamespace } from './pid-namespace.ts';
import { type Place, ProcessScope } from './process-scope.ts';

export interface LocalHostOptions {
  /** Holds every workspace and home. Made when first needed. */
  dataDir: string;
  /** An existing directory in which every conversation works in place. It is never deleted. */
  workspace?: string;
  /** Where the allow-listed variables come from. The default is `process.env`. */
  env?: Environment;
  /** `auto` takes a PID namespace where the machine allows one. */
  containment?: 'auto' | 'marker';
  /** How long `exec` waits for a command. The default is 30 seconds. */
  execTimeoutMs?: number;
}

export interface LocalHost extends Host {
  /** The mechanism really in use. */
  containment(): Promise<'pid-namespace' | 'marker'>;
  /** Ends what dead servers on this data directory left running, and counts those processes. */
  reapOrphans(): Promise<number>;
  /** Resolves once every process of every session is gone. Nothing starts afterwards. Repeatable. */
  close(): Promise<void>;
}

export function createLocalHost(options: LocalHostOptions): LocalHost {
  const dataDir = resolve(options.dataDir);
  const inherited = allowListed(options.env ?? process.env);
  const conversationOf = new Map<ProcessScope, string | undefined>();
  let chosen: Containment | undefined;
  let probed: Promise<Containment | undefined> | undefined;
  let closed = false;

  async function realDataDir(): Promise<string> {
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
    return realpath(dataDir);
  }

  async function containment(): Promise<Containment> {
    if (options.containment !== 'marker') probed ??= probePidNamespace();
    chosen ??= (await probed) ?? markerContainment(await realDataDir());
    return chosen;
  }

  async function openScope(place: Place, conversationId?: string): Promise<ProcessScope> {
    const scope = new ProcessScope(await containment(), place);
    if (closed)
      throw new ProtocolError('PROVIDER_UNAVAILABLE', 'The host is closed and starts nothing more.');
    conversationOf.set(scope, conversationId);
    return scope;
  }

  async function closeScope(scope: ProcessScope): Promise<void> {
    await scope.close();
    conversationOf.delete(scope);
  }

  function conversationDirectory(conversationId: string): string {
    return join(dataDir, 'conversations', directoryName(conversationId));
  }

  async function exec(command: Command): Promise<CommandResult | undefined> {
    const directory = join(dataDir, 'exec', randomUUID());
    let scope: ProcessScope | undefined;
    try {
      const home = await ensurePrivateDirectory(join(directory, 'home'));
      const tmp = await ensurePrivateDirectory(join(directory, 'tmp'));
      scope = await openScope({ cwd: home, env: { ...inherited, HOME: home, TMPDIR: tmp } });
      const child = await scope.spawn(command);
      return child && (await capture(child, options.execTimeoutMs ?? 30_000));
    } finally {
      if (scope) await closeScope(scope);
      await removeDirectory(directory);
    }
  }

  async function enter({ conversationId, providerId }: HostScope): Promise<SessionHost> {
    const directory = conversationDirectory(conversationId);
    const workspace =
      options.workspace === undefined
        ? await ensurePrivateDirectory(join(directory, 'workspace'))
        : await existingWorkspace(options.workspace);
    const home = await ensurePrivateDirectory(join(directory, 'home', directoryName(providerId)));
    const tmp = await ensurePrivateDirectory(join(directory, 'tmp', directoryName(providerId)));
    const env = { ...inherited, HOME: home, TMPDIR: tmp };
    const scope = await openScope({ cwd: workspace, env }, conversationId);
    return {
      workspace,
      home,
      writeFile: (relativePath, content) => writePrivateFile(home, relativePath, content),
      writeFolder: (relativePath, files) => writePrivateFolder(home, relativePath, files),
      locate: (path) => locate(path, workspace, home),
      async spawn(command) {
        const child = await scope.spawn(command);
        if (child) return child;
        throw new ProtocolError(
          'PROVIDER_UNAVAILABLE',
          `${JSON.stringify(command.command)} is not installed, or not executable. Install it, or give its full path.`,
        );
      },
      close: () => closeScope(scope),
    };
  }

  return {
    exec,
    enter,
    async removeConversation(conversationId) {
      const scopes = [...conversationOf].filter(([, id]) => id === conversationId);
      await Promise.all(scopes.map(([scope]) => closeScope(scope)));
      await removeDirectory(conversationDirectory(conversationId));
    },
    containment: async () => (await containment()).kind,
    reapOrphans: async () => reapMarkedOrphans(await realDataDir()),
    async close() {
      closed = true;
      await Promise.all([...conversationOf.keys()].map(closeScope));
    },
  };
}

async function existingWorkspace(path: string): Promise<string> {
  try {
    // The trailing slash makes a plain file fail too.
    return await realpath(`${resolve(path)}/`);
  } catch (cause) {
    const message = `The workspace ${path} is not a directory that can be opened. Create it, or choose another.`;
    throw new ProtocolError('PROVIDER_UNAVAILABLE', message, { cause });
  }
}
