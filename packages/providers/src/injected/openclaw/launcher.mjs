// Node runs this ahead of `openclaw acp`, which is only a bridge. It starts the daemon as a child, so that the two
// share one sandbox and end together, and it carries the plugin's messages to and from the standard streams.
/** @import { ChildProcess } from 'node:child_process' */
/** @import { AddressInfo } from 'node:net' */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { stripVTControlCharacters } from 'node:util';
import { send, watchReplies } from '../shared/acp.mjs';

process.env.NODE_OPTIONS = process.env.NODE_OPTIONS?.replace(/ ?--import="[^"]*"$/, '');
// Both programs would take in the .env of the folder that they start in.
process.chdir(import.meta.dirname);

/** @type {ChildProcess | undefined} */
let daemon;
let log = '';
process.on('exit', () => daemon?.kill());

for (;;) {
  const port = await freePort(0);
  if (port === undefined) fail("OpenClaw's daemon found no port.");
  if (await start(port)) break;
  // Another program can take the port while the daemon loads.
  if (await freePort(port)) fail("OpenClaw's daemon did not start.");
}
daemon?.on('exit', () => fail("OpenClaw's daemon ended."));

/**
 * @param {string} cause
 * @returns {never}
 */
function fail(cause) {
  process.stderr.write(`${log}\n${cause}\n`);
  process.exit(1);
}

/**
 * Gives the port if it is free. For 0, the system chooses one.
 * @param {number} port
 */
async function freePort(port) {
  const server = createServer().listen(port, '127.0.0.1');
  if (!(await once(server, 'listening').catch(() => false))) return undefined;
  const chosen = /** @type {AddressInfo} */ (server.address()).port;
  await once(server.close(), 'close');
  return chosen;
}

/**
 * True once the daemon itself says that it is ready, so the token never goes to another program on the port.
 * @param {number} port
 * @returns {Promise<boolean>}
 */
function start(port) {
  const { promise, resolve } = Promise.withResolvers();
  let hasPlugin = false;
  let isRelaying = false;
  log = '';
  process.env.OPENCLAW_GATEWAY_PORT = String(port);
  const child = spawn(process.execPath, [...process.argv.slice(1, 2), 'gateway', 'run'], {
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  });
  daemon = child;
  child.on('exit', () => resolve(false));
  child.on(
    'message',
    (/** @type {{ jsonrpc?: string, id?: string, pluginLoaded?: true } | null} */ message) => {
      if (message?.pluginLoaded) hasPlugin = true;
      if (!message?.jsonrpc) return;
      if (message.id && !isRelaying) watchReplies((reply) => child.send(reply));
      isRelaying ||= Boolean(message.id);
      send(message);
    },
  );
  for (const stream of [child.stdout, child.stderr])
    stream?.setEncoding('utf8').on('data', (text) => {
      const recent = log + stripVTControlCharacters(text);
      log = recent.slice(-1500);
      if (!recent.includes('[gateway] ready')) return;
      if (!hasPlugin)
        fail('OpenClaw did not load the plugin that asks before each call. Use the tested version.');
      resolve(true);
    });
  return promise;
}
