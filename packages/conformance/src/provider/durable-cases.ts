import { checkEqual } from '../check.ts';
import { ASK } from './action-cases.ts';
import { Chat } from './chat.ts';
import { type ProviderCase, providerCase } from './provider-case.ts';
import { byAnyTool } from './tool-use.ts';

const MILESTONES = /^(?:action\.|run\.(?:started|suspended|resumed))/;

export const durableCases: ProviderCase[] = [true, false].map((approved) =>
  providerCase({
    name: `obeys ${approved ? 'an approval' : 'a denial'} that comes after its session is gone`,
    rules: ['PRV-26', 'DUR-1', 'DUR-2'],
    proves: 'action.durable',
    limits: { suspendAfterMs: 0 },
    async run(bench, { simulated }) {
      const chat = await Chat.start(bench);
      const workspace = simulated ? undefined : await chat.workspace();
      const path = workspace?.newName() ?? 'simulated.txt';
      const { task, kind, content } = byAnyTool(bench, path);
      const turn = await chat.succeed(task, {
        config: ASK,
        respondWhenSuspended: true,
        async respond() {
          await workspace?.checkAbsent(path, 'while the execution is suspended');
          return { approved };
        },
      });
      checkEqual(
        turn.events.map(({ type }) => type).filter((type) => MILESTONES.test(type)),
        ['run.started', 'action.required', 'run.suspended', 'action.responded', 'run.resumed'],
        'the course of the execution',
      );
      if (approved) {
        await workspace?.checkHolds(path, content, 'after the approval');
        checkEqual(turn.onlyCall(kind).status, 'succeeded', 'the status of the call');
      } else {
        await workspace?.checkAbsent(path, 'after the denial');
        checkEqual(
          [...new Set(turn.all('tool.completed').map(({ status }) => status))],
          ['denied'],
          'the statuses',
        );
      }
    },
  }),
);
