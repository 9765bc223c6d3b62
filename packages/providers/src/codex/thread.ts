import { createHash } from 'node:crypto';
import type { SessionContext } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';
import { JsonRpcError, type JsonRpcPeer } from '../shared/json-rpc.ts';
import type { McpServers } from '../shared/mcp-secrets.ts';
import { listedModel } from './listed-model.ts';
import { serverRefusal } from './mcp-servers.ts';
import { ThreadOpened } from './messages.ts';

export interface Thread {
  id: string;
  resumed: boolean;
  /** The thread's id and a digest of the instructions that it holds. */
  resumeToken: string;
}

/** Resumes the conversation's thread if Codex still has its history, and starts a new one otherwise. */
export async function openThread(
  peer: JsonRpcPeer,
  { config, host, resumeToken }: SessionContext,
  common: object,
  projectModel: unknown,
): Promise<Thread> {
  const instructions = config.instructions || undefined;
  const digest = createHash('sha256')
    .update(instructions ?? '')
    .digest('hex');
  const settings = { ...common, model: config.model, developerInstructions: instructions };
  const [savedId, savedDigest] = resumeToken?.split(' ') ?? [];
  // Unless it is told a model, a resumed thread keeps its last, which may have been another endpoint's.
  const model = savedId && (config.model ?? projectModel ?? (await listedModel(peer))?.model);

  if (
    savedId &&
    (await resume(peer, { ...settings, model, threadId: savedId, cwd: host.workspace }, config.mcpServers))
  ) {
    // A resumed thread keeps the instructions that it began with, whatever the request says.
    if (savedDigest !== digest) await tell(peer, savedId, 'developer', replacing(instructions));
    return { id: savedId, resumed: true, resumeToken: `${savedId} ${digest}` };
  }
  // No `cwd`: naming it makes Codex trust the workspace and obey its .codex folder. The process starts there.
  const id = ThreadOpened.safeParse(await peer.request('thread/start', settings)).data?.thread.id;
  if (!id) throw new ProtocolError('PROVIDER_ERROR', 'Codex gave its thread no id. Check its version.');
  return { id, resumed: false, resumeToken: `${id} ${digest}` };
}

/** Adds a message to the history that the model's next call sees. */
export async function tell(
  peer: JsonRpcPeer,
  threadId: string,
  role: 'developer' | 'user',
  text: string,
): Promise<void> {
  const items = [{ type: 'message', role, content: [{ type: 'input_text', text }] }];
  await peer.request('thread/inject_items', { threadId, items });
}

async function resume(peer: JsonRpcPeer, params: object, servers?: McpServers): Promise<boolean> {
  try {
    const reply = await peer.request('thread/resume', { ...params, excludeTurns: true });
    // The preview is the first prompt, so an empty one means an empty history.
    return Boolean(ThreadOpened.safeParse(reply).data?.thread.preview);
  } catch (error) {
    if (error instanceof JsonRpcError && !serverRefusal(error, servers)) return false;
    throw error;
  }
}

function replacing(instructions: string | undefined): string {
  const withdrawn = "The application's earlier instructions no longer apply.";
  return instructions ? `${withdrawn} These replace them:\n\n${instructions}` : withdrawn;
}
