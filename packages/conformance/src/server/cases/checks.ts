import type { Check, Execution } from '@harness-runtime/protocol';
import { check, checkEqual } from '../../check.ts';
import type { Api } from '../api.ts';
import { openStream } from '../event-stream.ts';
import { dataOf, FAILURE, finish, messagesOf, startCommands, type Task } from '../executions.ts';
import { needsCapability, needsFeature, serverCase } from '../server-case.ts';

const needsChecks = needsFeature('checks');
/** Longer than any case. */
const HANG = { command: 'sleep 3600' };

function startChecked(api: Api, given: Check, task: Task = {}): Promise<Execution> {
  return startCommands(api, { ...task, config: { ...task.config, check: given } });
}

export const checkCases = [
  serverCase(
    'runs a check after a turn that succeeds, and after no other',
    ['CHK-1', 'CHK-3'],
    async (api) => {
      const { execution, events } = await finish(api, await startChecked(api, { command: 'exit 0' }));
      checkEqual(
        events
          .map(({ type }) => type)
          .filter((type) => /^(check\.|run.completed|output.text.done)/.test(type)),
        ['output.text.done', 'check.started', 'check.completed', 'run.completed'],
        'the events of a checked turn',
      );
      checkEqual(execution.check, { passed: true, attempts: 1 }, "the execution's check");

      const failed = await finish(api, await startChecked(api, { command: 'exit 0' }, { script: [FAILURE] }));
      checkEqual(dataOf(failed.events, 'check.started'), [], 'the checks after a failed turn');
    },
    needsChecks,
  ),

  serverCase(
    'fails with its check, logs the end of the output, and keeps the files',
    ['CHK-2', 'CHK-5'],
    async (api) => {
      const command = "echo > left; printf '%0100000d' 0; echo out; echo error >&2; exit 3";
      const { execution, events } = await finish(api, await startChecked(api, { command }));
      checkEqual(execution.error?.code, 'CHECK_FAILED', 'the error');
      checkEqual(execution.check, { passed: false, attempts: 1 }, "the execution's check");
      const [{ exitCode, output = '', truncated = false } = {}] = dataOf(events, 'check.completed');
      checkEqual(exitCode, 3, 'the exit code');
      const hasEnd = output.length >= 1000 && output.includes('out\n') && output.includes('error\n');
      check(hasEnd, 'the end of both outputs', output.slice(-100));
      checkEqual(truncated, output.length < 100_000, '`truncated`');

      const { conversationId } = execution;
      const next = await finish(
        api,
        await startChecked(api, { command: 'test -e left' }, { conversationId }),
      );
      checkEqual(next.execution.state, 'succeeded', 'the state of an execution that needs those files');
    },
    needsChecks,
  ),

  serverCase(
    'gives each failed check back to the agent, up to maxAttempts',
    ['CHK-4', 'CHK-5', 'MCK-6'],
    async (api) => {
      const command = 'printf x >> tries; echo "tried $(cat tries)."; test "$(cat tries)" = xxx';
      const { execution, events } = await finish(api, await startChecked(api, { command, maxAttempts: 5 }));
      const verdicts = dataOf(events, 'check.completed').map(({ attempt, passed }) => `${attempt} ${passed}`);
      checkEqual(verdicts, ['1 false', '2 false', '3 true'], 'the checks');
      checkEqual(execution.state, 'succeeded', 'the state');
      const told = messagesOf(events).map((text) => text.includes(command) && /tried (x+)\./.exec(text)?.[1]);
      checkEqual(told, [false, 'x', 'xx'], 'the failures that the agent repeats');

      const short = await finish(api, await startChecked(api, { command, maxAttempts: 2 }));
      checkEqual(short.execution.check, { passed: false, attempts: 2 }, 'the check when two may fail');
      checkEqual(short.execution.error?.code, 'CHECK_FAILED', 'the error');
    },
    (server) => needsChecks(server) ?? needsCapability('execution.steer')(server),
  ),

  serverCase(
    'stops a check on a cancel and at timeoutMs',
    ['CHK-6'],
    async (api) => {
      const { id } = await startChecked(api, HANG);
      const stream = await openStream(api, id);
      await stream.until('check.started');
      await api.call('cancelExecution', { id });
      const { state, check: verdict } = (await finish(api, { id, stream })).execution;
      checkEqual([state, verdict], ['cancelled', undefined], 'the state and the check after a cancel');

      const late = await finish(
        api,
        await startChecked(api, HANG, { config: { limits: { timeoutMs: 200 } } }),
      );
      const { error, check: lateVerdict } = late.execution;
      checkEqual([error?.details?.limit, lateVerdict], ['timeoutMs', undefined], 'the limit and the check');
    },
    needsChecks,
  ),
];
