import type { z } from 'zod';
import type { JsonRpcPeer } from '../shared/json-rpc.ts';
import { ModelList } from './messages.ts';

/** What Codex knows of the model with this name, or with no name, of its default. */
export async function listedModel(
  peer: JsonRpcPeer,
  model?: unknown,
): Promise<z.infer<typeof ModelList>['data'][number] | undefined> {
  const models = ModelList.safeParse(await peer.request('model/list', { includeHidden: true })).data?.data;
  return models?.find((each) => (model === undefined ? each.isDefault : each.model === model));
}
