import type { Effort } from '@harness-runtime/protocol';
import type { JsonRpcPeer } from '../shared/json-rpc.ts';
import { listedModel } from './listed-model.ts';

/** Codex sends any level as it is, and the vendor refuses `max` for the older models, whose highest level is `xhigh`. */
export async function nativeEffort(peer: JsonRpcPeer, effort: Effort, model: unknown): Promise<string> {
  if (effort !== 'max') return effort;
  const known = await listedModel(peer, model);
  const levels = known?.supportedReasoningEfforts.map(({ reasoningEffort }) => reasoningEffort) ?? [];
  return ['max', 'xhigh', 'high'].find((level) => levels.includes(level)) ?? effort;
}
