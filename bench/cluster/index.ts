import { findRelease } from '@harness-runtime/host';
import { CLAUDE_CODE_RELEASE } from '@harness-runtime/providers/claude-code';
import { startScriptedModel } from '@harness-runtime/scripted-model';
import { printTable } from '../report.ts';
import { type Ours, startOurs } from '../targets/ours.ts';
import { type Database, type Postgres, startPostgres, withDatabase, withoutPostgres } from './database.ts';
import { latenciesOf, printLatencies } from './latency.ts';
import { type StartNode, withNodes } from './nodes.ts';
import { queueCosts, turnover } from './queue.ts';
import { harnessMemory, saveAndMove, steadyStreams } from './sizing.ts';
import { endToEnd, THROUGHPUT_HEADER, throughStore } from './throughput.ts';

interface Pair {
  database: Database;
  api: Ours;
  worker: Ours;
  start: StartNode;
}

/** A worker and an API node on a new database. */
function withPair<Result>(
  postgres: Postgres,
  use: (pair: Pair) => Promise<Result>,
  config?: object,
): Promise<Result> {
  return withDatabase(postgres, (database) =>
    withNodes(
      database.url,
      async (start) => {
        const [api, worker] = await Promise.all([start('api'), start('worker')]);
        return use({ database, api, worker, start });
      },
      config,
    ),
  );
}

async function eventsAndLatency(postgres: Postgres): Promise<void> {
  const rates = [
    await withDatabase(postgres, (database) => throughStore(database, 100)),
    await withDatabase(postgres, (database) => throughStore(database, 1000)),
  ];
  const twoNodes = await withPair(postgres, async ({ database, api }) => {
    printTable(THROUGHPUT_HEADER, [...rates, await endToEnd(database, api)]);
    return latenciesOf(api);
  });
  const oneNode = await withNodes(await postgres.createDatabase(), async (start) =>
    latenciesOf(await start('all')),
  );
  const sqlite = await startOurs();
  printLatencies(await latenciesOf(sqlite).finally(() => sqlite.stop()), oneNode, twoNodes);
}

async function sizing(postgres: Postgres): Promise<void> {
  const command = await findRelease(CLAUDE_CODE_RELEASE);
  const model = await startScriptedModel();
  const claudeCode = {
    endpoints: { scripted: { api: 'anthropic', baseUrl: model.url } },
    providers: { 'claude-code': { command, endpoint: 'scripted' } },
  };
  const rows = await withPair(
    postgres,
    async ({ database, api, worker, start }) => [
      ...(await steadyStreams(database, api, worker)),
      [
        'Claude Code and its sandbox in a turn, MB: resident, of which not shared',
        command ? await harnessMemory(api, worker) : 'skipped: run `harness install claude-code`',
      ],
      ...(await saveAndMove(api, worker, start)),
      ...(await turnover(database)),
    ],
    command ? claudeCode : {},
  ).finally(() => model.close());
  printTable(['Sizing', 'Result'], rows);
}

export async function cluster(): Promise<void> {
  if (withoutPostgres) return console.log(`\nThe cluster part is skipped: ${withoutPostgres}`);
  const postgres = await startPostgres({ durable: true });
  process.once('exit', () => void postgres.stop());
  try {
    await eventsAndLatency(postgres);
    await withDatabase(postgres, queueCosts);
    await sizing(postgres);
  } finally {
    await postgres.stop();
  }
}
