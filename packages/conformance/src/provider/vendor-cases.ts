import { check, checkEqual } from '../check.ts';
import { type ProviderSuiteOptions, uniqueWord } from './bench.ts';
import { Chat } from './chat.ts';
import { fallbackProvider } from './fallback-provider.ts';
import { imageFiles } from './image-cases.ts';
import { startMcpServer } from './mcp-server.ts';
import { type ProviderCase, providerCase } from './provider-case.ts';
import type { Transcript } from './transcript.ts';

/** Together they pass 64 characters, however a harness joins them. */
const SERVER = 'company-knowledge-base';
const TOOL = 'look_up_a_word_in_every_dictionary_of_the_company';
/** Room for any harness's own prompt. */
const WINDOW_TOKENS = 60_000;
const OVER_THE_WINDOW = 'Please read this line. '.repeat(12_000);

const skip = ({ gateway }: ProviderSuiteOptions): string | undefined =>
  gateway ? undefined : 'There is no model gateway to see the fault. `harness conformance` supplies one.';

/** A failed turn costs a start of the harness, so each case meets several faults in one conversation. */
export const vendorCases: ProviderCase[] = [
  providerCase({
    name: 'outlasts a passing fault or a cut answer, or names it',
    rules: ['PRV-36', 'PRV-37'],
    methods: ['falter', 'cut'],
    skip,
    async run(bench, driver) {
      const chat = await Chat.start(bench);
      for (const [fault, code] of [
        ['rate-limit', 'MODEL_RATE_LIMITED'],
        ['overloaded', 'MODEL_UNAVAILABLE'],
      ] as const) {
        const text = uniqueWord();
        const turn = await chat.run(driver.falter(fault, text));
        checkAnswerOrCode(turn, text, code);
        const notices = turn.notices('MODEL_RETRY');
        check(notices.length === 1, `one notice for one fault, ${fault}`, notices);
      }
      const [start, rest] = [uniqueWord(), uniqueWord()];
      checkAnswerOrCode(
        await chat.run(driver.cut(`${start} `, rest)),
        `${start} ${rest}`,
        'OUTPUT_TRUNCATED',
      );
    },
  }),
  providerCase({
    name: 'gives way to a fallback when the account has no credit or the reply is empty',
    rules: ['PRV-36', 'MOV-1'],
    methods: ['meet'],
    skip,
    async run(bench, driver) {
      const chat = await Chat.start(bench);
      for (const [fault, code] of [
        ['no-credit', 'MODEL_NO_CREDIT'],
        ['empty', 'MODEL_UNAVAILABLE'],
      ] as const) {
        const turn = await chat.succeed(driver.meet(fault), {
          config: { fallbacks: [fallbackProvider.manifest.id] },
        });
        const codes = turn.all('run.rerouted').map(({ error }) => error.code);
        checkEqual(codes, [code], `the errors of run.rerouted for ${fault}`);
      }
    },
  }),
  providerCase({
    name: 'goes on after a prompt over the window, and names a refusal',
    rules: ['PRV-36', 'PRV-38'],
    methods: ['sayWithin', 'meet'],
    skip,
    async run(bench, driver) {
      const chat = await Chat.start(bench);
      const task = driver.sayWithin({ windowTokens: WINDOW_TOKENS }, 'Done.');
      const long = await chat.run({ ...task, input: `${OVER_THE_WINDOW}${task.input}` });
      // A harness may get through by compacting.
      if (long.execution.state !== 'succeeded') checkCode(long, 'CONTEXT_EXCEEDED');
      (await chat.run(task)).checkState('succeeded');
      checkCode(await chat.run(driver.meet('refusal')), 'MODEL_REFUSED');
    },
  }),
  providerCase({
    name: 'goes on after an image that the model will not take',
    rules: ['PRV-36', 'PRV-38'],
    given: ['input.image'],
    methods: ['sayWithin'],
    files: imageFiles,
    skip,
    async run(bench, driver) {
      const chat = await Chat.start(bench);
      const task = driver.sayWithin({ images: false }, 'Done.');
      checkAnswerOrCode(await chat.run(task, { fileId: 'square' }), 'Done.', 'MODEL_REJECTED');
      checkEqual((await chat.succeed(task)).execution.finalOutput, 'Done.', 'the reply of the next turn');
    },
  }),
  providerCase({
    name: 'calls an MCP tool whose name is too long for the vendor',
    rules: ['PRV-39'],
    given: ['extension.mcp'],
    methods: ['callMcp'],
    skip,
    async run(bench, driver) {
      const server = await startMcpServer(uniqueWord(), TOOL);
      bench.defer(server.close);
      const [transport = 'http'] = bench.provider.settings?.mcpTransports ?? [];
      const config = { mcpServers: { [SERVER]: server.definition(transport, uniqueWord()) } };
      const chat = await Chat.start(bench);
      const task = driver.callMcp(SERVER, TOOL, { word: 'harness' }, 'Looks a word up.');
      const { name, status } = (await chat.succeed(task, { config })).onlyCall('mcp');
      checkEqual({ name, status }, { name: `mcp__${SERVER}__${TOOL}`, status: 'succeeded' }, 'the call');
      checkEqual(server.calls.length, 1, 'the number of calls that the server got');
    },
  }),
];

function checkCode({ execution: { state, error, finalOutput } }: Transcript, code: string): void {
  check(error?.code === code, `a failure with the code ${code}`, { state, error, finalOutput });
}

/** Whether a harness tries again is its own affair. What a harness puts between the pieces of an answer is too. */
function checkAnswerOrCode(turn: Transcript, answer: string, code: string): void {
  const { state, finalOutput } = turn.execution;
  if (state === 'succeeded')
    checkEqual(finalOutput?.replace(/\s/g, ''), answer.replace(/\s/g, ''), 'the whole answer');
  else checkCode(turn, code);
}
