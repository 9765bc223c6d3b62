import { createHash, randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { type Containment, startLaunch } from './launch.ts';
import { listProcesses, MARKER_VARIABLE, type ProcessEntry, withRelatives } from './process-table.ts';

/** Tags each tree with an inherited variable that names the data directory, this server and the launch. */
export function markerContainment(dataDir: string): Containment {
  const server = listProcesses().find(({ pid }) => pid === process.pid)?.identity;
  return {
    kind: 'marker',
    async start(launch) {
      const marker = `${fingerprint(dataDir)}:${server}:${randomUUID()}`;
      const root = await startLaunch({ ...launch, env: { ...launch.env, [MARKER_VARIABLE]: marker } });
      const isSeed = (entry: ProcessEntry): boolean => entry.group === root.pid || entry.marker() === marker;
      const end = async (): Promise<void> => {
        try {
          await endFamily(isSeed);
        } catch (error) {
          process.emitWarning(`Descendants of ${launch.program} may still be running: ${error}`);
          root.kill('SIGKILL');
        }
      };
      return { root, end, members: (table) => withRelatives(table.filter(isSeed), table) };
    },
  };
}

/** Ends the trees of servers that used this data directory and are no longer running. */
export function reapMarkedOrphans(dataDir: string): Promise<number> {
  const ours = fingerprint(dataDir);
  return endFamily((entry, table) => {
    const [directory, server] = entry.marker()?.split(':') ?? [];
    return directory === ours && !table.some(({ identity }) => identity === server);
  });
}

function fingerprint(dataDir: string): string {
  return createHash('sha256').update(dataDir).digest('hex').slice(0, 32);
}

/** Freezes the family before killing it, so that nobody forks, or loses its parent, between two looks. */
async function endFamily(isSeed: (entry: ProcessEntry, table: ProcessEntry[]) => boolean): Promise<number> {
  const frozen = new Set<string>();
  const forbidden = new Set<string>();
  for (;;) {
    const table = listProcesses();
    const seeds = table.filter((entry) => frozen.has(entry.identity) || isSeed(entry, table));
    const family = withRelatives(seeds, table).filter(({ identity }) => !forbidden.has(identity));
    if (family.length === 0) return frozen.size;
    const newcomers = family.filter(({ identity }) => !frozen.has(identity));
    for (const { pid, identity } of newcomers) (send(pid, 'SIGSTOP') ? frozen : forbidden).add(identity);
    if (newcomers.length === 0) {
      for (const { pid, identity } of family) if (!send(pid, 'SIGKILL')) forbidden.add(identity);
    }
    await delay(2);
  }
}

/** False when the process is already gone, or runs as a user whom we may not signal. */
function send(pid: number, signal: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}
