// For a long run: FUZZ_ROUNDS=100 FUZZ_SEED=7 FUZZ_STORE=postgres vitest run generated-requests
import { expect, onTestFinished, test } from 'vitest';
import { startPostgres } from '../../store-sql/test/postgres-server.ts';
import { APIS, framesIn } from './documents.ts';
import { makeRecords } from './records.ts';
import { generateRequest } from './requests.ts';
import { serve } from './server.ts';
import { seededDice } from './values.ts';

const { FUZZ_ROUNDS = 2, FUZZ_SEED = 1, FUZZ_STORE } = process.env;
const ODDNESS = [0, 0, 0, 0.03, 0.03, 0.1, 0.1, 0.3];
/** What removes or replaces a record comes last, so that the other operations still find the records. */
const OPERATIONS = APIS.flatMap((api) => api.operations.map((operation) => ({ api, operation }))).toSorted(
  (first, second) => lateness(first.operation) - lateness(second.operation),
);

function lateness({ method, path }) {
  if (path.endsWith(':erase')) return 1000;
  if (method === 'DELETE') return 1000 - path.length;
  // An endpoint that names the mock provider would have its executions refused.
  return Number(method === 'PUT' || /cancel|kill|endpoints/.test(path));
}

/** A stream may never end, so only what it sends first is read. */
async function textOf(response, isStream) {
  if (!isStream) return response.text();
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) return chunk;
  return '';
}

async function faultOfReply({ faultOf }, { responses }, response) {
  const [type] = (response.headers.get('content-type') ?? '').split(';');
  const isStream = type === 'text/event-stream';
  const text = await textOf(response, isStream);
  const documented = responses[response.status] ?? responses.default;
  if (response.status === 500 || text.includes('STORE_UNAVAILABLE')) return `it failed: ${text}`;
  if (!documented) return `the status is not documented: ${text.slice(0, 200)}`;
  if (!documented.content) return text === '' ? undefined : 'no body is documented';
  const { schema } = documented.content[type] ?? documented.content['*/*'] ?? {};
  if (!schema) return `${type} is not documented`;
  if (isStream)
    return framesIn(text)
      .map((frame) => faultOf(schema['x-event-data'] ?? schema, frame))
      .find(Boolean);
  if (type !== 'application/json' || schema.format === 'binary') return undefined;
  const body = JSON.parse(text);
  if (body.code && response.status !== 416 && !documented.description.includes(body.code))
    return `${body.code} is not documented`;
  return faultOf(schema, body);
}

async function databaseUrl() {
  if (FUZZ_STORE !== 'postgres') return undefined;
  const postgres = await startPostgres();
  onTestFinished(postgres.stop);
  return postgres.createDatabase();
}

test('generated requests never get a 500, and every reply and webhook fits the documents', {
  timeout: 60_000 * (1 + Number(FUZZ_ROUNDS)),
}, async () => {
  const server = await serve(await databaseUrl());
  const dice = seededDice(Number(FUZZ_SEED));
  const faults = new Map();
  const neverSucceeded = new Set(OPERATIONS.map(({ operation }) => operation));

  for (let round = 0; round < Number(FUZZ_ROUNDS); round++) {
    const records = await makeRecords(server, round);
    for (const { api, operation } of OPERATIONS) {
      for (const oddness of operation.requestBody ? [...ODDNESS, ...ODDNESS] : ODDNESS) {
        const { target, fault, ...init } = generateRequest({
          dice,
          api,
          operation,
          records,
          server,
          oddness,
        });
        const response = await fetch(server.url + target, init);
        if (response.ok) neverSucceeded.delete(operation);
        const found =
          (await faultOfReply(api, operation, response)) ??
          (response.ok &&
            fault &&
            api.name !== 'uhp' &&
            `it took a body that the document refuses: ${fault}`);
        const request = `${init.method} ${target.slice(0, 200)} ${String(init.body).slice(0, 600)}`;
        if (found) faults.set(`${operation.operationId} ${response.status}`, `${found} <- ${request}`);
      }
    }
    await records.clear();
  }

  const { document, faultOf } = APIS.find(({ name }) => name === 'deployment');
  const { parameters, requestBody } = document.webhooks.executionEvent.post;
  expect(server.receiver.deliveries).not.toEqual([]);
  for (const { headers, body } of server.receiver.deliveries) {
    const found = [
      faultOf(requestBody.content['application/json'].schema, JSON.parse(body)),
      ...parameters.map(({ name, schema }) => faultOf(schema, headers[name])),
    ].find(Boolean);
    if (found) faults.set('webhook', found);
  }
  expect.soft(Object.fromEntries(faults)).toEqual({});
  expect.soft([...new Set(server.errors)]).toEqual([]);
  // Proof that the requests get past validation.
  const unreached = [...neverSucceeded].map(({ operationId }) => operationId);
  expect(unreached.length, unreached.join(', ')).toBeLessThan(OPERATIONS.length / 10);
});
