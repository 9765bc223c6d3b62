import { checkSkill } from '@harness-runtime/formats/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { createMemoryStore, createRuntime } from '../src/index.ts';
import { manifestOf, say, setUp, shell, typesOf } from './support.ts';

const ALL = ['policy.enforce', 'conversation.continuity', 'extension.skills', 'extension.mcp', 'input.image'];
const SKILL = {
  name: 'style',
  files: [{ path: 'SKILL.md', content: '---\nname: style\ndescription: How we write\n---\nBody' }],
};

const noFiles = (overrides) => ({
  forkWorkspace: async () => {},
  removeConversation: async () => {},
  acceptInput: async (_tenant, _execution, input) => input,
  beginExecution: async () => ({ attachments: [], baseline: Promise.resolve() }),
  endExecution: async () => ({ artifacts: [] }),
  ...overrides,
});

/** Providers `test` and `other`, which note each turn and then do `run`. */
async function setUpTwo({ run = (turn) => say(turn, 'Done.'), other = {}, ...options } = {}) {
  const turns = [];
  const provider = (id) => ({
    manifest: manifestOf(id, ALL),
    settings: { model: { default: `${id}-default` }, instructions: true, mcpTransports: ['stdio', 'http'] },
    open: ({ config, resumeToken }) => ({
      resumed: resumeToken !== undefined,
      async run(turn) {
        turns.push({ id, config, prompt: turn.prompt, images: turn.images });
        await turn.saveResumeToken('token');
        await run(turn, id);
      },
    }),
  });
  const providers = [provider('test'), { ...provider('other'), ...other }];
  return { turns, ...(await setUp(undefined, { providers, files: noFiles(), ...options })) };
}

const noticesOf = ({ events }) => events.filter(({ type }) => type === 'notice').map(({ data }) => data.code);

test('each provider of a handover is told only the turns that it lacks', async () => {
  const { complete, turns } = await setUpTwo();
  await complete({ input: 'One.' });
  const second = await complete({ input: 'Two.', providerId: 'other' });
  const third = await complete({ input: 'Three.' });
  expect([second, third].map(noticesOf)).toEqual(Array(2).fill(['HANDOVER', 'CONTEXT_RESTATED']));
  expect(second.events.find(({ type }) => type === 'notice').data.message).toBe(
    'other takes over from test, with the same workspace.',
  );
  expect(turns.map(({ prompt }) => prompt.match(/One|Two|Three/g))).toEqual([
    ['One'],
    ['One', 'Two'],
    ['Two', 'Three'],
  ]);
});

test('a fork of a fork has the history up to its execution, after both sources are gone', async () => {
  const { complete, runtime, conversationId, turns } = await setUpTwo();
  const first = await complete({ input: 'One.' });
  await complete({ input: 'Two.' });
  const fork = await runtime.forkConversation(conversationId, { executionId: first.id });
  await complete({ conversationId: fork.id, input: 'Three.' });
  const again = await runtime.forkConversation(fork.id);
  for (const id of [conversationId, fork.id]) await runtime.deleteConversation(id);
  await complete({ conversationId: again.id, input: 'Four.' });
  expect(turns.at(-1).prompt.match(/One|Two|Three|Four/g)).toEqual(['One', 'Three', 'Four']);
});

