import { type EventData, type EventDraft, type Execution, ProtocolError } from '@harness-runtime/protocol';
import { messageOf } from '@harness-runtime/util/internal';
import { newId } from '../log/ids.ts';
import type { Attachment, BegunExecution } from '../ports/deployment.ts';
import type { Services } from '../services.ts';

const NOTHING: BegunExecution = { attachments: [], baseline: Promise.resolve() };

/** Its `baseline` never rejects: a turn is worth running even where its changes cannot be measured. */
export async function beginFiles({ files, logger }: Services, execution: Execution): Promise<BegunExecution> {
  if (!files) return NOTHING;
  const { attachments, baseline } = await files.beginExecution(execution).catch((cause) => {
    throw new ProtocolError('PROVIDER_ERROR', `Could not prepare the workspace: ${messageOf(cause)}`, {
      cause,
    });
  });
  return {
    attachments,
    baseline: baseline.catch((err) =>
      logger.error({ err, executionId: execution.id }, 'could not take a snapshot'),
    ),
  };
}

/** Puts the paths in the log, for the application and for the transcript of a later harness. */
export function attachmentNotices(attachments: readonly Attachment[]): EventData<'notice'>[] {
  const paths = attachments.map(({ path }) => JSON.stringify(path)).join(', ');
  return paths
    ? [{ code: 'FILES_ATTACHED', message: `The attached files are in the workspace as ${paths}.` }]
    : [];
}

/** The events that tell what an execution left. They share the commit of its terminal event, so none is ever repeated. */
export async function closingEvents(
  { files, logger }: Services,
  execution: Pick<Execution, 'id' | 'conversationId'>,
  stopped: AbortSignal,
): Promise<EventDraft[]> {
  if (!files) return [];
  const executionId = execution.id;
  try {
    const { artifacts, notices = [] } = await files.endExecution(execution, stopped);
    const createdAt = new Date().toISOString();
    const drafts = artifacts.map(
      (artifact): EventDraft => ({
        type: 'artifact.created',
        data: { id: newId('art'), executionId, ...artifact, createdAt },
      }),
    );
    return [...drafts, ...notices.map((data): EventDraft => ({ type: 'notice', data }))];
  } catch (err) {
    logger.error({ err, executionId }, 'could not take a snapshot');
    const message = `The changes of this execution could not be recorded, so it has no patch: ${messageOf(err)}`;
    return [{ type: 'notice', data: { code: 'SNAPSHOT_FAILED', message } }];
  }
}
