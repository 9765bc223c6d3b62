import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { finished } from 'node:stream/promises';
import { RequestError, SERVED } from '@harness-runtime/translation/internal/served';
import { FailureCounts } from './failure-counts.ts';
import { fixedAnswer } from './fixed-routes.ts';
import { apiKeyOf, readJson, sendEvents, sendJson } from './http.ts';
import { type ApiName, HttpError, type ModelCall, SCRIPTED_USAGE } from './model-call.ts';
import { type PlayContext, play, type Reply } from './play.ts';
import { modelCallOf } from './read-call.ts';
import { refusalOf } from './refusals.ts';
import { Limits, parseSteps, type Step } from './script.ts';
import { VENDORS } from './strict/index.ts';
import { type Thinking, VendorRefusal } from './strict/vendor.ts';
import { replyFrames, wholeReply } from './write-reply.ts';

export interface RecordedRequest {
  api: ApiName;
  /** Empty when the request could not be parsed. */
  model: string;
  /** With the query. */
  path: string;
  headers: IncomingHttpHeaders;
  /** From wherever a vendor's SDK puts it. */
  apiKey: string | undefined;
  body: unknown;
  /** The body as it was sent. */
  rawBody: string;
  /** 0 when the script drops the connection. */
  status: number;
  /** Why a strict model refused it, if it did. */
  refusal?: string | undefined;
  /** Absent when the call fails or hangs. */
  usage?: typeof SCRIPTED_USAGE;
}

export interface ServedUsage {
  calls: number;
  inputTokens: number;
  cacheReadTokens: number;
  outputTokens: number;
}

export interface ScriptedModelOptions {
  /** A free port when left out. */
  port?: number;
  /** Called for each model call, before its reply is sent. */
  onRequest?: (request: RecordedRequest) => void;
  /** Played from the newest prompt when the conversation holds no script. */
  defaultScript?: Step[];
  /** What the model refuses in every request. A script's own `limits` override these. */
  limits?: Limits;
  /** The one name in its list of models, `scripted-model` when left out. It answers to any name. */
  listedModel?: string | undefined;
  /** Refuses every request that the vendor would refuse, and signs its reasoning. */
  strict?: boolean;
}

export interface ScriptedModel {
  /** The base URL for Anthropic and Gemini clients. OpenAI clients take `${url}/v1`. */
  url: string;
  /** The latest model calls, oldest first: at most 1,000, and 64 MiB of bodies. */
  requests: readonly RecordedRequest[];
  /** The totals of every call that was answered with usage, however many there were. */
  served(): ServedUsage;
  /** Also drops open responses. Safe to repeat. */
  close(): Promise<void>;
}

type Context = PlayContext & { isStrict: boolean };
type Recorder = (request: RecordedRequest, bytes: number) => void;

const ROUTES: [RegExp, ApiName][] = [
  [/\/messages$/, 'anthropic'],
  [/\/responses$/, 'openai'],
  [/\/chat\/completions$/, 'openai-chat'],
  [/\/models\/.+:(generateContent|streamGenerateContent)$/, 'gemini'],
];
const MAX_RECORDS = 1000;
const MAX_RECORDED_BYTES = 64 * 2 ** 20;

