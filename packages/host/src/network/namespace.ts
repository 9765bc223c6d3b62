import type { Socket as DatagramSocket } from 'node:dgram';
import { once } from 'node:events';
import type { Server } from 'node:net';
import { findProgram, TOOL_PATH } from '../environment.ts';
import { closed, complaintOf, setRef, startChild } from '../launcher/start-child.ts';
import { preparePidNamespace, type SparePidNamespace } from '../pid-namespace.ts';
import type { Bubblewrap } from '../sandbox/bubblewrap-launch.ts';
import { SocketMaker } from './socket-maker.ts';

/** The setting belongs to the new namespace alone. It lets a server that is not root answer on the port of DNS. */
const HOLD = 'echo 0 >/proc/sys/net/ipv4/ip_unprivileged_port_start; echo $$; exec cat';
const OWN_NETWORK = ['--unshare-net', '--cap-add', 'CAP_NET_ADMIN', '--dev-bind', '/', '/'];
const DNS_PORT = 53;

/** What a session needs in its network. */
export interface Needs {
  /** The TCP ports of its loopback on which the server listens. */
  ports: readonly number[];
  hasNameServer: boolean;
  /** Whether its processes are contained by PID namespaces. */
  hasPidNamespace: boolean;
}

/** A network that has a loopback and nothing else. Its sockets do not keep this process alive. */
export interface Namespace {
  /** The command that runs its arguments in it. Throws once the namespace is lost. */
  entry(): string[];
  isHeld(): boolean;
  /** Opens the sockets that are needed, and closes all others. */
  provide(needs: Needs): Promise<void>;
  /** By port. Whoever takes one out must close it. */
  listeners: Map<number, Server>;
  /** Absent too where the machine refuses that port. Names then still work through the proxy. */
  nameServer: DatagramSocket | undefined;
  /** For the first launch. */
  pidNamespace: SparePidNamespace | undefined;
  sockets: SocketMaker;
  /** Never rejects. */
  close(): Promise<void>;
}

/**
 * A `cat` holds the namespace, and reads from the server, so it ends when the server does. Bubblewrap makes it, since
 * that also brings the loopback up, and makes the user namespace that anybody but root needs for it.
 */
export async function openNamespace({ program, mounting }: Bubblewrap): Promise<Namespace> {
  const nsenter = await findProgram('nsenter', TOOL_PATH);
  if (!nsenter) throw new Error('nsenter, of util-linux, is not installed');
  const args = [...OWN_NETWORK, '--', '/bin/sh', '-c', HOLD];
  const holder = await startChild({ program, args, cwd: '/', env: { PATH: TOOL_PATH } });
  const complaint = complaintOf(holder);
  const ended = closed(holder).then(() => {});
  const pid = Number(await Promise.race([once(holder.stdout, 'data').catch(() => ended), ended]));
  if (!pid) throw new Error(complaint() || 'bubblewrap ended');
  setRef(holder, false);

  const isHeld = (): boolean => !holder.stdin.destroyed;
  function entry(): string[] {
    // Its process id may be another's by now.
    if (!isHeld()) throw new Error("the session's network has ended");
    const asUser = process.geteuid?.() === 0 ? [] : ['--user', '--preserve-credentials'];
    return [nsenter as string, `--target=${pid}`, ...asUser, '--net', '--'];
  }
  const sockets = new SocketMaker(entry);
  const listeners = new Map<number, Server>();

  function closeUnneeded({ ports, hasNameServer }: Omit<Needs, 'hasPidNamespace'>): void {
    for (const [port, listener] of listeners)
      if (!ports.includes(port) && listeners.delete(port)) listener.close();
    if (hasNameServer) return;
    namespace.nameServer?.close();
    namespace.nameServer = undefined;
  }

  const namespace: Namespace = {
    entry,
    isHeld,
    listeners,
    nameServer: undefined,
    pidNamespace: undefined,
    sockets,
    async provide(needs) {
      closeUnneeded(needs);
      if (needs.hasPidNamespace)
        namespace.pidNamespace ??= preparePidNamespace({ through: entry(), mounting, cwd: '/' });
      for (const port of needs.ports)
        if (!listeners.has(port)) listeners.set(port, (await sockets.listen(port)).unref());
      if (needs.hasNameServer)
        namespace.nameServer ??= (await sockets.bind(DNS_PORT).catch(() => undefined))?.unref();
      sockets.stop();
    },
    async close() {
      closeUnneeded({ ports: [], hasNameServer: false });
      sockets.stop();
      setRef(holder, true);
      holder.stdin.destroy();
      await Promise.all([ended, namespace.pidNamespace?.close()]);
    },
  };
  return namespace;
}
