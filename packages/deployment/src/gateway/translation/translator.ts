import type { IncomingMessage, ServerResponse } from 'node:http';
import type { ModelApi } from '@harness-runtime/core';
import type { MeteredWork } from '@harness-runtime/core/internal';
import { sendJson } from '../delivery.ts';
import type { KeyedEndpoint } from '../endpoint-directory.ts';
import { tokensIn } from '../estimate.ts';
import {
  type ModelRequest,
  matchRoute,
  Refusal,
  type RequestContext,
  readRawCall,
  routeOf,
} from '../model-request.ts';
import { describeModel } from './model-list.ts';
import { type RealModel, vendorTargetOf } from './real-models.ts';

/** The routes that only the harness's own vendor can answer, and what each is in a notice. */
const VENDOR_ROUTES = new Map([
  ['POST /v1/responses/compact', "OpenAI's own compaction"],
  ['POST /v1/alpha/search', 'the tool web_search'],
]);
/** The name of another vendor's model may hold `/` or `:`. This path is never sent on. */
const MODEL_IN_PATH = /(?<=\/models\/).+?(?=(:(generateContent|streamGenerateContent|countTokens))?$)/;

const loadReplies = (): Promise<typeof import('./translated-reply.ts')> => import('./translated-reply.ts');

interface TranslatorParts {
  harnessApi: ModelApi;
  model: RealModel;
  work: MeteredWork;
  notify(message: string): void;
}

/** Takes the place of `readModelRequest` for a harness that does not speak the API of its endpoint. */
export class Translator {
  readonly #parts: TranslatorParts;

  constructor(parts: TranslatorParts) {
    this.#parts = parts;
    // While the harness starts. A failure is reported by the first call.
    loadReplies().catch(() => {});
  }

  /** Gives what is to be sent, or nothing if it has answered the harness itself. Throws a `Refusal`. */
  async read(
    incoming: IncomingMessage,
    response: ServerResponse,
    keyed: KeyedEndpoint,
    context: RequestContext,
  ): Promise<ModelRequest | undefined> {
    const { harnessApi, model, work, notify } = this.#parts;
    const onOmitted = (what: string): void =>
      notify(`Left out, since it cannot be translated for the endpoint "${keyed.endpoint.id}": ${what}.`);
    const route = routeOf(incoming).replace(MODEL_IN_PATH, 'model');
    const isBillable = matchRoute(incoming, route, harnessApi) !== undefined;
    if (incoming.method === 'GET')
      return void sendJson(response, { body: describeModel(harnessApi, model, route.endsWith('/models')) });
    const ofVendor = VENDOR_ROUTES.get(route);
    if (ofVendor) {
      onOmitted(ofVendor);
      throw new Refusal(400, `The model ${model.id} cannot be used with ${ofVendor}. Go on without it.`);
    }

    const { call, values } = await readRawCall(incoming, context, isBillable);
    const { effort } = work.execution.effectiveConfig;
    const target = { ...vendorTargetOf(keyed, model, effort), cacheKey: work.execution.conversationId };
    const path = route.slice('POST '.length);
    const translated = await context.parser.translateCall(
      { ...call, harnessApi, path, target, model: model.id, effort },
      values,
    );
    for (const what of translated.omitted ?? []) onOmitted(what);
    if ('refusal' in translated) throw new Refusal(400, translated.refusal);

    const { body, terms } = translated;
    const { deliverCount, deliverReply } = await loadReplies();
    const reading = { harnessApi, keyed, target, terms, notify };
    const estimate = tokensIn(body.inputBytes);
    if (translated.path === undefined)
      return void (await deliverCount(harnessApi, estimate, undefined, response));
    return {
      method: 'POST',
      path: translated.path,
      headers: translated.headers,
      body,
      model: isBillable ? model.id : undefined,
      deliver: (reply) =>
        isBillable
          ? deliverReply(reading, reply, response)
          : deliverCount(harnessApi, estimate, reply, response),
    };
  }
}
