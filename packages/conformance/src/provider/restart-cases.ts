import { type Config, supports } from '@harness-runtime/protocol';
import { check, checkEqual } from '../check.ts';
import type { Bench, ProviderSuiteOptions } from './bench.ts';
import { Chat } from './chat.ts';
import type { CutPoint } from './cut-turn.ts';
import type { Task } from './driver.ts';
import { type ProviderCase, providerCase } from './provider-case.ts';
import type { Transcript } from './transcript.ts';

const MILESTONES = /^run\.(?:started|suspended|resumed)/;
const RESTARTING = {
  given: ['action.durable' as const],
  methods: ['runOnce' as const],
  persistent: true as const,
};

function unlessSimulated({ driver, provider }: ProviderSuiteOptions): string | undefined {
  if (provider.manifest.capabilities['execution.resume'] === 'unsupported')
    return 'The provider does not go on after a restart.';
  return driver.simulated
    ? undefined
    : 'The runtime alone decides this, so only a simulated provider shows it.';
}

/** Restarts the server in a turn whose one command adds a line to a file, and checks that it ran once. */
async function restarted(
  bench: Bench,
  runOnce: (command: string) => Task,
  point: CutPoint,
  config: Config = {},
): Promise<Transcript> {
  const chat = await Chat.start(bench);
  const workspace = bench.driver.simulated ? undefined : await chat.workspace();
  const path = workspace?.newName() ?? 'simulated.txt';
  bench.restartInNextTurn(point);
  const turn = await chat.run(runOnce(`echo ran >> ${path}`), { config });
  await workspace?.checkHolds(path, 'ran\n', 'after the restart');
  return turn;
}

function checkWentOn(turn: Transcript): void {
  turn.checkState('succeeded');
  checkEqual(
    turn.events.map(({ type }) => type).filter((type) => MILESTONES.test(type)),
    ['run.started', 'run.suspended', 'run.resumed'],
    'the course of the execution',
  );
  check(turn.notices('RESTARTED').length === 1, 'one RESTARTED notice', turn.all('notice'));
}

function checkInterrupted({ execution }: Transcript): void {
  checkEqual([execution.state, execution.error?.code], ['failed', 'INTERRUPTED'], 'the end');
}

export const restartCases: ProviderCase[] = [
  providerCase({
    ...RESTARTING,
    name: 'goes on after a restart, and does not repeat a finished command',
    rules: ['PRV-44', 'DUR-3', 'DUR-4'],
    async run(bench, { runOnce }) {
      const { client, provider, signal } = bench;
      const served = await client.getProvider(provider.manifest.id, { signal });
      const config: Config =
        served.capabilities['execution.resume'] === 'degraded' ? { recovery: 'always' } : {};
      const turn = await restarted(bench, runOnce, 'after a call', config);
      if (!supports(served, 'execution.resume')) return checkInterrupted(turn);
      checkWentOn(turn);
      checkEqual(turn.onlyCall('execute').status, 'succeeded', 'the status of the call');
    },
  }),
  providerCase({
    ...RESTARTING,
    name: 'is interrupted by a restart in the middle of a command',
    rules: ['PRV-44', 'DUR-5'],
    async run(bench, { runOnce }) {
      const turn = await restarted(bench, runOnce, 'in a call');
      checkInterrupted(turn);
      checkEqual(turn.onlyCall('execute').status, 'cancelled', 'the status of the call');
    },
  }),
  providerCase({
    ...RESTARTING,
    name: 'goes on from the middle of a command with recovery always, and never with never',
    rules: ['DUR-3', 'DUR-5'],
    skip: unlessSimulated,
    async run(bench, { runOnce }) {
      const turn = await restarted(bench, runOnce, 'in a call', { recovery: 'always' });
      checkWentOn(turn);
      checkEqual(turn.all('tool.completed')[0]?.status, 'cancelled', 'the status of the cut call');
      checkInterrupted(await restarted(bench, runOnce, 'after a call', { recovery: 'never' }));
    },
  }),
];
