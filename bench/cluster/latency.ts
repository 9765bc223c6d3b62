import { setTimeout as sleep } from 'node:timers/promises';
import { Tally } from '../chunks.ts';
import { figure, median, medianOf, percentile, printTable } from '../report.ts';
import { mockTask, type Ours } from '../targets/ours.ts';

const STREAMS = 20;
const TURNS = 15;
/** Long enough for the nodes to have finished with the step before. */
const PAUSE_MS = 40;

const LABELS = {
  p50: 'Agent to client, 20 streams at 50 chunks/s, p50',
  p99: 'The same, p99',
  submit: 'Submit to first text, median',
  answer: 'Approval to the end of its call, median',
};

type Latencies = Record<keyof typeof LABELS, number>;

async function streams(server: Ours): Promise<number[]> {
  const turns = await Promise.all(Array.from({ length: STREAMS }, () => server.openSession()));
  const latencies = await Promise.all(
    turns.map(async (turn, index) => {
      await sleep(index * 11);
      const tally = new Tally({ timed: true });
      await turn({ chunks: 375, intervalMs: 20 }, tally);
      // The first two seconds warm the server up, and in the last half some streams have ended.
      return tally.latenciesMs.slice(100, -25);
    }),
  );
  return latencies.flat();
}

async function submitToText(server: Ours, conversationId: string): Promise<number> {
  await sleep(PAUSE_MS);
  const began = performance.now();
  let ms = Number.NaN;
  await server.follow(
    await server.submit({ conversationId, ...mockTask({ text: 'Hello.' }) }),
    ({ type }) => {
      if (type === 'output.text.delta') ms = performance.now() - began;
    },
  );
  return ms;
}

async function answerToResult(server: Ours, conversationId: string): Promise<number> {
  const path = await server.submit({ conversationId, ...mockTask({ approval: { title: 'Go on?' } }) });
  let [began, ms] = [Number.NaN, Number.NaN];
  async function approve(actionId: string): Promise<void> {
    await sleep(PAUSE_MS);
    began = performance.now();
    await server.http.json(path.replace(/events$/, `actions/${actionId}:respond`), { approved: true });
  }
  let answered: Promise<void> | undefined;
  await server.follow(path, ({ type, data }) => {
    if (type === 'action.required') answered = approve(data.id);
    if (type === 'tool.completed') ms = performance.now() - began;
  });
  await answered;
  return ms;
}

export async function latenciesOf(server: Ours): Promise<Latencies> {
  const chunks = await streams(server);
  const id = await server.newConversation();
  return {
    p50: median(chunks),
    p99: percentile(chunks, 0.99),
    submit: await medianOf(TURNS, () => submitToText(server, id)),
    answer: await medianOf(TURNS, () => answerToResult(server, id)),
  };
}

export function printLatencies(sqlite: Latencies, oneNode: Latencies, twoNodes: Latencies): void {
  printTable(
    [
      'Latency, ms',
      'SQLite',
      'PostgreSQL, one node',
      'Worker and API node',
      'Added to SQLite',
      'Added to one node',
    ],
    (Object.keys(LABELS) as (keyof Latencies)[]).map((name) => [
      LABELS[name],
      ...[sqlite, oneNode, twoNodes].map((latencies) => latencies[name]),
      ...[sqlite, oneNode].map(
        (base) => `${figure(twoNodes[name] - base[name])} (${figure(twoNodes[name] / base[name])}x)`,
      ),
    ]),
  );
}
