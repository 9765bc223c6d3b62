import { expect, test } from 'vitest';
import { checkConversation, inspectWreck } from './crash-checks.ts';
import { converse, planLoad, seeded } from './crash-load.ts';
import { startService } from './service.ts';

const ROUNDS = Number(process.env.CRASH_ROUNDS || 5);
const FIRST_SEED = Number(process.env.CRASH_SEED || 1);
const ROUND_LIMIT_MS = 60_000;

test(
  `kill -9 under load loses, repeats and reorders nothing (CRASH_SEED=${FIRST_SEED} CRASH_ROUNDS=${ROUNDS})`,
  async () => {
    expect(ROUNDS).toBeGreaterThan(0);
    const service = await startService({ limits: { concurrency: 8 } });
    const tally = {};
    for (let seed = FIRST_SEED; seed < FIRST_SEED + ROUNDS; seed++) {
      const limit = AbortSignal.timeout(ROUND_LIMIT_MS);
      const stuck = new Promise((_, reject) => limit.addEventListener('abort', () => reject(limit.reason)));
      const happenings = await Promise.race([playRound(service, seed), stuck]).catch((cause) => {
        throw new Error(`To play this round again: CRASH_SEED=${seed} CRASH_ROUNDS=1 pnpm crash-test`, {
          cause,
        });
      });
      for (const what of happenings) tally[what] = (tally[what] ?? 0) + 1;
    }
    console.log(`Kills, and the state in which they found executions: ${JSON.stringify(tally)}`);
  },
  (ROUNDS + 1) * ROUND_LIMIT_MS,
);

/** The seed fixes the load and the points of the kills. How the two interleave is up to the machine. */
async function playRound(service, seed) {
  const below = seeded(seed);
  const plans = planLoad(seed, below);
  const firstKill = 1 + below(300);
  // 0 is the moment when the server says that it is recovering.
  const recoveryKills = Array.from({ length: [0, 0, 1, 2][seed % 4] }, () => below(2) * (1 + below(20)));

  let up = Promise.withResolvers<void>();
  up.resolve();
  const client = service.connect({
    maxRetries: 20,
    fetch: (request) => up.promise.then(() => fetch(request)),
  });
  const lastRestart = Promise.withResolvers<void>();
  let onEvent = () => {};
  const hooks = { onEvent: () => onEvent(), lastRestart: lastRestart.promise };
  const conversations = plans.map((plan) => converse(client, plan, hooks));
  const load = Promise.all(conversations);
  const runsDry = Promise.all(conversations.filter((_, index) => !plans[index].answersLate));

  const afterEvents = (count) =>
    new Promise<void>((resolve) => {
      let seen = 0;
      onEvent = () => ++seen === count && resolve();
    });
  const cuts = [];
  async function killAt(moment) {
    await Promise.race([moment, runsDry, load]);
    const dead = service.kill();
    up = Promise.withResolvers();
    await dead;
    cuts.push(...(await inspectWreck(service)));
  }

  await killAt(afterEvents(firstKill));
  for (const count of recoveryKills) {
    const server = service.launch();
    const waiting = up;
    await server.printed(count === 0 ? /recovering executions|Listening on/ : /Listening on/);
    waiting.resolve();
    await killAt(count === 0 ? undefined : afterEvents(count));
  }
  await service.start();
  up.resolve();
  lastRestart.resolve();

  const situations = await Promise.all(
    (await load).map(async (played) => {
      const found = await checkConversation(service, played, cuts);
      await service.client.deleteConversation(played.conversation.id);
      return found;
    }),
  );
  expect(situations.flat(), 'every execution that a crash cut is accounted for').toHaveLength(cuts.length);
  return ['kills under load', ...recoveryKills.map(() => 'kills in recovery'), ...situations.flat()];
}
