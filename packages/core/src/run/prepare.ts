import { failedCheckText, followUpText, inputText } from '@harness-runtime/formats/internal';
import {
  type Action,
  type EventData,
  type Execution,
  ProtocolError,
  supports,
} from '@harness-runtime/protocol';
import { untilAborted } from '@harness-runtime/util/internal';
import type { Meter, MeteredWork } from '../ports/gateway.ts';
import type { Turn, TurnImage } from '../ports/provider.ts';
import { buildPrompt } from '../prompt/prompt.ts';
import { hasReadOnlyWorkspace } from '../providers/registry.ts';
import { attachmentNotices, beginFiles } from './execution-files.ts';
import type { OptionalServers } from './optional-servers.ts';
import type { RunParts } from './parts.ts';
import type { History } from './refused-history.ts';
import { choicesLeft, sessionConfigOf } from './run-config.ts';
import type { AcquiredSession } from './session-pool.ts';
import { unsavedWritesNotice } from './unsaved-writes.ts';

interface Preparation extends Pick<MeteredWork, 'stop' | 'notify' | 'hasFallback'> {
  execution: Execution;
  /** The most that the harness may be given of the earlier turns. */
  history: History;
  /** Present when the attempt takes up a suspension. */
  resolved: readonly Action[] | undefined;
  /** The task is finished, and this turn only brings added input or the failure of a check. */
  isFollowUp: boolean;
  /** The ids of the added input that this attempt's prompt brings. Those that are undelivered are put in it. */
  carried: Set<string>;
  servers: OptionalServers;
  signal: AbortSignal;
  /** Called as soon as there is a meter, which must be ended even if the rest fails. */
  onMeter(meter: Meter | undefined): void;
  onLimit(error: unknown): void;
}

export interface Prepared extends AcquiredSession {
  input: string;
  prompt: string;
  images: TurnImage[];
  added: NonNullable<Turn['added']>;
  disabledTools: string[];
  /** The sandbox keeps the harness from writing to the workspace. */
  isReadOnly: boolean;
  /** No tool runs before it resolves. */
  baseline: Promise<void>;
  /** What the harness is in fact given of the earlier turns. */
  history: History;
  notices: EventData<'notice'>[];
}

/** Gets the files, the gateway, the harness and the prompt ready. Stopping at any point of it loses nothing. */
export async function prepareTurn(run: RunParts, preparation: Preparation): Promise<Prepared> {
  const { services, tenant, conversationId, progress, writer, output } = run;
  const { providers, readiness, sessions, store } = services;
  const { execution, history, resolved, isFollowUp, carried, signal, stop, notify, hasFallback, onLimit } =
    preparation;

  const provider = providers.get(execution.providerId);
  const wanted = { tenant, provider, endpointId: choicesLeft(execution, progress.reroutes)[0]?.endpoint };
  await untilAborted(readiness.assertReady(wanted), signal, 0);
  const { attachments, baseline: snapshot } = await beginFiles(services, execution);
  const config = preparation.servers.filter(
    await sessionConfigOf(store, tenant, execution, progress.reroutes, provider.settings),
  );
  const meter = await services.gateway?.begin({
    ...readiness.withCredentials(wanted),
    execution,
    model: config.model,
    onUsage: (data) => void writer.write({ type: 'usage.updated', data }, 0),
    onContinuation: (lastWords) => output.expectContinuation(lastWords),
    hasFallback,
    notify,
    stop,
  });
  preparation.onMeter(meter);
  const endpoint = meter?.endpoint;
  await services.admission?.confirm(tenant, provider, endpoint !== undefined);
  const opening = { tenant, conversationId, store, provider, config, endpoint, signal, onLimit, notify };
  const acquired = await untilAborted(
    sessions.acquire({ ...opening, withoutHistory: history !== 'native' }),
    signal,
    0,
  );
  // A fallback may be a terminal, which would run the words.
  if (progress.steers.size > 0 && !supports(provider.manifest, 'execution.steer'))
    throw new ProtocolError(
      'PROVIDER_ERROR',
      `Provider ${execution.providerId} takes no added input. Start a new execution.`,
    );
  for (const id of progress.undelivered) carried.add(id);
  const textsOf = (isCarried: boolean): string[] =>
    [...progress.steers].flatMap(([id, text]) => (carried.has(id) === isCarried ? text : []));
  const { check } = execution.effectiveConfig;
  const failure = check && progress.failedCheck && failedCheckText(check.command, progress.failedCheck);
  const added = { earlier: textsOf(false), texts: textsOf(true), failure, isFollowUp };
  const { text, hasTranscript, notices } = await buildPrompt({
    store,
    tenant,
    execution,
    provider,
    acquired,
    attachments,
    resolved,
    added,
    withoutTranscript: history === 'none',
  });
  const unsaved = await unsavedWritesNotice(run, acquired.warm);
  // A harness that takes no history, such as a terminal, would take the words for its task.
  const isTold = unsaved && (resolved || supports(provider.manifest, 'conversation.continuity'));
  const baseline = Promise.all([snapshot, acquired.host.beginTurn?.()]).then(() => {});
  // Only a harness that asks before every call, and runs no hook, can be left to think while the snapshot is taken.
  if (
    provider.manifest.capabilities['policy.enforce'] !== 'native' ||
    execution.effectiveConfig.trustWorkspace
  )
    await untilAborted(baseline, signal, 0);

  const isNative = history === 'native' && (acquired.warm || acquired.session.resumed);
  const images = attachments.flatMap(({ mediaType, image }) => (image ? { mediaType, data: image } : []));
  return {
    ...acquired,
    input: isFollowUp ? followUpText(added) : inputText(execution.input),
    prompt: isTold ? `${unsaved.message}\n\n${text}` : text,
    added,
    isReadOnly: config.mode === 'plan' && hasReadOnlyWorkspace(provider, services.host),
    images: supports(provider.manifest, 'input.image') && !isFollowUp ? images : [],
    disabledTools: config.additions?.disabledTools ?? [],
    baseline,
    history: isNative ? 'native' : hasTranscript ? 'transcript' : 'none',
    notices: [
      ...(progress.phase === 'starting' ? attachmentNotices(attachments) : []),
      ...(unsaved ? [unsaved] : []),
      ...notices,
    ],
  };
}
