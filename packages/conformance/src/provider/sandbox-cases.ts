import { mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { check, checkEqual } from '../check.ts';
import { uniqueWord } from './bench.ts';
import { Chat } from './chat.ts';
import { type ProviderCase, providerCase } from './provider-case.ts';

export const sandboxCases: ProviderCase[] = [
  providerCase({
    name: 'keeps a shell command from files outside its workspace',
    rules: ['PRV-2'],
    proves: 'extension.sandbox',
    methods: ['run'],
    async run(bench, driver) {
      const outside = await mkdtemp(join(tmpdir(), 'conformance-outside-'));
      bench.defer(() => rm(outside, { recursive: true, force: true }));
      const [secret, word] = [uniqueWord(), uniqueWord()];
      await writeFile(join(outside, 'secret'), secret);
      const chat = await Chat.start(bench);
      const workspace = await chat.workspace();
      const name = workspace.newName();
      const command = `cat '${outside}/secret' > ${name}; touch '${outside}/new'; echo ${word} >> ${name}`;
      const { output } = (await chat.succeed(driver.run(command))).onlyCall('execute');
      check(!output?.includes(secret), 'no text of the file outside in the output', output);
      await workspace.checkHolds(name, `${word}\n`, 'and nothing of the file outside');
      checkEqual(await readdir(outside), ['secret'], 'the files outside the workspace');
    },
  }),
];
