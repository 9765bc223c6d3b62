import { once } from 'node:events';
import { findProgram } from '../environment.ts';
import { spawnDetached } from '../launch.ts';
import { TOOL_PATH } from '../pid-namespace.ts';
import { SocketMaker } from './socket-maker.ts';

/** The setting belongs to the new namespace alone. It lets a server that is not root answer on the port of DNS. */
const KEEP = 'echo 0 >/proc/sys/net/ipv4/ip_unprivileged_port_start; echo $$; exec cat';

/** Making a spare takes two processes, which must not compete with the harness that has just taken the last. */
const REPLACE_AFTER_MS = 1000;

/** A network that has a loopback and nothing else. */
export interface Namespace {
  /** The command that runs its arguments in it. Throws once the namespace is lost. */
  entry(): string[];
  isHeld(): boolean;
  sockets: SocketMaker;
  /** Never rejects. */
  close(): Promise<void>;
}

/** Keeps one namespace ready, so that a new session does not wait for Node to start in it. */
export class NamespaceSupply {
  readonly #bubblewrap: string;
  #spare: Promise<Namespace | undefined> | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(bubblewrap: string) {
    this.#bubblewrap = bubblewrap;
  }

  async take(): Promise<Namespace> {
    const spare = this.#spare;
    this.#spare = undefined;
    const ready = await spare;
    if (ready?.isHeld()) return ready;
    await ready?.close();
    return openNamespace(this.#bubblewrap);
  }

  /** A failure shows when `take` tries again. */
  prepareSoon(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#spare ??= openNamespace(this.#bubblewrap)
        .then((namespace) => {
          namespace.sockets.warm();
          return namespace;
        })
        .catch(() => undefined);
    }, REPLACE_AFTER_MS).unref();
  }

  async release(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const spare = this.#spare;
    this.#spare = undefined;
    await (await spare)?.close();
  }
}

/**
 * A `cat` holds the namespace, and reads from the server, so it ends when the server does. Bubblewrap makes it, since
 * that also brings the loopback up, and makes the user namespace that anybody but root needs for it.
 */
async function openNamespace(bubblewrap: string): Promise<Namespace> {
  const nsenter = await findProgram('nsenter', TOOL_PATH);
  if (!nsenter) throw new Error('nsenter, of util-linux, is not installed');
  const keeper = await spawnDetached({
    program: bubblewrap,
    args: [
      '--unshare-net',
      '--cap-add',
      'CAP_NET_ADMIN',
      '--dev-bind',
      '/',
      '/',
      '--',
      '/bin/sh',
      '-c',
      KEEP,
    ],
    cwd: '/',
    env: { PATH: TOOL_PATH },
  });
  let complaint = '';
  keeper.stderr.on('data', (chunk) => {
    complaint ||= String(chunk).trim();
  });
  let isHeld = true;
  const ended = new Promise<undefined>((resolve) => keeper.once('close', () => resolve(undefined)));
  keeper.once('exit', () => {
    isHeld = false;
  });
  const pid = Number(await Promise.race([once(keeper.stdout, 'data'), ended]));
  if (!pid) throw new Error(complaint || 'bubblewrap ended');
  keeper.stdout.destroy();
  keeper.stderr.destroy();
  keeper.unref();

  function entry(): string[] {
    // Its process id may be another's by now.
    if (!isHeld) throw new Error("the session's network has ended");
    const asUser = process.geteuid?.() === 0 ? [] : ['--user', '--preserve-credentials'];
    return [nsenter as string, `--target=${pid}`, ...asUser, '--net', '--'];
  }
  const sockets = new SocketMaker(entry);
  return {
    entry,
    isHeld: () => isHeld,
    sockets,
    async close() {
      isHeld = false;
      sockets.stop();
      keeper.ref();
      keeper.stdin.destroy();
      await ended;
    },
  };
}
