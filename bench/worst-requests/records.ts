import { randomUUID } from 'node:crypto';
import { type Bodies, listOf, recordOf } from './bodies.ts';
import type { Client } from './client.ts';

const ALLOW = { policy: { default: 'allow' } };
const MANY_FILES = { providerId: 'noisy', input: 'files', config: ALLOW };
const stemOf = (id: string): string => id.slice(id.indexOf('_') + 1);

export const uhpIdsOf = ({ conversationId, id }: Turn) => ({
  session: `hsess${stemOf(conversationId)}`,
  container: `cntr_${stemOf(conversationId)}`,
  response: `resp_${stemOf(id)}`,
});

export interface Turn {
  conversationId: string;
  id: string;
}

/** Makes the largest records that a tenant can have, for the routes that read, change or delete one. */
export function recordMaker(client: Client, bodies: Bodies) {
  async function start(request: object): Promise<Turn> {
    const { id: conversationId } = await client.json('POST', '/v1/conversations', {});
    const { id } = await client.json('POST', '/v1/executions', { conversationId, ...request });
    return { conversationId, id };
  }

  async function run(request: object): Promise<Turn> {
    const turn = await start(request);
    await client.follow(turn.id);
    return turn;
  }

  async function waitingFor(kind: string, request: object): Promise<Turn & { actionId: string }> {
    const turn = await start(request);
    for (;;) {
      const path = `/v1/actions?executionId=${turn.id}&kind=${kind}`;
      const [action] = (await client.json<{ actions: { id: string }[] }>('GET', path)).actions;
      if (action) return { ...turn, actionId: action.id };
    }
  }

  const asking = () => waitingFor('approval', scripted({ approval: { title: 'May I?' } }));
  const scripted = (step: object, input = 'go', config = {}): object => ({
    providerId: 'mock',
    input,
    config: { ...config, options: { script: [step] } },
  });
  const skillOf = (content: string): object => ({
    name: 'large',
    files: [
      { path: 'SKILL.md', content: '---\nname: large\ndescription: d\n---\n' },
      { path: 'text', content },
    ],
  });
  const profile = { providerId: 'noisy', config: { ...ALLOW, skills: [skillOf(bodies.text)] } };
  const environment = {
    setup: listOf(100, () => 'x'.repeat(32_768)),
    secrets: recordOf(100, 'x'.repeat(5200)),
  };
  const half = bodies.text.slice(bodies.text.length / 2);
  const manifest = { $schema: 'https://agent-plugins.org/schemas/1.0.0/plugin.schema.json', name: 'large' };
  const pluginFiles = [
    { path: 'plugin.json', content: JSON.stringify(manifest) },
    { path: 'text', content: half },
  ];
  const harness = { base: 'noisy', skills: [skillOf(half)], plugins: [{ files: pluginFiles }] };

  return {
    profile,
    harness,
    environment,
    manyFiles: (conversationId?: string): Promise<Turn> =>
      run({ ...MANY_FILES, ...(conversationId && { conversationId }) }),
    async newEnvironment(body: object = environment): Promise<string> {
      return (await client.json('PUT', `/v1/environments/${randomUUID()}`, body)).id;
    },
    newConversation: async (body: object): Promise<string> =>
      (await client.json('POST', '/v1/conversations', body)).id,
    longLog: (): Promise<Turn> => run(scripted({ text: 'x'.repeat(1000), repeat: 100_000 })),
    longInput: (): Promise<Turn> => run(scripted({ text: 'done' }, bodies.text)),
    waiting: () => waitingFor('input', scripted({ input: { title: 'Well?' } }, bodies.text)),
    asking,
    calling: () =>
      waitingFor(
        'tool',
        scripted({ call: { name: 'tool0', input: {} } }, bodies.text, {
          tools: [{ name: 'tool0', inputSchema: { type: 'object' } }],
        }),
      ),
    async withMostRules(): Promise<string[]> {
      const { conversationId, id, actionId } = await asking();
      await client.json('POST', `/v1/executions/${id}/actions/${actionId}:respond`, {
        approved: true,
        remember: bodies.rules,
      });
      const { rules } = await client.json<{ rules: { id: string }[] }>(
        'GET',
        `/v1/conversations/${conversationId}/rules`,
      );
      return [conversationId, String(rules[0]?.id)];
    },
    /** Gives the turn before the one that made the files. */
    async beforeManyFiles(): Promise<Turn> {
      const turn = await run(scripted({ text: 'done' }, bodies.text));
      await run({ ...MANY_FILES, conversationId: turn.conversationId });
      return turn;
    },
    smallOnes: (): Promise<unknown> => Promise.all(listOf(100, () => run(scripted({ text: 'done' })))),
    newProfile: async (): Promise<string> => (await client.json('POST', '/v1/profiles', profile)).id,
    newHarness: async (): Promise<string> => (await client.json('POST', '/uhp/v1/harnesses', harness)).id,
    async newUpload(): Promise<string> {
      const { start } = await client.send({ method: 'POST', path: '/v1/files', ...bodies.upload });
      return JSON.parse(start).id;
    },
  };
}

export type RecordMaker = ReturnType<typeof recordMaker>;

/** Those that many cases read. */
export async function makeRecords(client: Client, make: RecordMaker, bodies: Bodies, receiverUrl: string) {
  const hook = (): Promise<{ id: string }> => client.json('POST', '/v1/webhooks', { url: receiverUrl });
  const [webhook] = await Promise.all(listOf(8, hook));
  await make.smallOnes();
  const [files, longLog, longInput] = [await make.manyFiles(), await make.longLog(), await make.longInput()];
  const { artifacts } = await client.json<{ artifacts: { id: string }[] }>(
    'GET',
    `/v1/executions/${files.id}/artifacts?limit=1`,
  );
  return {
    files,
    longLog,
    longInput,
    hook,
    webhookId: String(webhook?.id),
    uhpFileId: `file_${stemOf(files.id)}_${stemOf(String(artifacts[0]?.id))}`,
    shareId: (await client.json('POST', `/uhp/v1/sessions/${uhpIdsOf(longLog).session}/share`, {})).id,
    conversationId: (await client.json('POST', '/v1/conversations', { metadata: bodies.full })).id,
    profileId: await make.newProfile(),
    environmentId: await make.newEnvironment(),
    harnessId: await make.newHarness(),
  };
}

export type Records = Awaited<ReturnType<typeof makeRecords>>;
