import { setTimeout as sleep } from 'node:timers/promises';
import { Http } from '../http.ts';
import { figure, percentile, printTable, timed, verdict } from '../report.ts';
import { KEY, mockTask, type Ours, startOurs } from '../targets/ours.ts';
import { type Case, costlyRequests, fullBodies, type Limits } from './cases.ts';

/** Past either cap the run fails, so that a broken limit cannot harm the machine. */
const MAX_SERVER_MB = 1024;
const MAX_REQUEST_MS = 30_000;
const MAX_WAIT_MS = 100;
const MAX_GROWTH_MB = 100;

interface Sample {
  waits: number[];
  growthMb: number;
}

const megabytes = (server: Ours): number => server.memory() / 1024;

/** Asks for something small, again and again, for as long as the work takes. */
async function watch(server: Ours, bystander: Http, work: () => Promise<unknown>): Promise<Sample> {
  const before = megabytes(server);
  const waits: number[] = [];
  let peak = before;
  let isOver = false;
  const guard = setInterval(() => {
    peak = Math.max(peak, megabytes(server));
    if (peak > MAX_SERVER_MB) throw new Error(`The server took more than ${MAX_SERVER_MB} MB.`);
  }, 10);
  const ask = async (): Promise<void> => {
    while (!isOver) {
      waits.push(await timed(() => bystander.json('/v1/conversations?limit=1')));
      await sleep(2);
    }
  };
  const working = work().finally(() => {
    isOver = true;
  });
  await Promise.all([ask(), working]).finally(() => clearInterval(guard));
  return { waits, growthMb: peak - before };
}

/** The body is encoded first and the reply is not parsed, so that this process does not delay its own bystander. */
function sender({ http }: Ours, { what, method, path, body, status }: Case): () => Promise<void> {
  const bytes = body === undefined ? null : Buffer.from(JSON.stringify(body));
  const headers = { authorization: `Bearer ${KEY}`, accept: 'text/event-stream, application/json' };
  const send = (to: string, init?: RequestInit): Promise<Response> =>
    fetch(http.origin + to, { ...init, headers, signal: AbortSignal.timeout(MAX_REQUEST_MS) });
  return async () => {
    const reply = await send(path, { method, body: bytes });
    const start = await startOf(reply);
    if (status === undefined ? reply.status >= 500 : reply.status !== status)
      throw new Error(`${what}: ${reply.status} ${start}`);
    // An execution costs the server until it ends.
    if (reply.status === 202)
      await startOf(await send(`/v1/executions/${/exec_\w+/.exec(start)?.[0]}/events`));
  };
}

/** Reads a reply to its end, and keeps its first words. */
async function startOf({ body }: Response): Promise<string> {
  let start = '';
  for await (const chunk of body ?? []) start ||= Buffer.from(chunk.subarray(0, 300)).toString();
  return start;
}

export async function worstRequests(rounds: number): Promise<void> {
  const server = await startOurs();
  const { secret } = await server.http.json<{ secret: string }>('/v1/keys', {
    tenant: 'bystander',
    name: 'Bystander',
  });
  const bystander = new Http(server.http.origin, { authorization: `Bearer ${secret}` });
  try {
    const { limits } = await server.http.json<{ limits: Limits }>('/v1/runtime');
    const longLog = await server.submit(mockTask({ text: 'x'.repeat(1000), repeat: 100_000 }));
    await server.follow(longLog);
    const cases: Case[] = [
      ...fullBodies(limits),
      ...costlyRequests(limits, await server.newConversation()),
      { what: 'Replay of a 100 MB log', method: 'GET', path: longLog, status: 200 },
    ];

    const quiet = await watch(server, bystander, () => sleep(2000));
    const rows: (string | number)[][] = [];
    const waits: number[] = [];
    for (const each of cases) {
      const send = sender(server, each);
      const samples: Sample[] = [];
      for (let round = 0; round < rounds; round++) samples.push(await watch(server, bystander, send));
      const own = samples.flatMap((sample) => sample.waits);
      const [wait, growth] = [Math.max(...own), Math.max(...samples.map(({ growthMb }) => growthMb))];
      waits.push(...own);
      rows.push([
        each.what,
        wait,
        verdict(wait, { atMost: MAX_WAIT_MS }),
        growth,
        verdict(growth, { atMost: MAX_GROWTH_MB }),
      ]);
    }
    printTable(['Request', "Bystander's longest wait, ms", 'Goal', 'Growth of memory, MB', 'Goal'], rows);
    const [calm, busy] = [percentile(quiet.waits, 0.99), percentile(waits, 0.99)];
    printTable(
      ["Bystander's p99 when quiet, ms", 'During those requests', 'Ratio', 'Goal'],
      [[calm, busy, `${figure(busy / calm)}x`, verdict(busy / calm, { atMost: 2 })]],
    );
  } finally {
    bystander.close();
    await server.stop();
  }
}
