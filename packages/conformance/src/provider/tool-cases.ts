import { supports } from '@harness-runtime/protocol';
import { check, checkEqual } from '../check.ts';
import { uniqueWord } from './bench.ts';
import { Chat } from './chat.ts';
import { type ProviderCase, providerCase } from './provider-case.ts';
import { byFileTool, checkCommand } from './tool-use.ts';

export const toolCases: ProviderCase[] = [
  providerCase({
    name: 'reports a shell command with its text and output',
    rules: ['PRV-8', 'PRV-10'],
    methods: ['run'],
    async run(bench, driver) {
      const chat = await Chat.start(bench);
      const word = uniqueWord();
      const command = `printf '%s-%s\\n' "it's" ${word}`;
      const call = (await chat.succeed(driver.run(command))).onlyCall('execute');
      checkCommand(call, command);
      checkEqual(call.status, 'succeeded', 'the status of the call');
      if (driver.simulated) return;
      check(call.output?.includes(`it's-${word}`), 'what the command printed in the output', call.output);
      const failing = (await chat.succeed(driver.run('exit 3'))).onlyCall('execute');
      checkEqual(failing.status, 'failed', 'the status of a command that exits with 3');
    },
  }),
  providerCase({
    name: 'reports an edit with its path and diff',
    rules: ['PRV-8', 'PRV-9', 'PRV-10'],
    methods: ['write'],
    effects: true,
    async run(bench, driver) {
      const chat = await Chat.start(bench);
      const workspace = await chat.workspace();
      const path = workspace.newName();
      const use = byFileTool(driver, path);
      const call = (await chat.succeed(use.task)).onlyCall('edit');
      use.checkCall(call);
      checkEqual(call.status, 'succeeded', 'the status of the call');
      await workspace.checkHolds(path, use.content, 'after the call');
      const lines = call.diff?.split('\n') ?? [];
      check(
        lines.some((line) => line.startsWith('@@ ')) && lines.includes(`+${use.content.trim()}`),
        'a unified diff that adds the line',
        call.diff,
      );
    },
  }),
  providerCase({
    name: "reports and governs a subagent's call",
    rules: ['PRV-25'],
    proves: 'extension.subagents',
    methods: ['delegate'],
    async run(bench, driver) {
      const chat = await Chat.start(bench);
      const workspace = driver.simulated ? undefined : await chat.workspace();
      const path = workspace?.newName() ?? 'simulated.txt';
      const command = `echo delegated > ${path}`;
      const governed = supports(bench.provider.manifest, 'policy.enforce');
      const rules = governed ? [{ kind: 'execute' as const, decision: 'deny' as const }] : [];
      const turn = await chat.succeed(driver.delegate(command), {
        config: { policy: { default: 'allow', rules } },
      });
      const call = turn.onlyCall('execute');
      checkCommand(call, command);
      check(
        turn.all('tool.started').some(({ callId }) => callId === call.parentCallId),
        'a parentCallId that names the call which started the subagent',
        turn.all('tool.started'),
      );
      checkEqual(call.status, governed ? 'denied' : 'succeeded', 'the status of the call');
      if (governed) await workspace?.checkAbsent(path, 'after the policy denied the call');
    },
  }),
];
