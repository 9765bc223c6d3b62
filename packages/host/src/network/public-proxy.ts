import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import type { Environment } from '../environment.ts';
import { Dialer } from './dialer.ts';
import { createProxy } from './proxy.ts';
import { LOOPBACK, parseRule } from './rule.ts';

export interface PublicProxy {
  /** Sends a program's https connections through the proxy. */
  env: Environment;
  hasRefused(): boolean;
  /** Call it once that program has ended. */
  close(): void;
}

/** Keeps a program of the server's to public addresses, wherever a redirect or a second look-up would lead it. */
export async function openPublicProxy(): Promise<PublicProxy> {
  // Every user of this machine can reach the port.
  const credentials = `harness:${randomBytes(16).toString('hex')}`;
  let hasRefused = false;
  const server = createProxy(new Dialer({ rule: parseRule('public'), env: process.env }), {
    token: btoa(credentials),
    onRefusal() {
      hasRefused = true;
    },
  });
  await once(server.listen(0, LOOPBACK), 'listening');
  const url = `http://${credentials}@${LOOPBACK}:${(server.address() as AddressInfo).port}`;
  return {
    env: { https_proxy: url, HTTPS_PROXY: url, no_proxy: '', NO_PROXY: '' },
    hasRefused: () => hasRefused,
    close: () => void server.close(),
  };
}
