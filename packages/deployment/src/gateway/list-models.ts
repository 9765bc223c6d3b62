import type { Readable } from 'node:stream';
import { type ListedModel, readModelList } from '@harness-runtime/formats/internal';
import { type Model, ProtocolError } from '@harness-runtime/protocol';
import { z } from 'zod';
import type { KeyedEndpoint } from './endpoint-directory.ts';
import { FORMATS } from './formats/index.ts';
import { redact } from './redact.ts';
import { describeFailure, type Upstream } from './upstream.ts';

const MAX_MODELS = 1000;
const MAX_REPLY_BYTES = 16 * 2 ** 20;

const ErrorBody = z.object({ error: z.object({ message: z.string() }) });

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
  const { id, api } = keyed.endpoint;
  const { modelsPath, defaultBaseUrl } = FORMATS[api];
  const signal = AbortSignal.timeout(timeoutMs);
  let status: number;
  let reply: unknown;
  try {
    const answer = await upstream.send(keyed, { method: 'GET', path: modelsPath, signal });
    status = answer.status;
    reply = await readJson(answer.body);
  } catch (error) {
    const cause = signal.aborted ? new Error(`no answer in ${timeoutMs / 1000} seconds`) : error;
    throw new ProtocolError('PROVIDER_UNAVAILABLE', describeFailure(keyed, cause));
  }
  const models = status < 300 ? readModelList(reply) : undefined;
  if (models) return models.slice(0, MAX_MODELS);

  const said = redact(ErrorBody.safeParse(reply).data?.error.message ?? '', keyed).slice(0, 300);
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

async function readJson(body: Readable): Promise<unknown> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    bytes += chunk.length;
    if (bytes > MAX_REPLY_BYTES) throw new Error(`its list is over ${MAX_REPLY_BYTES / 2 ** 20} MiB`);
    chunks.push(chunk);
  }
  try {
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    return undefined;
  }
}
