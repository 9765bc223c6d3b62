// The real harnesses on the real server, against a model that refuses what its vendor would. `pnpm harness-matrix` runs
// the whole provider suite on the same pairs.
import { script } from '@harness-runtime/scripted-model';
import { describe, expect, test } from 'vitest';
import { PNG } from '../../conformance/src/provider/image-cases.ts';
import { ModelApiSchema } from '../src/config/provider-schema.ts';
import { modelFor } from '../src/conformance-gateway.ts';
import { findHarness } from '../src/harnesses.ts';
import { scriptedEndpoint } from '../src/scripted-harness.ts';
import { SLOW } from './durability/real-harnesses.ts';
import { ALLOW, dataOf, startService } from './durability/service.ts';
import { newUser } from './support.ts';

const APIS = ModelApiSchema.options;
/** The strict model has refused any that it did not make, so one that is there came back whole. */
const SIGNATURES = {
  anthropic: /"signature":"[\w+/]{64}"/g,
  openai: /"encrypted_content":"[\w+/]{64}"/g,
  gemini: /"thoughtSignature":"[\w+/]{64}"/g,
};

const COMPACTED = { state: 'succeeded', notices: expect.arrayContaining(['CONTEXT_COMPACTED']) };
const EXCEEDED = { error: { code: 'CONTEXT_EXCEEDED' } };
/** The turn that finds the window full, and the next. Each harness has its own habit, and must keep it on every format. */
const AFTER_A_FULL_WINDOW = {
  'claude-code': [COMPACTED, { state: 'succeeded' }],
  codex: [EXCEEDED, COMPACTED],
  gemini: [EXCEEDED, { state: 'succeeded' }],
};

/** A server with an endpoint of each format, which has the format's name. */
async function startOnEveryFormat(providerId) {
  const user = await newUser();
  const { model } = await user.withHarnesses({ strict: true });
  const endpoints = Object.fromEntries(
    APIS.map((api) => [
      api,
      { api, baseUrl: scriptedEndpoint(api, model.url).baseUrl, apiKeyEnv: 'MODEL_KEY' },
    ]),
  );
  const service = await startService({ endpoints }, { user, env: { MODEL_KEY: 'key-of-the-model' } });
  async function converse() {
    const { id: conversationId } = await service.client.createConversation();
    return async (endpoint, input) => {
      const before = model.requests.length;
      const isAtHome = findHarness(providerId).modelApis.includes(endpoint);
      const config = { ...ALLOW, endpoint, model: isAtHome ? undefined : modelFor(endpoint) };
      const turn = await service.complete({
        conversationId,
        providerId,
        input,
        config,
      });
      const notices = dataOf(turn, 'notice').map(({ code }) => code);
      return { ...turn, notices, requests: model.requests.slice(before) };
    };
  }
  return { service, converse };
}

function expectAnswered({ state, error, requests, usage }, api, failures = []) {
  expect(state, `${api}: ${error?.message}`).toBe('succeeded');
  expect(new Set(requests.map((request) => request.api))).toEqual(new Set([api]));
  expect(
    requests.map(({ status }) => status).filter((status) => status !== 200),
    api,
  ).toEqual(failures);
  const calls = requests.length - failures.length;
  expect(usage, api).toMatchObject({
    inputTokens: 100 * calls,
    cacheReadTokens: 10 * calls,
    outputTokens: 20 * calls,
  });
}

const signaturesIn = ({ requests }, api) => requests.at(-1).rawBody.match(SIGNATURES[api]) ?? [];

describe.each(['claude-code', 'codex', 'gemini'])('%s', (providerId) => {
  const [home] = findHarness(providerId).modelApis;
  const abroad = APIS.filter((api) => api !== home);

  test('keeps one conversation going through every format, and back', SLOW, async () => {
    const { service, converse } = await startOnEveryFormat(providerId);
    const say = await converse();
    const image = await service.client.uploadFile(
      new Blob([Buffer.from(PNG, 'base64')], { type: 'image/png' }),
      {
        name: 'square.png',
      },
    );
    const first = await say(home, `Quince. ${script({ think: 'At home.', run: 'true' }, { say: 'Noted.' })}`);
    expectAnswered(first, home);

    for (const api of abroad) {
      const text = script(
        {
          think: `Two calls on ${api}.`,
          parallel: [{ run: `echo one > ${api}-1` }, { run: `echo two > ${api}-2` }],
        },
        { think: 'And the picture?', find: PNG },
      );
      const work = await say(api, [
        { type: 'text', text },
        { type: 'file', fileId: image.id },
      ]);
      expectAnswered(work, api);
      expect(work.finalOutput, api).toBe('present');
      expect(await Promise.all([1, 2].map((n) => service.read(work, `${api}-${n}`)))).toEqual([
        'one\n',
        'two\n',
      ]);
      const reasoning = dataOf(work, 'output.reasoning.delta').map(({ text }) => text);
      expect(reasoning.join(''), api).toContain(`Two calls on ${api}.`);

      const next = await say(api, script({ think: 'Once more.', run: 'true' }, { recall: 'Quince' }));
      expectAnswered(next, api);
      expect(next.finalOutput, api).toBe('remembered');
      if (!SIGNATURES[api]) continue;
      const earlier = signaturesIn(work, api);
      expect(earlier, api).not.toEqual([]);
      expect(signaturesIn(next, api), api).toEqual(expect.arrayContaining(earlier));
      expect(signaturesIn(next, api).length, api).toBeGreaterThan(earlier.length);
    }

    const last = await say(home, script({ think: 'Home again.', run: 'true' }, { recall: 'Quince' }));
    expectAnswered(last, home);
    expect(last.finalOutput).toBe('remembered');
    expect(last.requests.at(-1).model).toBe(first.requests.at(-1).model);
  });

  test('meets a rate limit and a full window on every format as it does at home', SLOW, async ({ skip }) => {
    skip(!process.env.TEST_EVERY_FORMAT, 'For time, it runs weekly. Set TEST_EVERY_FORMAT=1 to run it.');
    const { converse } = await startOnEveryFormat(providerId);
    for (const api of [home, ...abroad]) {
      const say = await converse();
      const limited = await say(
        api,
        script({ fail: { status: 429, retryAfter: 1, times: 1 } }, { say: 'Through.' }),
      );
      expectAnswered(limited, api, [429]);
      expect(limited.notices, api).toContain('MODEL_RETRY');
      expectAnswered(
        await say(api, `${'Please read this line. '.repeat(6000)}${script({ say: 'Read.' })}`),
        api,
      );
      expectAnswered(
        await say(api, `${'Please read this, too. '.repeat(6000)}${script({ say: 'Read.' })}`),
        api,
      );
      const task = script({ limits: { windowTokens: 70_000 }, say: 'Fits.' });
      const turns = [await say(api, task), await say(api, task)];
      expect(turns, api).toMatchObject(AFTER_A_FULL_WINDOW[providerId]);
    }
  });
});
