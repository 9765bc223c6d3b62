import type { ModelLimits } from '@harness-runtime/core';
import { defaultModel, isModelAlias, type ListedModel } from '@harness-runtime/formats/internal';
import { type Config, ConfigSchema, type Effort, ProtocolError } from '@harness-runtime/protocol';
import type { Target } from '@harness-runtime/translation/internal/vendors';
import { digest, messageOf } from '@harness-runtime/util/internal';
import { listedLimitsOf } from '../../ledger/prices.ts';
import type { ChosenEndpoint, KeyedEndpoint } from '../endpoint-directory.ts';
import { FORMATS } from '../formats/index.ts';

/** A local server that is started again with another model is noticed after this long. */
const LIST_LIFETIME_MS = 60_000;
const MAX_LISTS = 100;
const MAX_NAMED_MODELS = 20;
/** For a model of which nothing is known. A harness that compacts too early loses less than one that does too late. */
const ASSUMED: ModelLimits = { contextWindow: 128_000, maxOutputTokens: 32_000 };

/** The model that answers every call of a translated execution, whichever one the harness asks for. */
export interface RealModel {
  id: string;
  /** What the harness is told. */
  limits: ModelLimits;
  /** False when the limit on a reply is only assumed. */
  isOutputKnown: boolean;
  canReason: boolean | undefined;
}

interface Listing {
  models: ListedModel[];
  /** Why the endpoint gave no list. */
  failure?: string;
}

/** Learns about a model from its endpoint's own list, and else from the catalogue that has the prices. */
export class RealModels {
  readonly #list: (keyed: KeyedEndpoint) => Promise<ListedModel[]>;
  readonly #lists = new Map<string, { listing: Promise<Listing>; expiresAt: number }>();

  constructor(list: (keyed: KeyedEndpoint) => Promise<ListedModel[]>) {
    this.#list = list;
  }

  /**
   * Gives nothing where calls pass through. Throws CAPABILITY_UNSUPPORTED when no model can be chosen, or when the model
   * lacks what is asked for.
   */
  async choose(
    chosen: ChosenEndpoint | undefined,
    { model, effort }: Pick<Config, 'model' | 'effort'>,
  ): Promise<RealModel | undefined> {
    if (!chosen || chosen.harnessApi === chosen.keyed.endpoint.api) return undefined;
    const { keyed, harnessApi } = chosen;
    const { id: endpointId, baseUrl } = keyed.endpoint;
    const { models: listed, failure } = await this.#listOf(keyed);
    const refusal = (setting: string, message: string): ProtocolError =>
      new ProtocolError('CAPABILITY_UNSUPPORTED', message, { details: { endpointId, setting } });
    const id = model ?? defaultOf(keyed, listed);
    const named = listed.find((each) => each.id === id);
    if (id === undefined || (!named && isModelAlias(harnessApi, id))) {
      const cause = id
        ? `has no model "${id}", which is the harness's word for one of its own vendor`
        : 'has no default model';
      throw refusal(
        'config.model',
        `The endpoint "${endpointId}" ${cause}. Name a model with --model or config.model. ${failure ?? describeList(listed)}`,
      );
    }
    // A server with one model answers to any name.
    const stated = named ?? (listed.length === 1 ? listed[0] : undefined);
    const known = await listedLimitsOf({ baseUrl, model: id });
    const contextWindow = stated?.contextWindow ?? known.contextWindow ?? ASSUMED.contextWindow;
    const output = stated?.maxOutputTokens ?? known.maxOutputTokens;
    // A harness keeps room for the longest reply, and some servers refuse a call that leaves none.
    const maxOutputTokens = Math.min(output ?? ASSUMED.maxOutputTokens, Math.ceil(contextWindow / 4));
    const real = {
      id,
      limits: { contextWindow, maxOutputTokens },
      isOutputKnown: output !== undefined,
      canReason: named?.canReason,
    };
    if (!effort || (await takesEffort(keyed, real, effort))) return real;
    throw refusal(
      'config.effort',
      `The model ${id} of the endpoint "${endpointId}" takes no effort. Leave out config.effort, or choose another model.`,
    );
  }

  /** A list that could not be had is asked for again the next time. */
  #listOf(keyed: KeyedEndpoint): Promise<Listing> {
    const key = digest(keyed);
    const now = performance.now();
    const kept = this.#lists.get(key);
    if (kept && kept.expiresAt > now) return kept.listing;
    for (const [each, { expiresAt }] of this.#lists) {
      if (expiresAt <= now || this.#lists.size >= MAX_LISTS) this.#lists.delete(each);
    }
    const listing = this.#list(keyed).then(
      (models) => ({ models }),
      (error) => {
        this.#lists.delete(key);
        return { models: [], failure: messageOf(error) };
      },
    );
    this.#lists.set(key, { listing, expiresAt: now + LIST_LIFETIME_MS });
    return listing;
  }
}

/** A model of which nothing is known is sent a level of reasoning only if the execution has an effort. */
export function vendorTargetOf(
  { endpoint }: KeyedEndpoint,
  model: RealModel,
  effort: Effort | undefined,
): Target {
  return {
    api: endpoint.api,
    baseUrl: endpoint.baseUrl,
    endpointId: endpoint.id,
    // Anthropic's API must be sent a limit. The others are left to their own in place of an assumed one.
    maxOutputTokens:
      model.isOutputKnown || endpoint.api === 'anthropic' ? model.limits.maxOutputTokens : undefined,
    hasReasoning: model.canReason ?? effort !== undefined,
  };
}

async function takesEffort(keyed: KeyedEndpoint, model: RealModel, effort: Effort): Promise<boolean> {
  if (model.canReason === false) return false;
  const { carriesEffort } = await import('./translate-call.ts');
  return carriesEffort(vendorTargetOf(keyed, model, effort), model.id, effort);
}

/** The vendor's default, or the endpoint's only model. Any other guess could be costly. */
function defaultOf({ endpoint: { api, baseUrl } }: KeyedEndpoint, listed: ListedModel[]): string | undefined {
  const ofVendor = defaultModel(api);
  const isVendor = new URL(baseUrl).hostname.endsWith(new URL(FORMATS[api].defaultBaseUrl).hostname);
  if (isVendor || listed.some(({ id }) => id === ofVendor)) return ofVendor;
  return listed.length === 1 ? ConfigSchema.shape.model.safeParse(listed[0]?.id).data : undefined;
}

function describeList(listed: ListedModel[]): string {
  if (listed.length === 0) return 'It lists none.';
  const names = listed.slice(0, MAX_NAMED_MODELS).map(({ id }) => id);
  const more = listed.length - names.length;
  return `It lists ${names.join(', ')}${more > 0 ? ` and ${more} more` : ''}.`;
}