describe('fallbacks', () => {
  test('the next provider gets the shared settings and its own model, and usage adds up', async () => {
    const run = async (turn, id) => {
      await turn.emit({ type: 'usage.updated', data: { inputTokens: 10, outputTokens: 1 } });
      await say(turn, id);
      if (id === 'test') throw new ProtocolError('MODEL_AUTH', 'Bad key.');
    };
    const { complete, turns } = await setUpTwo({ run });
    const execution = await complete({
      config: { model: 'big', instructions: 'Be brief.', fallbacks: ['other'] },
    });
    expect(execution).toMatchObject({
      state: 'succeeded',
      providerId: 'other',
      finalOutput: 'other',
      usage: { inputTokens: 20 },
    });
    expect(turns.map(({ config }) => config)).toEqual(
      ['big', 'other-default'].map((model) => ({ model, instructions: 'Be brief.' })),
    );
  });

  test('a provider that is not installed is passed over visibly, and alone it is refused', async () => {
    const probe = async () => ({ readiness: { installed: false, authenticated: true } });
    const { complete, start } = await setUpTwo({ other: { probe } });
    const { events, state } = await complete({ providerId: 'other', config: { fallbacks: ['test'] } });
    expect([state, ...typesOf(events).slice(1, 4)]).toEqual([
      'succeeded',
      'run.starting',
      'run.rerouted',
      'run.started',
    ]);
    await expect(start({ providerId: 'other' })).rejects.toMatchObject({ code: 'PROVIDER_UNAVAILABLE' });
  });

  test('a remote provider that is down is not called uninstalled', async () => {
    const probe = async () => ({ readiness: { installed: false, authenticated: true } });
    const manifest = { ...manifestOf('other', ALL), topologies: ['remote'] };
    const { start } = await setUpTwo({ other: { manifest, probe } });
    await expect(start({ providerId: 'other' })).rejects.toThrow('Provider other cannot be reached.');
  });

  test('a fallback that could not honour the config refuses the request', async () => {
    const { start } = await setUpTwo({ other: { manifest: manifestOf('other', []) } });
    await expect(start({ config: { fallbacks: ['other'] } })).rejects.toMatchObject({
      details: { providerId: 'other' },
    });
  });
});

describe('skills and MCP servers', () => {
  const mcpServers = {
    web: { url: 'https://user:SECRET@mcp.test/SECRET?key=SECRET', headers: { authorization: 'SECRET' } },
    local: { command: 'server', args: ['SECRET'], env: { KEY: 'SECRET' } },
  };

  test('the harness gets them whole, and the log gets no secret', async () => {
    const { complete, turns } = await setUpTwo();
    const execution = await complete({ config: { skills: [SKILL], mcpServers } });
    expect(turns[0].config).toMatchObject({ skills: [SKILL], mcpServers });
    expect(JSON.stringify(execution)).not.toMatch(/SECRET|Body/);
    expect(execution.effectiveConfig.mcpServers).toEqual({
      web: { type: 'http', url: 'https://mcp.test' },
      local: { type: 'stdio', command: 'server' },
    });
  });

  test('only an admin defines a program, and a missing transport is refused', async () => {
    const { runtime, conversationId, start } = await setUpTwo();
    const request = { conversationId, providerId: 'test', input: 'go', config: { mcpServers } };
    await expect(runtime.forTenant('default').startExecution(request)).rejects.toMatchObject({
      code: 'FORBIDDEN',
    });
    const old = { old: { type: 'sse', url: 'https://mcp.test' } };
    await expect(start({ config: { mcpServers: old } })).rejects.toMatchObject({
      status: 422,
      message: expect.stringContaining('sse'),
    });
  });

  test.each([
    ['web', 'succeeded'],
    ['local', 'failed'],
    [undefined, 'failed'],
  ])('only an optional server that the details blame is left out (%s)', async (mcpServer, state) => {
    const open = ({ config }) => {
      if (!config.mcpServers.web) return { run: async () => {} };
      throw new ProtocolError('PROVIDER_ERROR', 'The MCP server web is down.', { details: { mcpServer } });
    };
    const additions = { folders: {}, optionalServers: ['web'], disabledTools: [] };
    const profiles = { resolve: async () => ({ providerId: 'other', config: { mcpServers }, additions }) };
    const { complete } = await setUpTwo({ other: { open }, profiles });
    const execution = await complete({ providerId: undefined, profileId: 'saved' });
    expect(execution.state).toBe(state);
    expect(noticesOf(execution)).toEqual(state === 'succeeded' ? ['MCP_SERVER_UNAVAILABLE'] : []);
  });

  const main = (content) => [{ path: 'SKILL.md', content }];
  test.each([
    [undefined, 'no files'],
    [[{ path: 'skill.md', content: '' }], 'no SKILL.md'],
    [main('# Style'), 'two lines of ---'],
    [main('---\nname: other\ndescription: d\n---\n'), 'names it "other"'],
    [main('---\nname: style\n---\n'), 'description'],
    [main('---\nname: style\ndescription: d\ndescription: e\n---\n'), 'is not YAML'],
    [main(`---\ndescription: ${'d'.repeat(20_000)}\n---\n`), 'has 20000 characters'],
    [[...SKILL.files, { path: '../out', content: '' }], 'plain path'],
    [[...SKILL.files, { path: 'SKILL.md/in', content: '' }], 'inside another file'],
    [[...SKILL.files, ...SKILL.files], 'same path'],
    [[...SKILL.files, { path: `${'a/'.repeat(32)}b`, content: '' }], 'more than 32 levels'],
  ])('a skill is refused with its cause (%#)', (files, cause) => {
    expect(() => checkSkill({ name: 'style', files })).toThrow(cause);
  });

  test.each([
    ['name: style\ndescription: Use when: always\nargument-hint: [a] [b]', 'Use when: always'],
    ['name: Style\ndescription: |\n  Two\n  lines', 'Two\nlines\n'],
    [`description: ${'d'.repeat(1068)}`, 'd'.repeat(1068)],
  ])('a SKILL.md that Claude Code takes is passed on in the standard form (%#)', (header, description) => {
    const [{ content }] = checkSkill({ name: 'style', files: main(`---\n${header}\n---\nBody\n`) }).files;
    const [, written, body] = content.split('---\n');
    expect(parse(written)).toMatchObject({ name: 'style', description });
    expect(body).toBe('Body\n');
  });

  test('a SKILL.md saved on Windows is mended', () => {
    const data = Buffer.from(`\ufeff${SKILL.files[0].content.replaceAll('\n', '\r\n')}`).toString('base64');
    expect(checkSkill({ name: 'style', files: [{ path: 'SKILL.md', data }] })).toEqual(SKILL);
  });
});

