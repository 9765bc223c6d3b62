import { createHmac, randomBytes } from 'node:crypto';
import type { Logger, Provider } from '@harness-runtime/core';
import {
  ERRORS_TO_CONSOLE,
  type Gateway,
  type Meter,
  type MeteredWork,
} from '@harness-runtime/core/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import type { RouteHandler } from '@harness-runtime/server';
import { BodyRoom, LoopShare } from '@harness-runtime/server/internal';
import {
  type ChosenEndpoint,
  EndpointDirectory,
  type EndpointSources,
  isRefusal,
} from './endpoint-directory.ts';
import { endpointHandlers } from './endpoint-handlers.ts';
import { FORMATS } from './formats/index.ts';
import type { Account, Ledger } from './ledger-interface.ts';
import { describeModels, listModels } from './list-models.ts';
import { listen } from './listener.ts';
import { type ModelCall, targetOf } from './model-call.ts';
import { CallWatch } from './model-watch.ts';
import { GatewaySession } from './session.ts';
import { TranslationNotices } from './translation/notices.ts';
import { type RealModel, RealModels } from './translation/real-models.ts';
import { Translator } from './translation/translator.ts';
import { Upstream } from './upstream.ts';

/** A provider's status waits for the list, and is of use without it. */
const MODELS_TIMEOUT_MS = 3000;
const NO_METER: Meter = { endpoint: undefined, report: () => {}, end: async () => {} };

interface GatewayOptions extends EndpointSources {
  ledger: Ledger;
  shares?: LoopShare | undefined;
  logger?: Logger | undefined;
  /** Hears of every billable call once it is over, with its usage as priced. One that the endpoint refused has none. */
  onCall?: ((call: ModelCall) => void) | undefined;
}

export async function createGateway(
  options: GatewayOptions,
): Promise<{ gateway: Gateway; handlers: RouteHandler[]; close(): Promise<void> }> {
  const { ledger, onCall, shares = new LoopShare(), logger = ERRORS_TO_CONSOLE } = options;
  const directory = new EndpointDirectory(options);
  const upstream = new Upstream(shares, options.privateEndpointHosts);
  const room = new BodyRoom(shares);
  const sessions = new Map<string, GatewaySession>();
  const listener = await listen(sessions);
  const secret = randomBytes(32);
  const realModels = new RealModels((keyed) => describeModels(upstream, keyed, MODELS_TIMEOUT_MS));
  const notices = new TranslationNotices();

  function meterCalls(
    work: MeteredWork,
    account: Account,
    chosen: ChosenEndpoint,
    model: RealModel | undefined,
  ): Meter {
    const { harnessApi: api, keyed } = chosen;
    // Derived, so that it is the same for every turn with nothing kept between them.
    const holder = JSON.stringify([
      work.tenant,
      work.execution.conversationId,
      work.provider.manifest.id,
      keyed.endpoint.id,
      keyed.endpoint.api,
      keyed.endpoint.baseUrl,
    ]);
    const token = `hgw_${createHmac('sha256', secret).update(holder).digest('hex')}`;
    const watch = new CallWatch(work);
    const notify = (message: string): void => notices.tell(work, message);
    const session = new GatewaySession({
      translator: model && new Translator({ harnessApi: api, model, work, notify }),
      watch,
      token,
      chosen,
      work,
      account,
      directory,
      upstream,
      room,
      logger,
      onCall,
    });
    sessions.set(token, session);
    return {
      ...NO_METER,
      endpoint: {
        api,
        baseUrl: listener.origin + FORMATS[api].basePath,
        apiKey: token,
        ...(model && { limits: model.limits }),
      },
      watch,
      end() {
        watch.end();
        if (sessions.get(token) === session) sessions.delete(token);
        return session.end();
      },
    };
  }

  function meterReports({ execution, model }: MeteredWork, account: Account): Meter {
    let reported: Promise<unknown> = Promise.resolve();
    return {
      endpoint: undefined,
      report(totals) {
        const recorded = account
          .report(totals, model)
          .catch((err) =>
            logger.error({ err, executionId: execution.id }, "A harness's usage was not recorded"),
          );
        reported = Promise.all([reported, recorded]).then(() => {});
      },
      end: async () => void (await reported),
    };
  }

  const gateway: Gateway = {
    nameEndpoints: (choices) => directory.name(choices),
    serves: (wanted) =>
      directory.choose(wanted).then(Boolean, (error) => {
        // `admit` explains a refusal, which would otherwise be reported as missing credentials.
        if (isRefusal(error)) return true;
        throw error;
      }),
    listModels: (wanted) =>
      directory
        .choose(wanted)
        .then((chosen) => (chosen ? listModels(upstream, chosen.keyed, MODELS_TIMEOUT_MS) : []))
        .catch(() => []),
    async admit(wanted, { model: asked, isModelBuiltIn, effort, limits }) {
      const { tenant, provider } = wanted;
      const chosen = await directory.choose(wanted);
      const endpoint = chosen?.keyed.endpoint;
      if (callsNoModel(provider)) return asked;
      const real = await realModels.choose(chosen, { model: isModelBuiltIn ? undefined : asked, effort });
      const model = real?.id ?? asked;
      const target = endpoint && targetOf(endpoint, model);
      await ledger.admit({ tenant, providerId: provider.manifest.id, limits, target });
      return model;
    },
    settle: (tenant, execution) => ledger.settle(tenant, execution),
    async begin(work) {
      const { tenant, execution, provider } = work;
      if (callsNoModel(provider)) return NO_METER;
      const chosen = await directory.choose(work).catch(failExecution);
      // Its endpoint may have been deleted since it was admitted, and then its caps would not hold.
      if (!chosen) {
        const { limits } = execution.effectiveConfig;
        await ledger
          .admit({ tenant, providerId: provider.manifest.id, limits, target: undefined })
          .catch(failExecution);
      }
      // The connection is judged too, but a harness would try that again for minutes.
      const refusal = chosen && (await upstream.whyPrivate(chosen.keyed.endpoint));
      if (refusal) throw new ProtocolError('MODEL_UNAVAILABLE', refusal);
      const model = await realModels.choose(chosen, { model: work.model }).catch(failExecution);
      const account = await ledger.openAccount(tenant, execution);
      return chosen ? meterCalls(work, account, chosen, model) : meterReports(work, account);
    },
  };

  return {
    gateway,
    handlers: endpointHandlers(directory, upstream),
    async close() {
      await Promise.all([...sessions.values()].map((session) => session.end()).concat(listener.close()));
      await upstream.close();
    },
  };
}

/** What is a refusal at submit is a failure once the execution exists. */
function failExecution(error: unknown): never {
  if (!(error instanceof ProtocolError)) throw error;
  if (error.code === 'STORE_UNAVAILABLE')
    throw new ProtocolError('INTERRUPTED', error.message, { cause: error });
  const code = error.code === 'BUDGET_EXHAUSTED' ? 'LIMIT_EXCEEDED' : 'MODEL_UNAVAILABLE';
  throw new ProtocolError(code, error.message, { details: error.details });
}

function callsNoModel({ settings }: Provider): boolean {
  return settings?.modelApis?.length === 0;
}
