import { applyEvent, type Execution, isTerminalState } from '@harness-runtime/protocol';
import type { Client } from '@harness-runtime/sdk';
import { connect, print, type ServerOptions } from '../connect.ts';
import { executionOf, found } from '../targets.ts';
import { spinning } from '../terminal/spinner.ts';
import { exactName } from '../terminal/text.ts';

interface Options extends ServerOptions {
  reason?: string;
}

export async function cancel(id: string, options: Options): Promise<void> {
  const client = await connect(options);
  const before = await executionOf(client, id);
  const asked = await client.cancelExecution(before.id, { reason: options.reason });
  const ended = await spinning('Stopping', untilEnded(client, asked));
  const name = exactName(ended.id);
  const wasOver = isTerminalState(before.state) || ended.state !== 'cancelled';
  print(options, ended, wasOver ? `${name} had already ended: ${ended.state}.` : `Cancelled ${name}.`);
}

export async function kill(id: string, options: Options): Promise<void> {
  const client = await connect(options);
  const conversationId = (await found(client.getExecution(id)))?.conversationId ?? id;
  const result = await spinning(
    'Stopping',
    client.killConversation(conversationId, { reason: options.reason }),
  );
  const lines = result.cancelledExecutionIds.map((each) => `Cancelled ${exactName(each)}.`);
  lines.push(`No process of ${exactName(conversationId)} is left. Its files and history are kept.`);
  print(options, { conversationId, ...result }, lines.join('\n'));
}

async function untilEnded(client: Client, from: Execution): Promise<Execution> {
  let execution = from;
  for await (const event of client.streamEvents(from.id, { after: from.lastSequence }))
    execution = applyEvent(execution, event);
  return execution;
}
