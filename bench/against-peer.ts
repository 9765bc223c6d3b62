import { setTimeout as sleep } from 'node:timers/promises';
import { type Plan, Tally } from './chunks.ts';
import { figure, type Goal, median, percentile, printTable, verdict } from './report.ts';
import { startOurs } from './targets/ours.ts';
import { PEER, startBarePipe, startPeer } from './targets/relays.ts';
import type { Target, Turn } from './targets/target.ts';

const BURST = 100_000;
const STREAMS = 20;
const IDLE_STREAMS = 5000;

type Figures = Record<string, number>;

const LABELS = {
  rate: 'Burst of 100,000 chunks, delivered/s',
  lost: 'Chunks lost or out of order in it',
  unmergedRate: 'Burst that cannot be merged, delivered/s',
  unmergedLost: 'Chunks lost or out of order in that one',
  p50: '20 streams at 50 chunks/s, p50 ms',
  p99: '20 streams at 50 chunks/s, p99 ms',
  allP99: 'The same with the start and end of the turns, p99 ms',
  allP999: 'The same with the start and end of the turns, p99.9 ms',
  turn: 'Warm turn of one chunk, ms',
  idleStream: 'KB for each of 5,000 idle streams',
  start: 'Start, ms',
  idle: 'Memory when idle, MB',
};

/** Whether the goal is for our own figure, or for its ratio to the peer's. */
const GOALS: Record<string, ['own' | 'ratio', Goal]> = {
  rate: ['ratio', { atLeast: 2 }],
  lost: ['own', { atMost: 0 }],
  unmergedLost: ['own', { atMost: 0 }],
  p50: ['ratio', { atMost: 2 }],
  p99: ['ratio', { atMost: 3 }],
  idleStream: ['own', { atMost: 50 }],
};

export async function burst(target: Target): Promise<Figures> {
  const idle = target.memory() / 1024;
  const turn = await target.openSession();
  const measure = async (plan: Plan): Promise<[ms: number, delivered: number, lost: number]> => {
    const tally = new Tally({ timed: false });
    const began = performance.now();
    await turn(plan, tally);
    return [tally.lastArrival - began, tally.delivered, plan.chunks - tally.delivered + tally.outOfOrder];
  };
  await measure({ chunks: BURST / 10 });
  const [ms, delivered, lost] = await measure({ chunks: BURST });
  const [unmergedMs, unmerged, unmergedLost] = await measure({ chunks: BURST, alternate: true });
  const turns = [];
  for (let count = 0; count < 20; count++) turns.push((await measure({ chunks: 1 }))[0]);
  const rates = { rate: (delivered / ms) * 1000, unmergedRate: (unmerged / unmergedMs) * 1000 };
  return { ...rates, lost, unmergedLost, turn: median(turns), start: target.startMs, idle };
}

export async function latency(target: Target): Promise<Figures> {
  const turns: Turn[] = [];
  for (let count = 0; count < STREAMS; count++) turns.push(await target.openSession());
  const run = (chunks: number): Promise<Tally[]> =>
    Promise.all(
      turns.map(async (turn, index) => {
        // Streams that began together would all send in the same millisecond.
        await sleep(index * 11);
        const tally = new Tally({ timed: true });
        await turn({ chunks, intervalMs: 20 }, tally);
        return tally;
      }),
    );
  // Several turns, as a server in use has had, and long enough for each agent's first full garbage collection to pass.
  for (let count = 0; count < 6; count++) await run(90);
  const streams = (await run(550)).map(({ latenciesMs }) => latenciesMs);
  // In the half second at either end, some streams are starting or ending, so fewer than 20 are running.
  const steady = streams.flatMap((latencies) => latencies.slice(25, -25));
  const all = streams.flat();
  return {
    p50: median(steady),
    p99: percentile(steady, 0.99),
    allP99: percentile(all, 0.99),
    allP999: percentile(all, 0.999),
  };
}

export async function idleStreams(target: Target): Promise<Figures> {
  const open = await target.prepareIdleStreams();
  await sleep(500);
  const before = target.memory();
  for (let count = 0; count < IDLE_STREAMS; count += 100) {
    await Promise.all(Array.from({ length: 100 }, async () => (await open()).resume()));
  }
  await sleep(1000);
  return { idleStream: ((target.memory() - before) * 1.024) / IDLE_STREAMS };
}

/** Each round gives every scenario a new server of each kind, and starts with another kind. */
export async function againstPeer(
  scenarios: ((target: Target) => Promise<Figures>)[],
  rounds: number,
): Promise<void> {
  const targets = [startOurs, startPeer, startBarePipe].map((start) => ({ start, results: [] as Figures[] }));
  for (let round = 0; round < rounds; round++) {
    const first = round % targets.length;
    for (const scenario of scenarios) {
      for (const { start, results } of [...targets.slice(first), ...targets.slice(0, first)]) {
        const target = await start();
        results.push(await scenario(target).finally(() => target.stop()));
      }
    }
  }

  const rows = Object.entries(LABELS).flatMap(([name, label]) => {
    const isLoss = /lost$/i.test(name);
    const summarise = isLoss ? (values: number[]) => Math.max(...values) : median;
    const samples = targets.map(({ results }) => results.flatMap((figures) => figures[name] ?? []));
    if (samples[0]?.length === 0) return [];
    const [ours, peer, pipe] = samples.map(summarise) as [number, number, number];
    const [basis, goal] = GOALS[name] ?? [];
    const ratio = isLoss ? '' : `${figure(ours / peer)}x`;
    return [
      [label, ours, peer, pipe, ratio, goal ? verdict(basis === 'own' ? ours : ours / peer, goal) : ''],
    ];
  });
  printTable(
    ['', 'Harness Runtime', `sandbox-agent ${PEER.version}`, 'Bare pipe', 'Ours / peer', 'Goal'],
    rows,
  );
}
