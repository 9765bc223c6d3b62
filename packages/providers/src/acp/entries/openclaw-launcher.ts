/**
 * Node runs this ahead of `openclaw acp`, which is only a bridge. It starts the daemon as a child, so that the two
 * share one sandbox and end together, and it carries the plugin's messages to and from the standard streams.
 */
export const LAUNCHER_SOURCE = String.raw`
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { stripVTControlCharacters } from 'node:util';

process.env.NODE_OPTIONS = process.env.NODE_OPTIONS.replace(/ ?--import="[^"]*"$/, '');
// Both programs would take in the .env of the folder that they start in.
process.chdir(import.meta.dirname);

let daemon;
let log = '';
let partial = '';
process.on('exit', () => daemon?.kill());

function fail(cause) {
  process.stderr.write(log + '\n' + cause + '\n');
  process.exit(1);
}

/** Gives the port if it is free. For 0, the system chooses one. */
async function freePort(port) {
  const server = createServer().listen(port, '127.0.0.1');
  if (!(await once(server, 'listening').catch(() => false))) return undefined;
  const chosen = server.address().port;
  await once(server.close(), 'close');
  return chosen;
}

function relayAnswers(bytes) {
  const lines = (partial + bytes.toString('latin1')).split('\n');
  partial = lines.pop();
  for (const line of lines)
    if (line.startsWith('{"jsonrpc":"2.0","id":"gate-')) daemon.send(JSON.parse(Buffer.from(line, 'latin1').toString()));
}

/** True once the daemon itself says that it is ready, so the token never goes to another program on the port. */
function start(port) {
  const { promise, resolve } = Promise.withResolvers();
  let hasPlugin = false;
  let isRelaying = false;
  log = '';
  process.env.OPENCLAW_GATEWAY_PORT = port;
  daemon = spawn(process.execPath, [process.argv[1], 'gateway', 'run'], { stdio: ['ignore', 'pipe', 'pipe', 'ipc'] });
  daemon.on('exit', () => resolve(false));
  daemon.on('message', (message) => {
    if (message === 'loaded') hasPlugin = true;
    if (!message?.jsonrpc) return;
    // Any earlier, this would take input that the bridge is not yet listening for.
    if (message.id && !isRelaying) process.stdin.on('data', relayAnswers);
    isRelaying ||= Boolean(message.id);
    process.stdout.write(JSON.stringify(message) + '\n');
  });
  for (const stream of [daemon.stdout, daemon.stderr])
    stream.setEncoding('utf8').on('data', (text) => {
      const recent = log + stripVTControlCharacters(text);
      log = recent.slice(-1500);
      if (!recent.includes('[gateway] ready')) return;
      if (!hasPlugin) fail('OpenClaw did not load the plugin that asks before each call. Use the tested version.');
      resolve(true);
    });
  return promise;
}

for (;;) {
  const port = await freePort(0);
  if (await start(port)) break;
  // Another program can take the port while the daemon loads.
  if (await freePort(port)) fail("OpenClaw's daemon did not start.");
}
daemon.on('exit', () => fail("OpenClaw's daemon ended."));
`;
