import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { installRelease, type Release, readJsonLines } from '@harness-runtime/host';
import { CLAUDE_CODE_RELEASE } from '@harness-runtime/providers/claude-code';
import { CODEX_RELEASE } from '@harness-runtime/providers/codex';
import { script, startScriptedModel } from '@harness-runtime/scripted-model';
import { figure, median, printTable, verdict } from './report.ts';
import { buildCommand, startOurs } from './targets/ours.ts';
import { newDirectory } from './targets/target.ts';

const PROMPT = script({ say: 'Hello there.' });

/** What the server does after a turn must slow neither the direct run nor the next sample. */
const SETTLE_MS = 1500;

interface Message {
  id?: number;
  method?: string;
  result?: { thread?: { id: string } };
  event?: { delta?: { type: string } };
}

/** The least that an application must do to get text from a harness with no runtime between. */
interface Direct {
  release: Release;
  endpoint(url: string): object;
  prepare(home: string, url: string): { args: string[]; env: Record<string, string>; first: object[] };
  /** Gives what to send next, or `text` when the message is the first text. */
  react(message: Message): object[] | 'text';
}

const HARNESSES: Record<string, Direct> = {
  'claude-code': {
    release: CLAUDE_CODE_RELEASE,
    endpoint: (baseUrl) => ({ api: 'anthropic', baseUrl }),
    prepare: (home, url) => ({
      args: [
        '-p',
        '--verbose',
        '--input-format=stream-json',
        '--output-format=stream-json',
        '--include-partial-messages',
      ],
      env: {
        CLAUDE_CONFIG_DIR: join(home, '.claude'),
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: 'none',
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        DISABLE_AUTOUPDATER: '1',
        DISABLE_TELEMETRY: '1',
      },
      first: [{ type: 'user', message: { role: 'user', content: PROMPT } }],
    }),
    react: ({ event }) => (event?.delta?.type === 'text_delta' ? 'text' : []),
  },
  codex: {
    release: CODEX_RELEASE,
    endpoint: (url) => ({ api: 'openai', baseUrl: `${url}/v1` }),
    prepare(home, url) {
      const settings = [
        'model_provider = "scripted"',
        `model_providers.scripted = { name = "scripted", base_url = "${url}/v1", wire_api = "responses" }`,
        'check_for_update_on_startup = false',
        'analytics.enabled = false',
        'feedback.enabled = false',
        'features = { plugins = false, apps = false }',
      ];
      writeFileSync(join(home, 'config.toml'), settings.join('\n'));
      const first = [
        { id: 1, method: 'initialize', params: { clientInfo: { name: 'bench', version: '1' } } },
      ];
      return { args: ['app-server'], env: { CODEX_HOME: home }, first };
    },
    react({ id, method, result }) {
      if (method === 'item/agentMessage/delta') return 'text';
      if (result && id === 1)
        return [{ method: 'initialized' }, { id: 2, method: 'thread/start', params: {} }];
      const params = { threadId: result?.thread?.id, input: [{ type: 'text', text: PROMPT }] };
      return result && id === 2 ? [{ id: 3, method: 'turn/start', params }] : [];
    },
  },
};

async function spawnDirectly(program: string, { prepare, react }: Direct, url: string): Promise<number> {
  const home = newDirectory();
  const cwd = join(home, 'workspace');
  mkdirSync(cwd);
  const { args, env, first } = prepare(home, url);
  const began = performance.now();
  const child = spawn(program, args, {
    cwd,
    env: { PATH: process.env.PATH, HOME: home, ...env },
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const exited = once(child, 'exit');
  const send = (messages: object[]): void =>
    void child.stdin.write(messages.map((each) => `${JSON.stringify(each)}\n`).join(''));
  let ms: number | undefined;
  send(first);
  for await (const lines of readJsonLines(child.stdout)) {
    for (const line of ms === undefined ? lines : []) {
      const next = 'value' in line ? react(line.value as Message) : [];
      if (next === 'text') ms ??= performance.now() - began;
      else if (ms === undefined) send(next);
    }
    if (ms !== undefined) child.stdin.end();
  }
  await exited;
  if (ms === undefined) throw new Error(`${program} ended with no text.`);
  return ms;
}

export async function firstText(rounds: number): Promise<void> {
  const model = await startScriptedModel();
  const program = buildCommand();
  const rows = [];
  for (const [providerId, direct] of Object.entries(HARNESSES)) {
    const command = await installRelease(direct.release);
    const config = {
      endpoints: { scripted: direct.endpoint(model.url) },
      providers: { [providerId]: { command, endpoint: 'scripted' } },
    };
    const server = await startOurs(config, newDirectory(), undefined, program);
    const turn = async (conversationId: string): Promise<number> => {
      const began = performance.now();
      let ms = 0;
      await server.follow(await server.submit({ conversationId, providerId, input: PROMPT }), ({ type }) => {
        if (type === 'output.text.delta') ms ||= performance.now() - began;
      });
      if (ms === 0) throw new Error(`${providerId} ended with no text.`);
      return ms;
    };
    const samples: [number[], number[], number[]] = [[], [], []];
    for (let round = 0; round < rounds; round++) {
      await sleep(SETTLE_MS);
      samples[0].push(await spawnDirectly(command, direct, model.url));
      const id = await server.newConversation();
      samples[1].push(await turn(id));
      samples[2].push(await turn(id));
    }
    await server.stop();
    const [spawned, first, followUp] = samples.map(median) as [number, number, number];
    const against = (ms: number, atMost: number): string =>
      `${figure(ms)} (${figure(ms / spawned)}x; ${verdict(ms / spawned, { atMost })})`;
    rows.push([providerId, spawned, against(first, 1.25), against(followUp, 0.35)]);
  }
  await model.close();
  printTable(['Time to first text, ms', 'Spawned directly', 'First turn', 'Follow-up'], rows);
}
