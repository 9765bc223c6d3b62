// The least that Node can do: an agent's lines go to an event stream unparsed, on the routes of sandbox-agent.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { createServer, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';

interface Relay {
  agent: ChildProcessWithoutNullStreams;
  readers: Set<ServerResponse>;
  onReply?: (line: string) => void;
}

function startRelay(): Relay {
  const agent = spawn(process.execPath, [`${import.meta.dirname}/burst-agent.ts`]);
  const relay: Relay = { agent, readers: new Set() };
  let rest = '';
  agent.stdout.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop() ?? '';
    const frames = lines.map((line) => `data: ${line}\n\n`).join('');
    for (const reader of relay.readers) {
      if (reader.write(frames)) continue;
      agent.stdout.pause();
      reader.once('drain', () => agent.stdout.resume());
    }
    if (lines.at(-1)?.includes('"result"')) relay.onReply?.(lines.at(-1) as string);
  });
  return relay;
}

const relays = new Map<string, Relay>();

createServer(async (request, response) => {
  const name = request.url?.split('?')[0] ?? '';
  if (name === '/v1/health') return void response.end('{}');
  const relay = relays.get(name) ?? startRelay();
  relays.set(name, relay);
  if (request.method === 'POST') {
    relay.onReply = (line) => response.end(line);
    relay.agent.stdin.write(`${await text(request)}\n`);
  } else {
    response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
    relay.readers.add(response);
    response.on('close', () => relay.readers.delete(response));
  }
}).listen(Number(process.argv[2]), '127.0.0.1');
