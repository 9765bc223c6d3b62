import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Http } from '../http.ts';
import { figure, median, percentile, printTable, verdict } from '../report.ts';
import { buildCommand, type Ours, startOurs } from '../targets/ours.ts';
import { atFixedRate, ordinaryWork } from './bystander.ts';
import type { Orders } from './noisy-tenant.ts';

/** Past either cap the run fails, so that a broken limit cannot harm the machine. */
const MAX_SERVER_MB = 1536;
const MAX_ORDER_MS = 120_000;
const MAX_WAIT_MS = 100;
const MAX_GROWTH_MB = 100;
const CONNECTIONS = 4;
/** For each round. */
const [QUIET_MS, NOISY_MS] = [10_000, 60_000];
const AGENT_LIMITS = { memoryMb: 512, processes: 64, diskMb: 128 };

type Order = <Name extends keyof Orders>(
  name: Name,
  ...given: Parameters<Orders[Name]>
) => Promise<Awaited<ReturnType<Orders[Name]>>>;

interface Scene {
  server: Ours;
  order: Order;
  /** What the noisy tenant can send. */
  cases: string[];
}

const megabytes = (server: Ours): number => server.memory() / 1024;

async function keyFor({ http }: Ours, tenant: string): Promise<string> {
  return (await http.json<{ secret: string }>('/v1/keys', { tenant, name: tenant })).secret;
}

/** Lends a new server, and a noisy tenant that has made its largest records there. */
async function withScene(use: (scene: Scene) => Promise<void>): Promise<void> {
  const noisy = fork(join(import.meta.dirname, 'noisy-tenant.ts'));
  const fail = (): never => {
    throw new Error('The noisy tenant failed.');
  };
  await once(noisy.on('exit', fail), 'message');
  const order: Order = async (name, ...given) => {
    noisy.send([name, ...given]);
    return (await once(noisy, 'message', { signal: AbortSignal.timeout(MAX_ORDER_MS) }))[0].answer;
  };
  const agent = {
    type: 'command',
    command: process.execPath,
    args: [join(import.meta.dirname, 'agent.ts')],
    modelApis: ['anthropic'],
    endpoint: 'model',
    env: { MODEL_URL: '{{origin}}', MODEL_KEY: '{{apiKey}}' },
    skills: { folder: 'skills' },
  };
  const config = {
    providers: { noisy: agent },
    endpoints: { model: { api: 'anthropic', baseUrl: await order('outsideUrl') } },
    sandbox: { mode: 'required', readable: [import.meta.dirname], limits: AGENT_LIMITS },
    workspaces: { gitHosts: ['127.0.0.1'] },
    webhooks: { allowPrivateTargets: true },
  };
  const server = await startOurs(config, undefined, undefined, buildCommand());
  const guard = setInterval(() => {
    if (megabytes(server) > MAX_SERVER_MB) throw new Error(`The server took more than ${MAX_SERVER_MB} MB.`);
  }, 100);
  try {
    await use({
      server,
      order,
      cases: await order('setUp', server.http.origin, await keyFor(server, 'noisy')),
    });
  } finally {
    clearInterval(guard);
    noisy.off('exit', fail).kill();
    await server.stop();
  }
}

/** The health check is no tenant, so nothing slows the sender: this is what a tenant meets that has only just come. */
async function eachAlone({ server, order, cases }: Scene, rounds: number): Promise<void> {
  const rows: (string | number)[][] = [];
  for (const [index, name] of cases.entries()) {
    if (!new RegExp(process.env.BENCH_ONLY ?? '').test(name)) continue;
    const samples: { wait: number; growth: number; took: number }[] = [];
    for (let round = 0; round < rounds; round++) {
      await order('prepare', index);
      const before = megabytes(server);
      let peak = before;
      const sending = order('send');
      const waits = await atFixedRate(() => {
        peak = Math.max(peak, megabytes(server));
        return server.http.json('/healthz');
      }, sending);
      const growth = Math.max(peak, megabytes(server)) - before;
      samples.push({ wait: Math.max(...waits), growth, took: await sending });
    }
    const wait = median(samples.map((sample) => sample.wait));
    const growth = median(samples.map((sample) => sample.growth));
    const goals = [verdict(wait, { atMost: MAX_WAIT_MS }), verdict(growth, { atMost: MAX_GROWTH_MB })];
    rows.push([
      name,
      median(samples.map(({ took }) => took)),
      wait,
      String(goals[0]),
      growth,
      String(goals[1]),
    ]);
  }
  printTable(['Request', 'It takes, ms', 'Longest stall, ms', 'Goal', 'Growth of memory, MB', 'Goal'], rows);
}

async function allAtOnce({ server, order }: Scene, rounds: number): Promise<void> {
  const http = new Http(server.http.origin, { authorization: `Bearer ${await keyFor(server, 'bystander')}` });
  const work = await ordinaryWork(http);
  // Long enough to warm up, and for the server to finish what the noisy tenant's records began.
  await atFixedRate(work, sleep(QUIET_MS));
  const quiet = await atFixedRate(work, sleep(rounds * QUIET_MS));
  await order('startFlood', CONNECTIONS, rounds * NOISY_MS);
  const noisy = await atFixedRate(work, sleep(rounds * NOISY_MS));
  const { times, refusals, hogs } = await order('endFlood');
  http.close();

  const spread = (waits: number[]): number[] => [
    waits.length,
    ...[0.5, 0.99, 0.999, 1].map((share) => percentile(waits, share)),
  ];
  const ratio = percentile(noisy, 0.99) / percentile(quiet, 0.99);
  printTable(
    ['Time for a request, ms', 'Requests', 'p50', 'p99', 'p99.9', 'Longest', 'p99 against quiet'],
    [
      ['The bystander, on a quiet server', ...spread(quiet), ''],
      [
        'The bystander, beside the noisy tenant',
        ...spread(noisy),
        `${figure(ratio)}x; ${verdict(ratio, { atMost: 2 })}`,
      ],
      [`The noisy tenant, which was told ${refusals} times to try later`, ...spread(times), ''],
    ],
  );
  printTable(
    ["The noisy tenant's agent", 'Turns', 'Goal'],
    hogs.map(([task, turns]) => [task, turns, verdict(turns, { atLeast: 1 })]),
  );
}

export const worstRequests = (rounds: number): Promise<void> =>
  withScene((scene) => eachAlone(scene, rounds));

export const noisyTenant = (rounds: number): Promise<void> => withScene((scene) => allAtOnce(scene, rounds));
