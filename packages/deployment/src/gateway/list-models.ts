import type { Readable } from 'node:stream';
import { SYSTEM_TENANT } from '@harness-runtime/core/internal';
import type { ListedModel } from '@harness-runtime/formats/internal';
import { type Model, ProtocolError } from '@harness-runtime/protocol';
import { JsonGauge } from '@harness-runtime/protocol/internal';
import type { KeyedEndpoint } from './endpoint-directory.ts';
import { FORMATS } from './formats/index.ts';
import { type Parser, parserFor } from './parsing/parser.ts';
import { redact } from './redact.ts';
import { describeFailure, type Upstream } from './upstream.ts';

const MAX_REPLY_BYTES = 8 * 2 ** 20;
const JSON_LIMITS = { maxJsonValues: 250_000, maxJsonDepth: 256 };

/** Throws PROVIDER_UNAVAILABLE, with the cause and the remedy. */
export async function listModels(
  upstream: Upstream,
  keyed: KeyedEndpoint,
  timeoutMs: number,
): Promise<Model[]> {
  const models = await describeModels(upstream, keyed, timeoutMs);
  return models.map(({ id, name }) => ({ id, ...(name && { name }) }));
}

/** As `listModels`, with all that the endpoint says of each. */
export async function describeModels(
  upstream: Upstream,
  keyed: KeyedEndpoint,
  timeoutMs: number,
): Promise<ListedModel[]> {
  const { id, api, tenant = SYSTEM_TENANT } = keyed.endpoint;
  const { modelsPath, defaultBaseUrl } = FORMATS[api];
  const signal = AbortSignal.timeout(timeoutMs);
  let status: number;
  let reply: Awaited<ReturnType<Parser['readModels']>>;
  try {
    const answer = await upstream.send(keyed, { method: 'GET', path: modelsPath, signal });
    status = answer.status;
    reply = await readReply(answer.body, parserFor(tenant));
  } catch (error) {
    const cause = signal.aborted ? new Error(`no answer in ${timeoutMs / 1000} seconds`) : error;
    throw new ProtocolError('PROVIDER_UNAVAILABLE', describeFailure(keyed, cause));
  }
  if (status < 300 && reply.models) return reply.models;

  const said = redact(reply.said, keyed).slice(0, 300);
  const remedy =
    status === 401 || status === 403
      ? `Check its apiKey${keyed.headers ? ' and its headers' : ''}.`
      : `Check its apiKey, its api and its baseUrl, which for "${api}" has the form ${defaultBaseUrl}.`;
  throw new ProtocolError(
    'PROVIDER_UNAVAILABLE',
    `The model endpoint "${id}" answered ${status}${said && ` (${said})`} and gave no list of models. ${remedy}`,
    { details: { status } },
  );
}

async function readReply(body: Readable, parser: Parser): ReturnType<Parser['readModels']> {
  const gauge = new JsonGauge(JSON_LIMITS);
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of body) {
      bytes += chunk.length;
      gauge.add(chunk);
      if (bytes > MAX_REPLY_BYTES || gauge.passed)
        throw new Error(
          `its list is over ${MAX_REPLY_BYTES / 2 ** 20} MiB or ${JSON_LIMITS.maxJsonValues} values`,
        );
      chunks.push(chunk);
    }
    return await parser.readModels({ list: Buffer.concat(chunks).toString() }, gauge.values);
  } finally {
    body.destroy();
  }
}
