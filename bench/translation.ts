import { once } from 'node:events';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { createMemoryStore, type ModelApi, type Provider } from '@harness-runtime/core';
import { createGateway, createLedger } from '@harness-runtime/deployment/internal';
import type { Execution } from '@harness-runtime/protocol';
import { encodeEvent, type ReplyPart, SERVED } from '@harness-runtime/translation/internal/served';
import { type Call, writeCall } from '@harness-runtime/translation/internal/vendors';
import { figure, median, printTable, verdict } from './report.ts';

const MODELS: Record<ModelApi, string> = {
  anthropic: 'claude-sonnet-5-6',
  openai: 'gpt-6.2-sol',
  'openai-chat': 'gpt-5.4',
  gemini: 'gemini-3.8-flash',
};
const APIS = Object.keys(MODELS) as ModelApi[];
const CHUNKS = 1000;
const REQUESTS = 32;
/** With a result of 4 KB each, they make a request of 1 MB. */
const TOOL_CALLS = 235;
const LINE = `  const total = items.reduce((sum, { price }) => sum + price, 0); // "é" ${'x'.repeat(4)}\n`;
const FINISH: ReplyPart = { type: 'finish', reason: 'end', usage: { inputTokens: 100, outputTokens: 20 } };

/** A gateway between a harness and an endpoint. Each method gives one figure, in milliseconds. */
interface Route {
  timeChunk(): Promise<number>;
  timeRequest(): Promise<number>;
  close(): Promise<void>;
}

/** What translation adds to a call through the real gateway, for each pair of APIs. */
export async function translation(): Promise<void> {
  const routes = new Map<string, Route>();
  for (const harnessApi of APIS)
    for (const api of APIS) routes.set(`${harnessApi} on ${api}`, await openRoute(harnessApi, api));
  const chunkMs = await mediansOf(routes, CHUNKS, (route) => route.timeChunk());
  const requestMs = await mediansOf(routes, REQUESTS, (route) => route.timeRequest());
  for (const route of routes.values()) await route.close();

  const cells = (
    medians: Map<string, number>,
    pair: string,
    base: ModelApi,
    atMost: number,
  ): (string | number)[] => {
    const [passed = Number.NaN, translated = Number.NaN] = [
      medians.get(`${base} on ${base}`),
      medians.get(pair),
    ];
    const added = translated - passed;
    return [passed, translated, `${figure(added)} (${verdict(added, { atMost })})`];
  };
  const rows = APIS.flatMap((harnessApi) =>
    APIS.filter((api) => api !== harnessApi).map((api) => {
      const pair = `${harnessApi} on ${api}`;
      // A chunk comes in the endpoint's API, and a request in the harness's.
      return [pair, ...cells(chunkMs, pair, api, 1), ...cells(requestMs, pair, harnessApi, 20)];
    }),
  );
  const columns = (what: string): string[] => [`${what}, passed through`, 'Translated', 'Added'];
  printTable(['Harness on endpoint, p50 ms', ...columns('A chunk'), ...columns('A request of 1 MB')], rows);
}

/** The routes take turns, so that a slow moment of the machine falls on all of them. The first quarter warms up. */
async function mediansOf(
  routes: Map<string, Route>,
  rounds: number,
  measure: (route: Route) => Promise<number>,
): Promise<Map<string, number>> {
  const series = [...routes].map(([name, route]) => ({ name, route, samples: [] as number[] }));
  for (let round = 0; round < rounds; round++)
    for (const { route, samples } of series) samples.push(await measure(route));
  return new Map(series.map(({ name, samples }) => [name, median(samples.slice(rounds / 4))]));
}

