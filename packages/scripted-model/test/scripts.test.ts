import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mcpCall } from '../src/extension-calls.ts';
import { script } from '../src/index.ts';
import { assistant, chat, chatBody, post, result, startForFile, user } from './support.ts';

const { url } = await startForFile();
const demo = await startForFile({ defaultScript: [{ run: 'ls' }, { say: 'Saw {{result}}' }] });
const textOf = async (...messages: object[]) => (await chat(url, messages)).text;

test('any text survives encoding and quoting, and the newest script wins', async () => {
  const anyText = fc.string({ unit: 'binary', minLength: 1 });
  await fc.assert(
    fc.asyncProperty(anyText, anyText, async (say, noise) => {
      const encoded = script({ say });
      expect(encoded).toMatch(/^[a-z][\w:-]+$/);
      expect(await textOf(user(JSON.stringify(`${script({ say: 'old' })}${noise}${encoded}${noise}`)))).toBe(
        say,
      );
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('the tool results after the newest script pick the step', async () => {
  const prompt = user(
    script({ say: 'Go' }, { parallel: [{ run: 'a' }, { run: 'b' }] }, { say: '{{result}}', run: 'c' }),
  );
  const history = [user(script({ run: 'old' })), result('old'), prompt];
  expect(await chat(url, history)).toMatchObject({
    text: 'Go',
    calls: [
      ['bash', { command: 'a' }],
      ['bash', { command: 'b' }],
    ],
  });
  history.push(result('A'), result('$& B'));
  expect(await chat(url, history)).toMatchObject({ text: '$& B', calls: [['bash', { command: 'c' }]] });
  expect(await textOf(...history, result(script({ say: 'from a tool' })))).toBe('ok');
});

test('a turn that goes on skips the calls that its record shows as finished, and knows their results', async () => {
  const task = script({ run: 'a' }, { run: 'b' }, { say: 'Saw {{result}}', run: 'c' });
  const earlierTurn = '[bash succeeded]\n> old\n\n[The record ends here.]';
  const record = '[bash succeeded]\n> [bash failed]\n[bash failed]\n> B\n> 2\n[bash did not report]';
  const next = { text: 'Saw B\n2', calls: [['bash', { command: 'c' }]] };
  expect(await chat(url, [user(`${earlierTurn}\n\n${record}\n\n${task}`)])).toMatchObject(next);
  expect(await chat(url, [user(task), result('A'), user(record), user(task)])).toMatchObject(next);
  const first = { calls: [['bash', { command: 'a' }]] };
  expect(await chat(url, [user(`${earlierTurn}\n\n${task}`)])).toMatchObject(first);
  expect(await chat(url, [user(`${record}\n\n${task}`), user(task)])).toMatchObject(first);
});

test('a turn that goes on passes over a hanging step whose text it has already said', async () => {
  const task = script({ say: 'Wait', hang: true }, { say: 'Done.' });
  expect(await textOf(user(`[assistant]\n> Wait\n\n${task}`))).toBe('Done.');
});

test("a turn that goes on takes the application's answer from its prompt, in place of a second call", async () => {
  const told =
    'You had called "a" with {}. That call has run, so do not make it again. It failed with: "No\\n."';
  expect(await textOf(user(`${told}\n\n${script({ run: 'a' }, { say: '{{result}}' })}`))).toBe('No\n.');
});

test('a harness with no tool that reads is told to run cat', async () => {
  const { calls } = await chat(url, [user(script({ read: { path: 'a.txt' } }))]);
  expect(calls).toEqual([['bash', { command: expect.stringMatching(/^cat .*a\.txt/) }]]);
});

test('echo counts what the model was sent, and not what it said', async () => {
  const task = user(script({ echo: '/a' }));
  expect(await textOf(task)).toBe('absent');
  expect(await textOf(task, user('/a'), assistant('/a'), user('and /a'))).toBe('/a\n/a');
});

test('the effort of a request can be said', async () => {
  const body = chatBody([user(script({ say: '{{effort}}' }))]);
  for (const [effort, said] of [
    ['low', 'low'],
    [undefined, 'none'],
  ]) {
    const response = await post(`${url}/v1/chat/completions`, { ...body, reasoning_effort: effort });
    expect((await response.json()).choices[0].message.content).toBe(said);
  }
});

test('recall looks only before the newest script', async () => {
  const recall = script({ recall: 'pelican' });
  expect(await textOf(user('a pelican'), assistant('ok'), user(recall))).toBe('remembered');
  expect(await textOf(user(`Earlier: pelican. Now: ${recall}`))).toBe('remembered');
  expect(await textOf(user(`${recall} pelican`))).toBe('forgotten');
  expect(await textOf(user(script({ say: 'hi' })), user(script({ recall: 'script' })))).toBe('forgotten');
});

test('the default script restarts at a prompt but not at a reminder', async () => {
  const turn = [user('List files'), result('a.txt'), user('<system-reminder>Be brief</system-reminder>')];
  expect((await chat(demo.url, turn)).text).toBe('Saw a.txt');
  const next = await chat(demo.url, [...turn, assistant('Saw a.txt'), user('<task>Again</task>')]);
  expect(next.calls).toEqual([['bash', { command: 'ls' }]]);
  expect((await chat(demo.url, [user(script({ say: 'mine' }))])).text).toBe('mine');
});

const write = { path: 'a.txt', content: 'hi' };
test.each([
  [{ run: 'ls' }, 'bash', ['command', 'description'], { command: 'ls', description: 'Scripted run step' }],
  [{ run: 'ls' }, 'run_commands', ['commands'], { commands: ['ls'] }],
  [{ write }, 'Write', ['file_path'], { file_path: '/srv/my app/a.txt', content: 'hi' }],
  [{ write }, 'Write', ['path'], write],
  [{ read: { path: "it's" } }, 'exec_command', ['cmd'], { cmd: `cat -- 'it'\\''s'` }],
  [
    { ask: { question: 'Which?', options: ['a'] } },
    'request_user_input',
    ['questions'],
    { questions: [{ question: 'Which?', options: [{ label: 'a' }] }] },
  ],
  [{ plan: ['a'] }, 'update_plan', ['plan'], { plan: [{ step: 'a', status: 'in_progress' }] }],
  [{ json: { a: 1 } }, 'StructuredOutput', ['a'], { a: 1 }],
])('%j uses %s with %j', async (step, name, parameters, input) => {
  const messages = [
    { role: 'system', content: ' - Primary working directory: /srv/my app\n' },
    user(script(step)),
  ];
  expect((await chat(url, messages, { other: [], [name]: parameters })).calls).toMatchObject([[name, input]]);
});

test('a plan made of one call for each item is still one step', async () => {
  const prompt = user(script({ plan: ['a', 'b'] }, { say: 'planned' }));
  const tools = { TaskCreate: ['subject'] };
  expect((await chat(url, [prompt], tools)).calls).toEqual([
    ['TaskCreate', { subject: 'a' }],
    ['TaskCreate', { subject: 'b' }],
  ]);
  expect((await chat(url, [prompt, result('1'), result('2')], tools)).text).toBe('planned');
});

test('json is text where there is no tool for it', async () => {
  expect(await textOf(user(script({ json: [null, 1] })))).toBe('[null,1]');
});

test('a request without tools does not play the script', async () => {
  expect((await chat(url, [user(script({ run: 'ls' }))], {})).text).toBe('Scripted reply');
});

test.each([
  [script({ plan: ['a'] }), /no tool for the script's "plan" step.*bash/],
  [script({ say: 'hello' }).slice(0, -8), /cut short/],
  ['model-script:abc:end', /not JSON/],
  [`model-script:${Buffer.from('[{"sya":1}]').toString('base64url')}:end`, /Malformed script.*sya/],
])('%s is a clear 400', async (prompt, message) => {
  expect(await chat(url, [user(prompt)])).toMatchObject({
    status: 400,
    error: expect.stringMatching(message),
  });
});

test('script() refuses steps that cannot be played', () => {
  expect(() => script({ run: 'ls', hang: true })).toThrow(/at most one of/);
  expect(() => script({ say: 'lost' }, { fail: { status: 500 } })).toThrow(/text cannot share it/);
});

test('find looks at the whole request, and not at its own script', async () => {
  const prompt = user(script({ find: 'a "quince"' }));
  expect(await textOf(prompt)).toBe('absent');
  expect(await textOf(prompt, user('Have a "quince".'))).toBe('present');
});

test('a skill or an MCP tool that the request does not offer is refused by name', async () => {
  const opening = user(script({ skill: { name: 'fruit' } }));
  const tools = { read: ['path'] };
  expect((await chat(url, [user('See /skills/fruit/SKILL.md'), opening], tools)).calls).toEqual([
    ['read', { path: '/skills/fruit/SKILL.md' }],
  ]);
  expect((await chat(url, [opening], tools)).error).toContain('no folder for the skill "fruit"');
  const picking = user(script({ mcp: { server: 'orchard', tool: 'pick' } }));
  expect((await chat(url, [picking], { orchard_pick: [] })).calls).toEqual([['orchard_pick', {}]]);
  expect((await chat(url, [picking], tools)).error).toContain('no tool "pick"');
});

test.each(['pick-one', 'pick.one', 'pick one', 'pick🍐one'])(
  'a script calls %s by its identifier',
  (tool) => {
    expect(mcpCall({ server: 'old-orchard', tool }, { tools: [{ name: 'exec' }] }).input).toBe(
      'text(await tools.mcp__old_orchard__pick_one({}));',
    );
  },
);

test('a looping step is played after every result, and what was served is added up', async () => {
  const before = demo.served();
  const prompt = user(script({ run: 'first' }, { run: 'again', loop: true }, { say: 'never' }));
  for (const results of [1, 2, 9]) {
    const { calls } = await chat(demo.url, [prompt, ...Array(results).fill(result('done'))]);
    expect(calls).toEqual([['bash', { command: 'again' }]]);
  }
  expect(demo.served()).toMatchObject({ calls: before.calls + 3, inputTokens: before.inputTokens + 300 });
  expect(() => script({ say: 'no call', loop: true })).toThrow('Only a tool call can loop');
});

test('each failed check begins the next turn of the script, whether the harness remembers the task or is told', async () => {
  const task = script(
    { run: 'first' },
    { say: 'Done.' },
    { afterFailedCheck: true, run: 'second' },
    { say: 'Saw {{result}}' },
    { afterFailedCheck: true, say: 'Third' },
  );
  const failure = 'Your work was checked with this command, which failed with exit code 1:';
  const history = [user(task), result('A')];
  expect(await chat(url, history)).toMatchObject({ text: 'Done.', calls: undefined });
  history.push(assistant('Done.'), user(failure));
  const second = { calls: [['bash', { command: 'second' }]] };
  expect(await chat(url, history)).toMatchObject(second);
  expect(await textOf(...history, result('B'))).toBe('Saw B');
  expect(await textOf(...history, result('B'), assistant('Saw B'), user(failure))).toBe('Third');

  const record = '[bash succeeded]\n> A\n[check failed]\n> [check failed]';
  expect(await chat(url, [user(`${task}\n\n${record}\n\n${failure}`)])).toMatchObject(second);
  expect(await textOf(user(`${record}\n[bash succeeded]\n> B\n\n${task}\n\n${failure}`))).toBe('Saw B');
});