describe('files', () => {
  test('the prompt names each attachment, images go natively, and no tool runs before the snapshot', async () => {
    const { promise: baseline, resolve } = Promise.withResolvers();
    const attachments = [
      { path: 'a b.pdf', mediaType: 'application/pdf' },
      { path: 'c.png', mediaType: 'image/png', image: 'AAAA' },
    ];
    const order = [];
    const run = async (turn) => order.push((await turn.requestApproval(shell('make'))).approved);
    const { start, until, finish, turns } = await setUpTwo({
      run,
      files: noFiles({ beginExecution: async () => ({ attachments, baseline }) }),
    });
    const execution = await start({ config: { policy: { default: 'allow' } } });
    await until(execution, 'tool.started');
    await new Promise((done) => setImmediate(done));
    resolve(order.push('snapshot'));
    await finish(execution);
    expect(order).toEqual(['snapshot', true]);
    expect(turns[0]).toMatchObject({
      prompt: expect.stringMatching(/"a b.pdf".*"c.png"/s),
      images: [{ mediaType: 'image/png', data: 'AAAA' }],
    });
  });

  test('the next harness is told where the attachments of an earlier turn are', async () => {
    const attachments = [{ path: 'paper.pdf', mediaType: 'application/pdf' }];
    const files = noFiles({
      beginExecution: async () => ({ attachments: attachments.splice(0), baseline: Promise.resolve() }),
    });
    const { complete, turns } = await setUpTwo({ files });
    for (const providerId of ['test', 'other']) await complete({ providerId });
    expect(turns[1].prompt).toContain('"paper.pdf"');
  });

  test('a snapshot that fails is told, and does not fail the turn', async () => {
    const files = noFiles({ endExecution: () => Promise.reject(new Error('No space.')) });
    const execution = await (await setUpTwo({ files, logger: { info() {}, error() {} } })).complete();
    expect([execution.state, noticesOf(execution)]).toEqual(['succeeded', ['SNAPSHOT_FAILED']]);
  });

  test('a deletion that a crash cut short is finished at the next start', async () => {
    const store = createMemoryStore();
    const { promise: reached, resolve } = Promise.withResolvers();
    const crashed = createRuntime({
      providers: [],
      store,
      files: noFiles({ removeConversation: () => new Promise(() => resolve()) }),
    });
    const { id } = await crashed.createConversation();
    crashed.deleteConversation(id);
    await reached;
    const removed = [];
    await createRuntime({
      providers: [],
      store,
      files: noFiles({ removeConversation: async (each) => removed.push(each) }),
    }).close();
    expect(removed).toEqual([id]);
  });
});
