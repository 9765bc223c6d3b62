import { expect, test } from 'vitest';
import { call, say } from './adapter-support.ts';
import { lineOf, setUp } from './ag-ui-support.ts';

async function subagent(turn, callId, parentCallId, work) {
  const started = { callId, name: callId, kind: 'other', input: {}, parentCallId };
  await turn.emit({ type: 'tool.started', data: started });
  await work();
  await turn.emit({
    type: 'tool.completed',
    data: { callId, status: 'succeeded', output: callId, parentCallId },
  });
}

const nameOf = (id) => id?.split(':').at(-1);
const lifeOf = (events) =>
  events
    .filter(({ type }) => type.startsWith('SUBAGENT_'))
    .map(({ type, subagentRunId, parentSubagentRunId, outcome }) =>
      [outcome?.type ?? type.slice(9).toLowerCase(), nameOf(subagentRunId), nameOf(parentSubagentRunId)]
        .filter(Boolean)
        .join(' '),
    );

test('nested subagents are suspended from the inside out, and start again from the outside in', async () => {
  const { agent, run, resume } = await setUp((turn) =>
    subagent(turn, 'outer', undefined, () =>
      subagent(turn, 'inner', 'outer', async () => {
        await say(turn, 'm', 'Deep ', 'inner');
        await call(turn, 'a', { parentCallId: 'inner' });
        await call(turn, 'b', { parentCallId: 'inner' });
        await say(turn, 'm', 'down.', 'inner');
      }),
    ),
  );
  const started = ['started outer', 'started inner outer'];
  const suspended = [...started, 'suspended inner', 'suspended outer'];
  expect(lifeOf(await run())).toEqual(suspended);
  expect(lifeOf(await resume({ approved: true }))).toEqual(suspended);
  expect(lifeOf(await resume({ approved: true }))).toEqual([...started, 'finished inner', 'finished outer']);
  expect(agent.messages.map(lineOf)).toContain('> assistant Deep down.');
});

test('a suspended subagent finishes even if it has nothing more to say', async () => {
  const { run, resume } = await setUp((turn) =>
    subagent(turn, 'quiet', undefined, async () => {
      await say(turn, 'm', 'Working.', 'quiet');
      await turn.ask([{ id: 'go', text: 'Go on?' }]);
    }),
  );
  expect(lifeOf(await run())).toEqual(['started quiet', 'suspended quiet']);
  expect(lifeOf(await resume({ go: 'yes' }))).toEqual(['started quiet', 'finished quiet']);
});

test('a cancel ends each nested subagent', async () => {
  const { run, resume, runtime, executions } = await setUp((turn) =>
    subagent(turn, 'outer', undefined, () =>
      subagent(turn, 'inner', 'outer', async () => {
        await call(turn, 'a', { parentCallId: 'inner' });
        turn.signal.throwIfAborted();
      }),
    ),
  );
  await run();
  await runtime.cancelExecution((await executions())[0].id);
  const events = await resume({ approved: true });
  expect(lifeOf(events)).toEqual(['started outer', 'started inner outer', 'error outer', 'error inner']);
  expect(events.at(-1).outcome.type).toBe('cancelled');
});
