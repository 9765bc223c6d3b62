import { checkOutputSchema, checkTools, parseFrontMatterAhead } from '@harness-runtime/formats/internal';
import { type Execution, type StartExecutionRequest, supports } from '@harness-runtime/protocol';
import { newId } from '../log/ids.ts';
import { requireConversation } from '../log/records.ts';
import type { Caller } from '../ports/caller.ts';
import { CORE_COLLECTIONS, documentsOf } from '../ports/collections.ts';
import type { Profiles } from '../ports/deployment.ts';
import type { Dispatcher } from '../ports/dispatcher.ts';
import type { Services } from '../services.ts';
import { assertMayDefine } from './extensions.ts';
import { keyOf } from './idempotency.ts';
import { nameEndpoints } from './name-endpoints.ts';
import { preflight, providerChoicesOf, unsupportedSetting } from './preflight.ts';
import { assertAnyReady } from './provider-status.ts';

/** Refuses before anything is stored, or else queues the execution. */
export async function startExecution(
  services: Services,
  dispatcher: Dispatcher,
  caller: Caller,
  request: StartExecutionRequest,
): Promise<Execution> {
  const { store, providers, files, gateway, readiness } = services;
  const { tenant } = caller;
  const { conversationId, profileId, requiredCapabilities = [], metadata = {} } = request;
  const key = await keyOf(request, services.pace);
  // Before any check that could have changed its mind since the first time.
  const original = key && (await store.findExecution(tenant, key));
  if (original) return original;

  const conversation = await requireConversation(store, tenant, conversationId);
  await services.storage?.admit(tenant);
  const { providerId, config, additions, ...chosen } = await chooseConfig(services, caller, request);
  const environmentId = conversation.environmentId ?? chosen.environmentId;
  await parseFrontMatterAhead(config.skills ?? [], services.pace);
  const { effectiveConfig: checked, extensions } = preflight(
    services,
    providerId,
    config,
    requiredCapabilities,
  );
  const effectiveConfig = await nameEndpoints(services, tenant, providerId, checked);
  await checkOutputSchema(tenant, config.outputSchema);
  await checkTools(tenant, config.tools);
  const hasFiles = typeof request.input !== 'string' && request.input.some(({ type }) => type === 'file');
  if (hasFiles && !files) throw noFileParts();
  const choices = providerChoicesOf(providerId, effectiveConfig);
  const withoutFiles = choices.find(
    ({ providerId }) => hasFiles && !supports(providers.get(providerId).manifest, 'input.file'),
  );
  if (withoutFiles) throw noFileParts(`Provider ${withoutFiles.providerId}`);
  const remote = choices.find((each) =>
    providers.get(each.providerId).manifest.topologies.includes('remote'),
  );
  if (environmentId && remote)
    throw unsupportedSetting(
      'environmentId',
      `Provider ${remote.providerId} works on another machine, and so`,
    );
  await files?.admit?.(conversationId, caller);
  const wanted = choices.map(({ providerId, endpoint }) => ({
    tenant,
    provider: providers.get(providerId),
    endpointId: endpoint,
  }));
  for (const each of wanted) await services.admission?.admit(caller, readiness.withCredentials(each));
  if (config.check || environmentId) await services.admission?.admitCommands(caller);
  await assertAnyReady(services, dispatcher, wanted);
  const asked = providerChoicesOf(providerId, config);
  for (const [at, each] of wanted.entries()) {
    const { settings } = each.provider;
    const model = await gateway?.admit(readiness.withCredentials(each), {
      model: choices[at]?.model,
      isModelBuiltIn: asked[at]?.model === undefined && settings?.model?.isBuiltIn,
      effort: config.effort,
      limits: config.limits,
    });
    const choice = at === 0 ? effectiveConfig : effectiveConfig.fallbacks?.[at - 1];
    if (model && settings?.model && typeof choice === 'object') choice.model = model;
  }

  const id = newId('exec');
  const input =
    hasFiles && files
      ? await files.acceptInput(tenant, { id, conversationId }, request.input)
      : request.input;
  await dispatcher.recovered;
  return dispatcher.submit({ tenant, id, conversationId }, providerId, async () => {
    if (extensions.skills || extensions.mcpServers || additions) {
      const kept = { ...extensions, ...(additions && { additions }) };
      await documentsOf(store, CORE_COLLECTIONS.extensions, tenant).save(id, kept, { conversationId });
    }
    const submission = {
      conversationId,
      providerId,
      input,
      requiredCapabilities,
      effectiveConfig: {
        ...effectiveConfig,
        ...(profileId && { profileId }),
        ...(environmentId && { environmentId }),
      },
      metadata,
    };
    return store.createExecution(tenant, id, submission, key);
  });
}

function noFileParts(by?: string): Error {
  return unsupportedSetting('input', by, 'a file part in input');
}

async function chooseConfig(
  { profiles }: Services,
  caller: Caller,
  { providerId, profileId = '', config = {} }: StartExecutionRequest,
): ReturnType<Profiles['resolve']> {
  if (providerId !== undefined) {
    assertMayDefine(caller, config);
    return { providerId, config };
  }
  if (!profiles) throw unsupportedSetting('profileId');
  return profiles.resolve(caller.tenant, profileId, config);
}