async function openRoute(harnessApi: ModelApi, api: ModelApi): Promise<Route> {
  const endpoint = createServer((incoming, response) => {
    if (incoming.method === 'GET') response.writeHead(404).end();
    else incoming.resume().on('end', () => endpoint.emit('call', response));
  });
  await once(endpoint.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(endpoint.address() as AddressInfo).port}`;
  const { baseUrl, apiKey, close } = await beginExecution(harnessApi, api, origin);

  /** Gives the time until the endpoint has the whole request, and the means to answer it. */
  async function call({ path, body }: Written) {
    const began = performance.now();
    const sent = request(baseUrl + path, { method: 'POST', headers: { 'x-api-key': apiKey } }).end(body);
    const reply = once(sent, 'response').then(async ([incoming]) => {
      if (incoming.statusCode !== 200) throw new Error(await text(incoming));
      return incoming as IncomingMessage;
    });
    const [response] = (await Promise.race([once(endpoint, 'call'), reply])) as [ServerResponse];
    const ms = performance.now() - began;
    const eventsOf = SERVED[api].streamWriter({ model: MODELS[api], isStreamed: true, tools: [] });
    const wire = (part: ReplyPart): string => eventsOf(part).map(encodeEvent).join('');
    response.write(wire({ type: 'text', text: 'Hello' }));
    const incoming = (await reply).setEncoding('utf8');
    return {
      ms,
      /** From the endpoint's write until the harness has the words. */
      async say(words: string): Promise<number> {
        const chunk = wire({ type: 'text', text: words });
        const writtenAt = performance.now();
        response.write(chunk);
        while (!(await once(incoming, 'data'))[0].includes(words));
        return performance.now() - writtenAt;
      },
      async end(): Promise<void> {
        response.end(wire(FINISH));
        await finished(incoming.resume());
      },
    };
  }

  const stream = await call(await requestOf(harnessApi, 0));
  const large = await requestOf(harnessApi, TOOL_CALLS);
  return {
    timeChunk: () => stream.say(' word'),
    async timeRequest() {
      const { ms, end } = await call(large);
      await end();
      return ms;
    },
    async close() {
      await stream.end();
      await close();
      endpoint.close().closeAllConnections();
    },
  };
}

async function beginExecution(harnessApi: ModelApi, api: ModelApi, origin: string) {
  const store = createMemoryStore();
  const { gateway, close } = await createGateway({
    store,
    ledger: createLedger({ store }).ledger,
    endpoints: { model: { api, baseUrl: origin, apiKey: 'sk-0123456789abcdefghij' } },
    bindings: { harness: 'model' },
  });
  const { endpoint } = await gateway.begin({
    tenant: 'bench',
    execution: {
      id: 'exec_1',
      conversationId: 'conv_1',
      providerId: 'harness',
      metadata: {},
      effectiveConfig: {},
    } as Execution,
    provider: { manifest: { id: 'harness' }, settings: { modelApis: [harnessApi] } } as unknown as Provider,
    model: MODELS[api],
    hasFallback: () => false,
    onUsage() {},
    onContinuation() {},
    notify() {},
    stop() {},
  });
  if (!endpoint) throw new Error('The gateway gave no endpoint.');
  return { ...endpoint, close };
}

interface Written {
  path: string;
  body: Buffer;
}

/** A conversation in which the agent, with 20 tools, has read so many files. */
async function requestOf(api: ModelApi, toolCalls: number): Promise<Written> {
  const prompt: Call['prompt'] = [
    { role: 'system', content: LINE.repeat(200) },
    { role: 'user', content: [{ type: 'text', text: 'Fix the failing test.' }] },
  ];
  for (let index = 0; index < toolCalls; index++) {
    const named = { toolCallId: `call_${String(index).padStart(24, '0')}`, toolName: 'tool_0' };
    prompt.push(
      { role: 'assistant', content: [{ type: 'tool-call', ...named, input: { path: `src/${index}.ts` } }] },
      {
        role: 'tool',
        content: [{ type: 'tool-result', ...named, output: { type: 'text', value: LINE.repeat(48) } }],
      },
    );
  }
  const tools = Array.from({ length: 20 }, (_, index): Call['tools'][number] => ({
    type: 'function',
    name: `tool_${index}`,
    description: LINE.repeat(10),
    inputSchema: { type: 'object', properties: { path: { type: 'string' } }, required: ['path'] },
  }));
  const call = { model: MODELS[api], prompt, tools, isStreamed: true, isCount: false, omitted: [] };
  const { path, body } = await writeCall(call, { api, baseUrl: 'http://127.0.0.1' });
  return { path, body: Buffer.from(JSON.stringify(body)) };
}
