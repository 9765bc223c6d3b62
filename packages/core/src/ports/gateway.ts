import type { Config, EventData, Execution, Model, Usage } from '@harness-runtime/protocol';
import type { ModelApi, ModelLimits, Provider } from './provider.ts';

/**
 * Stands between harnesses and models, to keep keys from the one and count the use of the other. With it, a runtime
 * honours `maxTokens` and `maxCostUsd`. A method refuses by throwing a `ProtocolError`.
 */
export interface Gateway {
  /**
   * At submit, for the provider and its fallbacks in order. Gives the id that each is to record, if any: the one that it
   * names, or else its tenant's own default. Refuses an endpoint that is unknown, or not for that provider.
   */
  nameEndpoints(choices: readonly EndpointChoice[]): Promise<(string | undefined)[]>;
  /** Whether it has an endpoint for this provider, which then needs no credentials of its own. */
  serves(wanted: EndpointChoice): Promise<boolean>;
  /** Those of the provider's endpoint. Never rejects: what cannot be learnt is an empty list. */
  listModels(wanted: EndpointChoice): Promise<Model[]>;
  /**
   * At submit, for the provider and each fallback. Refuses an endpoint that it cannot use, a cap that cannot hold and a
   * spent budget. Gives the model to run on: the one that is asked for, or else the default of an endpoint of another format.
   */
  admit(
    wanted: EndpointChoice,
    config: Pick<Config, 'model' | 'effort' | 'limits'> & { isModelBuiltIn?: boolean | undefined },
  ): Promise<string | undefined>;
  /** Before a harness is opened or given a turn. An execution that is resumed or rerouted begins again. */
  begin(work: MeteredWork): Promise<Meter>;
  /** After a crash. Bills the execution's calls that were cut, and gives its totals if they exceed those of its log. */
  settle(tenant: string, execution: Execution): Promise<Usage | undefined>;
}

/** What decides where a provider's model calls go. */
export interface EndpointChoice {
  tenant: string;
  provider: Provider;
  /** The one that the execution or its fallback names, if it names any. */
  endpointId?: string | undefined;
  /** The harness can reach a model by itself, and so is given no endpoint of another format unasked. */
  hasOwnCredentials?: boolean | undefined;
}

export interface MeteredWork extends EndpointChoice {
  execution: Execution;
  /** The model that was asked for, if any was. */
  model: string | undefined;
  /** Takes the totals of the whole execution, after each call that the gateway has counted. */
  onUsage(totals: Usage): void;
  /** Whether another provider would take the task if this one failed now. */
  hasFallback(): boolean;
  notify(notice: EventData<'notice'>): void;
  /** The harness has asked the model for the rest of an answer that ended in these words. */
  onContinuation(lastWords: string): void;
  /** Fails the execution, as at a cap. */
  stop(error: Error): void;
}

export interface Meter {
  /**
   * What the harness is given in place of the real endpoint. It is the same for every turn of one provider on one
   * endpoint in one conversation, so that a warm harness can keep it, and it works only between `begin` and `end`.
   * Absent when the harness goes its own way, and so counts its own usage.
   */
  readonly endpoint: { api: ModelApi; baseUrl: string; apiKey: string; limits?: ModelLimits } | undefined;
  /** Present with an endpoint. */
  readonly watch?: ModelWatch;
  /** Without an endpoint: the harness's own totals for the whole execution. Each replaces the last. */
  report(totals: Usage): void;
  /** Cuts off the calls under way. Resolves once they are in the ledger and `onUsage` has heard. Never rejects. */
  end(): Promise<void>;
}

/** Judges a turn by the model calls that the gateway saw, since harnesses report a model's faults poorly. */
export interface ModelWatch {
  /** Whether the harness may be silent because the endpoint told it to wait. */
  isWaiting(): boolean;
  /** Whether a retry that the harness announces is one that the gateway has not. */
  isNewRetry(): boolean;
  /** Throws if the harness reported success though its model gave no whole answer. */
  assertAnswered(): void;
  /** The error of a turn that the harness failed with this one. */
  explain(thrown: unknown): unknown;
}
