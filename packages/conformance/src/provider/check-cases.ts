import { check, checkEqual } from '../check.ts';
import { uniqueWord } from './bench.ts';
import { Chat } from './chat.ts';
import { type ProviderCase, providerCase } from './provider-case.ts';

export const checkCases: ProviderCase[] = [
  providerCase({
    name: 'is given the output of a failed check, and mends it in the same execution',
    rules: ['PRV-50'],
    given: ['execution.steer'],
    methods: ['mend'],
    effects: true,
    async run(bench, driver) {
      const chat = await Chat.start(bench);
      const name = (await chat.workspace()).newName();
      const [start, end] = [uniqueWord(), uniqueWord()];
      // Only the output has the two words side by side. Test runners write colours, and some write any byte.
      const command = `test -e ${name} || { printf '\\033[31m\\0%s%s\\n' ${start} ${end}; exit 3; }`;
      const turn = await chat.succeed(driver.mend(start + end, `touch ${name}`), {
        config: { check: { command, maxAttempts: 2 } },
      });
      const exitCodes = turn.all('check.completed').map(({ exitCode }) => exitCode);
      checkEqual(exitCodes, [3, 0], 'the exit codes of the checks');
      checkEqual(turn.onlyCall('execute').status, 'succeeded', 'the status of the call');
      const { finalOutput } = turn.execution;
      check(finalOutput?.includes('present'), 'the output of the check to reach the model', finalOutput);
    },
  }),
];
