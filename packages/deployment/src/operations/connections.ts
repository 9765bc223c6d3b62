import { randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import type { LocalHost } from '@harness-runtime/host';
import { ProtocolError, validateRequest } from '@harness-runtime/protocol';
import { DEPLOYMENT_ROUTES } from '@harness-runtime/protocol/deployment';
import type { ConnectionFrame } from '@harness-runtime/protocol/internal';
import type { Call, RouteHandler } from '@harness-runtime/server';

const MAX_FORWARDED_CONNECTIONS = 256;
const { connectToPort, sendToConnection } = DEPLOYMENT_ROUTES;

interface Connection {
  tenant: string;
  socket?: Socket | undefined;
  isSending?: boolean;
}

/**
 * Carries TCP between a caller and a server that its agent runs: down as server-sent events, and up as requests. So it
 * passes every proxy that the event streams pass, and ends as they do when the key is revoked.
 */
export function connectionHandlers(host: LocalHost, isCluster: boolean): RouteHandler[] {
  const connections = new Map<string, Connection>();
  const onOneNode = isCluster
    ? ' In a cluster, a port is forwarded only by the node that runs the session, if its role is all. Call that node itself.'
    : '';

  async function dial(conversationId: string, port: number | undefined): Promise<Socket | undefined> {
    const connect = host.loopbackOf(conversationId);
    if (connect === 'shared')
      throw invalidState(
        "The conversation has no loopback of its own, since sandbox.network is open or there is no sandbox. Its servers listen on the server's machine itself.",
      );
    if (!connect)
      throw invalidState(
        isCluster
          ? `This node has no live session of the conversation.${onOneNode}`
          : 'The conversation has no live session, so nothing of it listens. Send it a task that starts the server.',
      );
    if (port === undefined) return undefined;
    return connect(port).catch(({ code, message }) => {
      throw invalidState(
        code === 'ECONNREFUSED'
          ? `Nothing listens on port ${port} in the conversation. Have the agent start its server in the background.`
          : `Port ${port} of the conversation cannot be reached: ${message}.`,
      );
    });
  }

  async function open({
    runtime,
    caller,
    parameters: { id = '' },
    body,
    request,
    stream,
  }: Call): Promise<Response> {
    const { port } = validateRequest(connectToPort.body, body);
    const release = await runtime.holdSession(id);
    const connectionId = `conn_${randomUUID().replaceAll('-', '')}`;
    const connection: Connection = { tenant: caller.tenant };
    const closed = Promise.withResolvers<void>();
    function close(): void {
      connections.delete(connectionId);
      connection.socket?.destroy();
      release();
      closed.resolve();
    }
    try {
      assertRoom([...connections.values()].filter(({ tenant }) => tenant === caller.tenant).length);
      connections.set(connectionId, connection);
      connection.socket = await dial(id, port);
    } catch (error) {
      close();
      throw error;
    }
    // A stream whose client has left by now is never started.
    whenAborted(request.signal, close);
    const { socket } = connection;
    socket?.once('close', () => closed.resolve());
    return stream(async function* (signal) {
      whenAborted(signal, close);
      try {
        yield frameOf({ id: connectionId });
        for await (const chunk of socket?.iterator({ destroyOnReturn: false }) ?? [])
          yield frameOf({ data: chunk.toString('base64') });
        yield frameOf({ end: true });
        await closed.promise;
      } catch {
        // A reset by the agent's server is no fault of ours. The stream stops without its `end`.
      } finally {
        close();
      }
    });
  }

  async function send({ caller, parameters: { id = '' }, body }: Call): Promise<void> {
    const { data = '', end } = validateRequest(sendToConnection.body, body);
    const connection = connections.get(id);
    const socket = connection?.tenant === caller.tenant ? connection.socket : undefined;
    if (!connection || !socket?.writable)
      throw new ProtocolError('NOT_FOUND', `There is no open connection with that id.${onOneNode}`);
    if (connection.isSending) throw invalidState('Bytes are still being sent. Wait for that answer first.');
    connection.isSending = true;
    const failure = await new Promise((resolve) => socket.write(data, 'base64', resolve));
    connection.isSending = false;
    if (failure) throw invalidState("The agent's server has closed the connection.");
    if (end) socket.end();
  }

  return [
    { route: connectToPort, handle: open },
    { route: sendToConnection, handle: send },
  ];
}

function assertRoom(open: number): void {
  if (open < MAX_FORWARDED_CONNECTIONS) return;
  const message = `The tenant has ${open} forwarded connections open (maxForwardedConnections). Close some.`;
  const details = { limit: 'maxForwardedConnections', value: MAX_FORWARDED_CONNECTIONS };
  throw new ProtocolError('RATE_LIMITED', message, { details });
}

function whenAborted(signal: AbortSignal, act: () => void): void {
  if (signal.aborted) act();
  else signal.addEventListener('abort', act);
}

function frameOf(frame: ConnectionFrame): string {
  return `data: ${JSON.stringify(frame)}\n\n`;
}

function invalidState(message: string): ProtocolError {
  return new ProtocolError('INVALID_STATE', message);
}