/** Starts a model server on 127.0.0.1 that accepts any key and plays the script found in the prompt. */
export async function startScriptedModel(options: ScriptedModelOptions = {}): Promise<ScriptedModel> {
  const context: Context = {
    defaultScript: parseSteps(options.defaultScript ?? []),
    limits: Limits.parse(options.limits ?? {}),
    failures: new FailureCounts(),
    isStrict: options.strict ?? false,
  };
  const requests: RecordedRequest[] = [];
  const sizes: number[] = [];
  let recordedBytes = 0;
  let calls = 0;
  const record: Recorder = (request, bytes) => {
    if (request.usage) calls += 1;
    requests.push(request);
    sizes.push(bytes);
    recordedBytes += bytes;
    while (requests.length > MAX_RECORDS || recordedBytes > MAX_RECORDED_BYTES) {
      requests.shift();
      recordedBytes -= sizes.shift() ?? 0;
    }
    options.onRequest?.(request);
  };

  const server = createServer(async (request, response) => {
    const path = request.url?.split('?')[0] ?? '';
    const api = ROUTES.find(([route]) => request.method === 'POST' && route.test(path))?.[1];
    try {
      if (api) await serveModelCall(api, path, request, response, context, record);
      else {
        // Or a client that is still sending could get a reset in place of the answer.
        await finished(request.resume());
        sendJson(
          response,
          200,
          fixedAnswer(path, options.listedModel) ?? refuseRoute(`${request.method} ${path}`),
        );
      }
    } catch (error) {
      sendError(response, api ?? 'anthropic', toHttpError(error));
    }
  });
  await once(server.listen(options.port ?? 0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    served: () => ({
      calls,
      inputTokens: calls * SCRIPTED_USAGE.inputTokens,
      cacheReadTokens: calls * SCRIPTED_USAGE.cacheReadTokens,
      outputTokens: calls * SCRIPTED_USAGE.outputTokens,
    }),
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

async function serveModelCall(
  api: ApiName,
  path: string,
  request: IncomingMessage,
  response: ServerResponse,
  context: Context,
  record: Recorder,
): Promise<void> {
  const { body, rawBody, bytes } = await readJson(request);
  const received = {
    api,
    path: request.url ?? '',
    headers: request.headers,
    apiKey: apiKeyOf(request),
    body,
    rawBody,
  };
  let call: ModelCall | undefined;
  let reply: Reply;
  let thinking: Thinking | undefined;
  try {
    if (context.isStrict) thinking = VENDORS[api]({ body, headers: request.headers, path });
    call = modelCallOf(SERVED[api].readCall(body, path));
    reply = play(api, call, body, context);
  } catch (error) {
    const refusal = error instanceof VendorRefusal ? error.message : undefined;
    record({ ...received, model: call?.model ?? '', status: toHttpError(error).status, refusal }, bytes);
    throw error;
  }
  const { model, stream } = call;
  const answered = (status: number, usage?: typeof SCRIPTED_USAGE): void =>
    record({ ...received, model, status, usage }, bytes);
  switch (reply.type) {
    case 'dropped':
      answered(0);
      return void response.destroy();
    case 'empty':
      answered(200);
      if (!stream) return sendJson(response, 200, {});
      return sendEvents(response, api === 'openai-chat' ? [{ data: '[DONE]' }] : [], false);
    case 'refused': {
      const refusal = refusalOf(api, call, reply.refused);
      answered(Array.isArray(refusal) ? 200 : refusal.status);
      if (Array.isArray(refusal)) return sendEvents(response, refusal, false);
      return sendJson(response, refusal.status, refusal.body);
    }
    case 'answer': {
      const { hang = false } = reply;
      const answer = { ...reply, thinking };
      answered(200, hang ? undefined : SCRIPTED_USAGE);
      if (stream) await sendEvents(response, replyFrames(api, call, answer), hang);
      else if (!hang) sendJson(response, 200, wholeReply(api, call, answer));
    }
  }
}

function refuseRoute(route: string): never {
  throw new HttpError(
    404,
    `No route for ${route}. POST to /v1/messages, /v1/responses, /v1/chat/completions or /v1beta/models/{model}:generateContent.`,
  );
}

function toHttpError(error: unknown): HttpError {
  if (error instanceof HttpError) return error;
  if (error instanceof RequestError) return new HttpError(400, `Malformed request: ${error.message}`);
  return new HttpError(500, `The scripted model failed: ${String(error)}`);
}

function sendError(response: ServerResponse, api: ApiName, { status, message, retryAfter }: HttpError): void {
  if (response.headersSent) {
    response.destroy();
    return;
  }
  if (retryAfter !== undefined) response.setHeader('retry-after', retryAfter);
  const { body } = SERVED[api].writeError(status, message, retryAfter && retryAfter * 1000);
  sendJson(response, status, body);
}
