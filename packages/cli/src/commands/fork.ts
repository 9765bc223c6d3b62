import { connect, print, type ServerOptions } from '../connect.ts';

export async function fork(id: string, options: ServerOptions & { execution?: string }): Promise<void> {
  const conversation = await (await connect(options)).forkConversation(id, {
    executionId: options.execution,
  });
  print(options, conversation, conversation.id);
}
