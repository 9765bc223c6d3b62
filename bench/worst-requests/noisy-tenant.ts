// The noisy tenant, in a process of its own so that it does not delay the bystander's clock. It also plays the model
// endpoint, its git server and the receiver of its webhooks.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setPriority } from 'node:os';
import { startGitServer } from '../../packages/deployment/test/git-server.ts';
import { bodiesWithin, type Limits } from './bodies.ts';
import { type Case, casesOf } from './cases.ts';
import { Client } from './client.ts';
import { cloneMaker } from './clones.ts';
import { readOperations } from './operations.ts';
import { makeRecords, recordMaker } from './records.ts';

/** The limit that each task of the agent must run into. Spinning has none, and is only slowed. */
const HOGS = { memory: 'memoryMb', processes: 'processes', disk: 'diskMb', spin: undefined };
/** The four take longer than this, most of it spinning. */
const ROUND_OF_HOGS_MS = 30_000;

export interface Flood {
  /** How long each request took, with its waits. */
  times: number[];
  refusals: number;
  /** For each task of the agent, the turns that ended as they must. */
  hogs: [task: string, turns: number][];
}

interface Ended {
  input: string;
  state: string;
  error?: { details?: { limit?: string } };
}

let client: Client;
let make: ReturnType<typeof recordMaker>;
let cases: Case[] = [];
let prepared: () => Promise<number>;
let hogsConversationId = '';
let isFlooding = false;
const times: number[] = [];
const uploads: string[] = [];

const longReply = Buffer.from(
  JSON.stringify({ content: [{ type: 'text', text: 'x'.repeat(31 * 2 ** 20) }] }),
);
const outside = createServer((request, response) =>
  request.resume().on('end', () => response.end(request.url === '/v1/messages' ? longReply : '{}')),
);
await once(outside.listen(0, '127.0.0.1'), 'listening');
const outsideUrl = `http://127.0.0.1:${(outside.address() as AddressInfo).port}`;

const remote = await startGitServer();
process.once('SIGTERM', () => void remote.close().finally(() => process.exit()));

/** Gives a way to send the request, which says how long that took. */
async function prepare({ operation, what, status, ...each }: Case): Promise<() => Promise<number>> {
  const { at = [], query, body, ...rest } = await each.prepare();
  const parameters = at.values();
  const path = operation.path.replace(/\{\w+\}/g, () => parameters.next().value ?? 'absent');
  const bytes = body === undefined || body instanceof Uint8Array ? body : Buffer.from(JSON.stringify(body));
  const sent = { method: operation.method, path: query ? `${path}?${query}` : path, body: bytes, ...rest };
  return async () => {
    const began = performance.now();
    const reply = await client.send(sent);
    const isRefusal = reply.status >= 400 && reply.status < 500;
    if (status === 'any refusal' ? !isRefusal : status ? reply.status !== status : reply.status >= 300)
      throw new Error(`${operation.id}, ${what}: ${reply.status} ${reply.start}`);
    if (reply.status === 202) await client.follow(String(/exec_\w+/.exec(reply.start)));
    const ms = performance.now() - began;
    // Or they would use up the tenant's storage.
    if (operation.id === 'uploadFile') uploads.push(JSON.parse(reply.start).id);
    return ms;
  };
}

async function deleteUploads(): Promise<void> {
  for (const id of uploads.splice(0)) await client.send({ method: 'DELETE', path: `/v1/files/${id}` });
}

async function sendWithoutPause(first: number): Promise<void> {
  for (let at = first; isFlooding; at++) {
    const each = cases[at % cases.length] as Case;
    // Another connection may revoke the link between the two.
    if (each.operation.id === 'getShare') continue;
    times.push(await (await prepare(each))());
    await deleteUploads();
  }
}

const ORDERS = {
  outsideUrl: (): string => outsideUrl,
  async setUp(origin: string, key: string): Promise<string[]> {
    client = new Client(origin, key);
    const bodies = bodiesWithin((await client.json<{ limits: Limits }>('GET', '/v1/runtime')).limits);
    make = recordMaker(client, bodies);
    const records = await makeRecords(client, make, bodies, outsideUrl);
    cases = casesOf(readOperations(), bodies, make, records, cloneMaker(client, make, remote));
    return cases.map(({ operation: { method, path }, what }) => `${method} ${path}, ${what}`);
  },
  async prepare(index: number): Promise<void> {
    await deleteUploads();
    prepared = await prepare(cases[index] as Case);
  },
  send: (): Promise<number> => prepared(),
  /** The agent's turns are queued first, so that they follow one another however long the tenant's requests wait. */
  async startFlood(connections: number, forMs: number): Promise<void> {
    const conversationId = (await client.json('POST', '/v1/conversations', {})).id;
    hogsConversationId = conversationId;
    const config = { policy: { default: 'allow' } };
    for (let ms = 0; ms < forMs; ms += ROUND_OF_HOGS_MS) {
      for (const input of Object.keys(HOGS))
        await client.json('POST', '/v1/executions', { conversationId, providerId: 'noisy', input, config });
    }
    isFlooding = true;
    for (let at = 0; at < connections; at++)
      void sendWithoutPause(Math.floor((at * cases.length) / connections));
  },
  async endFlood(): Promise<Flood> {
    isFlooding = false;
    const paid = { times: [...times], refusals: client.refusals };
    const path = `/v1/executions?conversationId=${hogsConversationId}&limit=1000`;
    const { executions } = await client.json<{ executions: Ended[] }>('GET', path);
    const hogs = Object.entries(HOGS).map(([task, limit]): Flood['hogs'][number] => {
      const endedRight = ({ input, state, error }: Ended): boolean =>
        input === task &&
        (limit ? error?.details?.limit === `sandbox.limits.${limit}` : state === 'succeeded');
      return [task, executions.filter(endedRight).length];
    });
    return { ...paid, hogs };
  },
};

export type Orders = typeof ORDERS;

// It stands for another machine, so it takes only the processor time that the server and the bystander leave.
setPriority(19);
process.on('disconnect', () => process.exit());
process.on('message', async ([name, ...given]: [keyof Orders, ...unknown[]]) =>
  process.send?.({ answer: await Reflect.apply(ORDERS[name], undefined, given) }),
);
process.send?.({});
