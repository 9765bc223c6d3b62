import { availableParallelism } from 'node:os';
import { script } from '@harness-runtime/scripted-model';
import { expect, test } from 'vitest';
import { playRound, processesOf } from './crash/round.ts';
import { startRealService } from './real-harnesses.ts';
import { checkDatabase, patiently } from './service.ts';

const KILLS = Number(process.env.CRASH_KILLS || 8);
const FIRST_SEED = Number(process.env.CRASH_SEED || 0);
/** Servers at once. One more than the cores fills the time in which a round waits. */
const LANES = Math.min(availableParallelism() + 1, Math.ceil(KILLS / 20));
const ROUND_LIMIT_MS = 180_000;

test(
  `kill -9 under load loses nothing and repeats nothing (CRASH_SEED=${FIRST_SEED} CRASH_KILLS=${KILLS})`,
  async () => {
    expect(KILLS).toBeGreaterThan(0);
    const tally = { stops: { SIGKILL: 0 } };
    function count(heading, what, amount = 1) {
      tally[heading] ??= {};
      tally[heading][what] = (tally[heading][what] ?? 0) + amount;
    }
    let nextSeed = FIRST_SEED;
    const failures = [];

    async function lane() {
      const service = await startWarmService();
      while (tally.stops.SIGKILL < KILLS && failures.length === 0) {
        const seed = nextSeed++;
        const limit = AbortSignal.timeout(ROUND_LIMIT_MS);
        const stuck = new Promise((_, reject) => limit.addEventListener('abort', () => reject(limit.reason)));
        await Promise.race([playRound(service, seed, count), stuck]).catch((cause) => {
          const again = `To play this round again: CRASH_SEED=${seed} CRASH_KILLS=1 pnpm crash-test`;
          failures.push(new Error(again, { cause }));
        });
      }
      await service.server.stop('SIGINT');
      await expect.poll(() => processesOf(service), patiently).toEqual([]);
      checkDatabase(service);
    }

    await Promise.all(Array.from({ length: LANES }, () => lane().catch((error) => failures.push(error))));
    const lines = Object.entries(tally).map(([heading, counts]) => {
      const parts = Object.entries(counts).map(([what, amount]) => `${what}: ${amount}`);
      return `${heading}\n  ${parts.sort().join('\n  ')}`;
    });
    console.log([`Seeds ${FIRST_SEED} to ${nextSeed - 1}`, ...lines].join('\n'));
    if (failures.length > 0) throw failures[0];
    console.log(
      'No event was lost or changed, no finished command ran twice, no process was left, and every turn that could go on finished.',
    );
  },
  (KILLS + 1) * ROUND_LIMIT_MS,
);

/** Node writes its compile cache only when a process exits by itself, which a killed server never does. */
async function startWarmService() {
  const service = await startRealService({ limits: { concurrency: 8 }, server: { drainMs: 0 } });
  await service.complete({ providerId: 'agent', input: script({ say: 'Hello.' }) });
  await service.server.stop('SIGINT');
  await service.start();
  return service;
}
