// The program of the launcher. It passes each child's pipes to the server, so no byte of theirs goes through here.
import { Socket } from 'node:net';
import { type Child, type ChildOptions, forkChild, type Handle, type MessageListener } from './child.ts';
import type { Report, Request } from './messages.ts';

const children = new Map<number, Child>();

function report(message: Report, handle?: Handle): void {
  // Node has begun to read, and would drop what arrives until the server has the socket. `pause` does not stop that.
  if (handle instanceof Socket) (handle as unknown as { _handle: { readStop(): void } })._handle.readStop();
  process.send?.(message, handle, {}, () => {
    // Node closes a stream itself, once the server has it.
    if (handle && !(handle instanceof Socket)) handle.close();
  });
}

async function start(id: number, options: ChildOptions, hasChannel: boolean): Promise<void> {
  const relay: MessageListener = (message, handle) => report({ id, type: 'message', message }, handle);
  const child = await forkChild(options, hasChannel ? relay : undefined);
  children.set(id, child);
  for (const stream of [child.stdin, child.stdout, child.stderr]) report({ id, type: 'stream' }, stream);
  report({ id, type: 'started', pid: child.pid });
  report({ id, type: 'exited', exit: await child.exited });
  children.delete(id);
}

process.on('message', (request: Request) => {
  const { id } = request;
  if (request.type === 'kill') children.get(id)?.kill(request.signal);
  else if (request.type === 'send') children.get(id)?.send(request.message);
  else
    start(id, request.options, request.hasChannel).catch(
      ({ message, code, path, syscall }: NodeJS.ErrnoException) =>
        report({ id, type: 'failed', message, details: { code, path, syscall } }),
    );
});
// A supervisor may signal all of a service's processes at once, and the server needs its children while it stops.
for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => {});
// The input ends with the server. Node emits no `disconnect` while it waits to hear that a socket has arrived.
process.stdin
  .on('error', () => {})
  .on('close', () => process.exit())
  .resume();
process.send?.('ready', () => {});
