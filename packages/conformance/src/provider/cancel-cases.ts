import { setTimeout as sleep } from 'node:timers/promises';
import { isTerminalState, supports } from '@harness-runtime/protocol';
import { check, checkEqual } from '../check.ts';
import { ASK } from './action-cases.ts';
import type { Bench } from './bench.ts';
import { Chat, type TurnOptions } from './chat.ts';
import { commandLinesWith } from './command-lines.ts';
import { survives } from './conversation-cases.ts';
import type { Task } from './driver.ts';
import { type ProviderCase, providerCase } from './provider-case.ts';
import { byAnyTool } from './tool-use.ts';
import type { Transcript } from './transcript.ts';

const POLL_MS = 25;

/**
 * Starts a copy of itself in a new session, or a new process group where there is no setsid. Both end once the
 * file is deleted, or after ten minutes, so a provider that leaks them leaves nothing behind for long.
 */
const LINGERING_SCRIPT = `
if [ "$1" != child ]; then
  if command -v setsid >/dev/null; then setsid sh "$0" child >/dev/null 2>&1 </dev/null &
  else set -m; sh "$0" child >/dev/null 2>&1 </dev/null &
  fi
fi
count=0
while [ -e "$0" ] && [ $((count += 1)) -le 3000 ]; do sleep 0.2; done
`;

export const cancelCases: ProviderCase[] = [
  providerCase({
    name: 'stops in the middle of a message, and goes on in the next turn',
    rules: ['PRV-19', 'PRV-21'],
    proves: 'execution.cancel',
    methods: ['hang'],
    run: (bench, driver) =>
      survives(bench, async (chat) => {
        const streams = supports(bench.provider.manifest, 'event.streaming');
        await cancel(bench, chat, driver.hang('This never ends. '), {
          cancelWhen: ({ type }) => type === (streams ? 'output.text.delta' : 'run.started'),
        });
      }),
  }),
  providerCase({
    name: 'stops with an approval pending, and never runs the call',
    rules: ['PRV-11', 'PRV-19', 'PRV-21'],
    given: ['execution.cancel', 'action.approval'],
    async run(bench, driver) {
      const chat = await Chat.start(bench);
      const workspace = driver.simulated ? undefined : await chat.workspace();
      const path = workspace?.newName() ?? 'simulated.txt';
      const { task, kind } = byAnyTool(bench, path);
      const cancelled = await cancel(bench, chat, task, {
        config: ASK,
        cancelWhen: ({ type }) => type === 'action.required',
      });
      checkEqual(cancelled.onlyCall(kind).status, 'cancelled', 'the status of the call');
      const { execution } = await chat.succeed(driver.say('Back.'));
      checkEqual(execution.finalOutput, 'Back.', 'the reply of the next turn');
      await workspace?.checkAbsent(path, 'after the cancel and the next turn');
    },
  }),
  providerCase({
    name: 'stops a command and its detached child, and goes on in the next turn',
    rules: ['PRV-20', 'PRV-21'],
    given: ['execution.cancel'],
    methods: ['run'],
    effects: true,
    run: (bench, driver) =>
      survives(bench, async (chat) => {
        const script = await (await chat.workspace()).add(LINGERING_SCRIPT, 'sh');
        const turn = await chat.run(driver.run(`sh ${script}`), {
          cancelWhen: ({ type, executionId }) =>
            type === 'run.started' && untilRunning(bench, executionId, `sh ${script} child`),
        });
        turn.checkState('cancelled');
        const survivors = await commandLinesWith(script);
        check(survivors.length === 0, 'no process of the command once the execution is cancelled', survivors);
      }),
  }),
];

async function cancel(bench: Bench, chat: Chat, task: Task, options: TurnOptions): Promise<Transcript> {
  const turn = await chat.run(task, options);
  turn.checkState('cancelled');
  bench.waitingFor('the provider to return from the cancelled turn');
  await bench.turnsSettled();
  return turn;
}

/** False when the execution ends first. No event tells that a process has started, so this polls. */
async function untilRunning(bench: Bench, executionId: string, commandLine: string): Promise<boolean> {
  const { client, signal, waitingFor } = bench;
  waitingFor(`the process \`${commandLine}\` to start`);
  while (!(await commandLinesWith(commandLine)).includes(commandLine)) {
    if (isTerminalState((await client.getExecution(executionId, { signal })).state)) return false;
    await sleep(POLL_MS, undefined, { signal });
  }
  return true;
}
