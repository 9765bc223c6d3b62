import { BURST_PROVIDER, type ClusterNode, type Ours, startOurs } from '../targets/ours.ts';
import { newDirectory } from '../targets/target.ts';

export const SLOTS = 100;

export type StartNode = (role: ClusterNode['role']) => Promise<Ours>;

/** Nodes share a config and a directory of blobs. Each one's connections are named after its role. */
export async function withNodes<Result>(
  url: string,
  use: (start: StartNode) => Promise<Result>,
  extra: { providers?: object; endpoints?: object } = {},
): Promise<Result> {
  const config = {
    ...extra,
    providers: { ...BURST_PROVIDER, terminal: { enabled: true }, ...extra.providers },
    blobs: { directory: newDirectory() },
    limits: { concurrency: SLOTS },
  };
  const nodes: Ours[] = [];
  return use(async (role) => {
    const node = await startOurs(config, newDirectory(), { url: `${url}?application_name=${role}`, role });
    nodes.push(node);
    return node;
  }).finally(() => Promise.all(nodes.map((node) => node.stop())));
}
