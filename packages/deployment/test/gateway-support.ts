import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { json, text } from 'node:stream/consumers';
import { createMemoryStore } from '@harness-runtime/core';
import { onTestFinished, vi } from 'vitest';
import { createGateway } from '../src/gateway/gateway.ts';
import { createLedger } from '../src/ledger/ledger.ts';

for (const name of ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY']) {
  vi.stubEnv(name, undefined);
  vi.stubEnv(name.toLowerCase(), undefined);
}

export const KEY = 'sk-real/0123456789abcdefghij';
export const baseUrlOf = (api, origin) => (api.startsWith('openai') ? `${origin}/v1` : origin);
export const providerOf = (id, modelApis) => ({ manifest: { id }, settings: { modelApis } });
export const events = (...frames) => frames.map((frame) => `data: ${JSON.stringify(frame)}\n\n`).join('');

/** An endpoint on loopback that records what it is sent. */
export async function fakeEndpoint(answer) {
  const seen = [];
  const server = createServer(async (incoming, response) => {
    const body = incoming.method === 'POST' ? await json(incoming) : undefined;
    seen.push({ url: incoming.url, headers: incoming.headers, body });
    answer(response, incoming);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, seen, server, close };
}

/** A gateway with one endpoint, and an execution under way on it. With `harnessApi`, its calls are translated. */
export async function metered(
  api,
  origin,
  {
    limits,
    settings,
    harnessApi,
    model,
    effort,
    store = createMemoryStore(),
    wrapLedger = (ledger) => ledger,
  } = {},
) {
  const calls = [];
  const heard = Promise.withResolvers();
  const endpoint = { api, baseUrl: baseUrlOf(api, origin), apiKey: KEY, ...settings };
  const { gateway, close } = await createGateway({
    store,
    ledger: wrapLedger(createLedger({ store }).ledger),
    logger: { info() {}, error() {} },
    ...(harnessApi
      ? { endpoints: { other: endpoint }, bindings: { harness: 'other' } }
      : { vendorEndpoints: [endpoint] }),
    onCall: (call) => heard.resolve(calls.push(call)),
  });
  onTestFinished(close);
  const [totals, stops, endings, notices] = [[], [], [], []];
  const provider = providerOf('harness', [harnessApi ?? api]);
  const begin = (id, conversationId = 'conv_1') =>
    gateway.begin({
      tenant: 'acme',
      execution: {
        id,
        conversationId,
        providerId: 'harness',
        metadata: {},
        effectiveConfig: { limits, effort },
      },
      provider,
      model,
      onUsage: (usage) => totals.push(usage),
      hasFallback: () => false,
      notify: (notice) => notices.push(notice),
      onContinuation() {},
      stop: (error) => stops.push(error),
    });
  const meter = await begin('exec_1');
  meter.watch.begin = (outline) => (ending) => endings.push({ ...outline, ...ending });
  const { baseUrl, apiKey: token } = meter.endpoint;
  const { origin: url, port } = new URL(baseUrl);
  const post = (path, body = { model: 'm' }, { headers = { 'x-api-key': token }, signal } = {}) =>
    fetch(url + path, { method: 'POST', headers, body: JSON.stringify(body), signal });
  /** Unlike fetch, it sends the path exactly as it is written. */
  const raw = async (method, path, headers = {}, body = undefined) => {
    const sent = request({
      host: '127.0.0.1',
      port,
      method,
      path,
      headers: { 'x-api-key': token, ...headers },
    });
    const [reply] = await once(sent.end(body), 'response');
    return { status: reply.statusCode, text: await text(reply) };
  };
  const admit = (config) => gateway.admit({ tenant: 'acme', provider }, config);
  return {
    meter,
    begin,
    admit,
    notices,
    url,
    token,
    post,
    raw,
    calls,
    totals,
    stops,
    endings,
    firstCall: heard.promise,
  };
}

export async function readUntil(response, wanted) {
  let received = '';
  for await (const chunk of response.body.values({ preventCancel: true })) {
    received += Buffer.from(chunk);
    if (received.includes(wanted)) break;
  }
  return received;
}
