import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { installRelease } from '@harness-runtime/host';
import { script, startScriptedModel } from '@harness-runtime/scripted-model';
import { createClient } from '@harness-runtime/sdk';
import { expect, onTestFinished } from 'vitest';
import { checkFold, checkLog } from '../../../conformance/src/server/check-log.ts';
import { startPostgres } from '../../../store-sql/test/postgres-server.ts';
import { findHarness } from '../../src/harnesses.ts';
import { MODEL_KEY } from '../durability/real-harnesses.ts';
import { ADMIN_KEY, ALLOW, FAKE_AGENT, patiently } from '../durability/service.ts';
import { CACHE_DIR, newUser } from '../support.ts';
import { startProxy } from './proxy.ts';

export const claudeTask = (words, steps, config = ALLOW) => ({
  providerId: 'claude-code',
  input: `${words} ${script(...steps)}`,
  config,
});

/** A database, and a proxy before whichever API nodes are up. With `s3`, the blobs go there and Claude Code is ready. */
export async function newCluster({ s3, durable } = {}) {
  const postgres = await startPostgres({ durable });
  onTestFinished(() => postgres.stop());
  const user = await newUser();
  const { accessKeyId, secretAccessKey, ...bucket } = s3 ?? {};
  const blobs = s3
    ? { s3: { ...bucket, accessKeyIdEnv: 'BLOBS_KEY_ID', secretAccessKeyEnv: 'BLOBS_SECRET' } }
    : { directory: 'blobs' };
  // A worker starts each harness in its cache to probe it, so these workers are given one harness and no cache.
  const command = s3 && (await installRelease(findHarness('claude-code').release, { cacheDir: CACHE_DIR }));
  const providers = { fake: FAKE_AGENT, 'claude-code': { command } };
  const model = await startScriptedModel();
  onTestFinished(() => model.close());
  const env = {
    HARNESS_ADMIN_KEY: ADMIN_KEY,
    HARNESS_ENCRYPTION_KEY: 'encryption-key-of-the-cluster-tests',
    HARNESS_STORE: await postgres.createDatabase(),
    HARNESS_CONFIG: await user.write(
      'c.yaml',
      JSON.stringify({ blobs, providers, tenants: { privateEndpointHosts: ['127.0.0.1'] } }),
    ),
    ...(s3 && {
      BLOBS_KEY_ID: accessKeyId,
      BLOBS_SECRET: secretAccessKey,
      ANTHROPIC_BASE_URL: model.url,
      ANTHROPIC_API_KEY: MODEL_KEY,
    }),
  };
  const proxy = await startProxy();
  const client = createClient({ baseUrl: proxy.url, apiKey: ADMIN_KEY });
  const nodes = [];
  onTestFinished(async ({ task }) => {
    // SIGKILL also ends a node that is frozen, and its harnesses go with it.
    const outputs = await Promise.all(nodes.map((node) => node.stop('SIGKILL')));
    if (task.result.state === 'fail')
      for (const { stderr } of outputs) console.log(stderr.split('\n').slice(-20).join('\n'));
  });

  async function start(role) {
    const dataDir = join(user.root, `${role}-${nodes.length}`);
    const node = user.start(['serve', '--port', '0', '--role', role, '--data-dir', dataDir], { env });
    nodes.push(node);
    const [, url] = await node.printed(/Listening on (\S+)\n/);
    await expect.poll(async () => (await fetch(`${url}/readyz`)).status, patiently).toBe(200);
    if (role === 'api') proxy.targets.add(url);
    node.ended.then(() => proxy.targets.delete(url));
    return {
      ...node,
      url,
      /** Waits for this line of the node's log about an execution. */
      logged: ({ id }, message) => node.printed(new RegExp(`^(?=.*"${id}").*"${message}"`, 'm')),
      /** Lets a turn on this node go on that waits for the file `go`. */
      release: ({ conversationId }) =>
        writeFile(join(dataDir, 'conversations', conversationId, 'workspace/go'), ''),
    };
  }

  async function submit({ conversationId, ...request }) {
    conversationId ??= (await client.createConversation()).id;
    return client.startExecution({ conversationId, ...request });
  }

  /** Waits for the end, and holds the log to the rules that bind every log. */
  async function finish({ id }) {
    const events = await Array.fromAsync(client.streamEvents(id));
    const execution = await client.getExecution(id);
    checkLog(events);
    checkFold(execution, events);
    return { ...execution, events };
  }

  /** Reads on to the next event of a type, and gives all that it has read. The stream stays open. */
  function follow({ id }) {
    const stream = client.streamEvents(id);
    const seen = [];
    return async (type) => {
      do {
        const { done, value } = await stream.next();
        if (done) throw new Error(`${id} ended without ${type}: ${JSON.stringify(seen.at(-1))}`);
        seen.push(value);
      } while (seen.at(-1).type !== type);
      return [...seen];
    };
  }

  return {
    postgres,
    proxy,
    model,
    client,
    start: (...roles) => Promise.all(roles.map(start)),
    submit,
    finish,
    follow,
    complete: async (request) => finish(await submit(request)),
    /** Submits a task that asks, and waits until it has. */
    async ask(request) {
      const execution = await submit(request);
      const readUntil = follow(execution);
      const action = (await readUntil('action.required')).at(-1).data;
      const approve = () => client.respondToAction(execution.id, action.id, { approved: true });
      return { ...execution, action, readUntil, approve };
    },
    /** The text of a file of the conversation as an API node serves it, or `undefined`. */
    async read({ conversationId }, name) {
      const headers = { authorization: `Bearer ${ADMIN_KEY}` };
      const reply = await fetch(`${proxy.url}/v1/conversations/${conversationId}/files/${name}`, { headers });
      const text = await reply.text();
      expect([200, 404], text).toContain(reply.status);
      return reply.ok ? text : undefined;
    },
  };
}
