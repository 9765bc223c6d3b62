import { check, checkEqual } from '../check.ts';
import { uniqueWord } from './bench.ts';
import { Chat } from './chat.ts';
import { MODEL_ERROR_CODES } from './driver.ts';
import { type ProviderCase, providerCase } from './provider-case.ts';

const AWKWARD_TEXT =
  'Line\u2028break\u2029 👩‍👩‍👧 é 漢字 "quoted" \\n $HOME <b>&amp;</b>\n\n  data: indented\tend.';

export const outputCases: ProviderCase[] = [
  providerCase({
    name: 'reports text unchanged, live and in replay',
    rules: ['PRV-5', 'PRV-10'],
    async run(bench, driver) {
      const chat = await Chat.start(bench);
      const turn = await chat.succeed(driver.say(AWKWARD_TEXT));
      checkEqual(turn.joined('output.text.delta'), AWKWARD_TEXT, 'the joined deltas');
      checkEqual(turn.execution.finalOutput, AWKWARD_TEXT, 'finalOutput');
      const replay = bench.client.streamEvents(turn.execution.id, { after: 1, signal: bench.signal });
      const replayed = [];
      for await (const event of replay) replayed.push(event);
      checkEqual(replayed, turn.events.slice(1), 'the replay after the first event');
    },
  }),
  providerCase({
    name: 'takes a prompt as text, whatever it begins with',
    rules: ['PRV-4'],
    methods: ['receive'],
    async run(bench, driver) {
      const chat = await Chat.start(bench);
      for (const text of [`--help ${uniqueWord()}`, `/help ${uniqueWord()}`, AWKWARD_TEXT]) {
        const task = driver.receive(text);
        const { execution } = await chat.succeed(task);
        checkEqual(execution.finalOutput, task.reply, `the reply to ${JSON.stringify(text)}`);
      }
    },
  }),
  providerCase({
    name: 'takes a prompt that ends in half a character',
    rules: ['PRV-4'],
    methods: ['receive'],
    async run(bench, driver) {
      await (await Chat.start(bench)).succeed(driver.receive('Cut short: 😀'.slice(0, -1)));
    },
  }),
  providerCase({
    name: 'streams text before the message is over',
    rules: ['PRV-6'],
    proves: 'event.streaming',
    methods: ['hang'],
    async run(bench, driver) {
      const chat = await Chat.start(bench);
      const text = 'These words come before the end. ';
      const turn = await chat.run(driver.hang(text), {
        cancelWhen: ({ type }) => type === 'output.text.delta',
      });
      turn.checkState('cancelled');
      const streamed = turn.joined('output.text.delta');
      check(
        streamed !== '' && (text.startsWith(streamed) || streamed.startsWith(text)),
        `the start of ${JSON.stringify(text)}`,
        streamed,
      );
    },
  }),
  providerCase({
    name: 'reports reasoning apart from text',
    rules: ['PRV-7'],
    proves: 'output.reasoning',
    methods: ['think'],
    async run(bench, driver) {
      const chat = await Chat.start(bench);
      const turn = await chat.succeed(driver.think('Six sevens are needed.', 'Forty-two.'));
      checkEqual(turn.joined('output.reasoning.delta').trim(), 'Six sevens are needed.', 'the reasoning');
      checkEqual(turn.joined('output.text.delta'), 'Forty-two.', 'the text');
    },
  }),
  providerCase({
    name: 'gives structured output',
    rules: ['PRV-18'],
    proves: 'output.structured',
    methods: ['json'],
    async run(bench, driver) {
      const chat = await Chat.start(bench);
      const value = { word: uniqueWord(), counts: [1, 2] };
      const outputSchema = {
        type: 'object',
        properties: { word: { type: 'string' }, counts: { type: 'array', items: { type: 'integer' } } },
        required: ['word', 'counts'],
        additionalProperties: false,
      };
      const { execution } = await chat.succeed(driver.json(value), { config: { outputSchema } });
      checkEqual(execution.result, value, 'the result');
    },
  }),
  providerCase({
    name: 'lists an artifact',
    rules: ['PRV-23'],
    proves: 'artifact.list',
    methods: ['artifact'],
    async run(bench, driver) {
      const chat = await Chat.start(bench);
      const wanted = { name: `${uniqueWord()}.txt`, mediaType: 'text/plain' };
      const { execution } = await chat.succeed(driver.artifact(wanted.name, wanted.mediaType));
      const { artifacts } = await bench.client.listArtifacts(execution.id);
      const listed = artifacts.map(({ name, mediaType }) => ({ name, mediaType }));
      checkEqual(listed, [wanted], 'the artifacts');
    },
  }),
  ...([401, 429, 500] as const).map((status) =>
    providerCase({
      name: `fails as ${MODEL_ERROR_CODES[status]} when the model answers ${status}`,
      rules: ['PRV-22'],
      methods: ['fail'],
      skip: ({ gateway, driver }) =>
        gateway && driver.meet && "The gateway sets the code, which the cases for a vendor's faults check.",
      async run(bench, driver) {
        const chat = await Chat.start(bench);
        const turn = await chat.run(driver.fail(status));
        turn.checkState('failed');
        const { error } = turn.execution;
        check(error?.code === MODEL_ERROR_CODES[status], `the code ${MODEL_ERROR_CODES[status]}`, error);
        checkEqual(turn.joined('output.text.delta'), '', "the agent's text");
      },
    }),
  ),
];
