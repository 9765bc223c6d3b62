import type { Artifact } from '@harness-runtime/protocol';
import type { Call, RouteHandler } from '@harness-runtime/server';
import type { UhpContext } from '../context.ts';
import { envelopeOf, insteadOf, notFound, UhpError } from '../errors.ts';
import { artifactFileIdOf, containerIdOf, parseArtifactFileId, parseContainerId } from '../ids.ts';
import { secondsOf } from '../responses/index.ts';
import { answer } from '../route.ts';
import { SESSION_ROUTES } from './routes.ts';
import type { FileObject } from './schemas.ts';
import { requireRecord, type SessionRecord } from './session-record.ts';

const PAGE_SIZE = 1000;

export async function listFiles(
  call: Call,
  { conversation, executions }: SessionRecord,
): Promise<FileObject[]> {
  const files: FileObject[] = [];
  for (const { id } of executions) {
    for await (const artifact of storedArtifacts(call, id)) {
      const { bytes } = artifact.metadata;
      files.push({
        id: artifactFileIdOf(artifact),
        object: 'file',
        filename: artifact.name,
        ...(typeof bytes === 'number' && { bytes }),
        created_at: secondsOf(artifact.createdAt),
        container_id: containerIdOf(conversation.id),
      });
    }
  }
  return files;
}

/** A provider may also describe artifacts whose bytes this server does not have. Those are no files. */
async function* storedArtifacts({ runtime }: Call, executionId: string): AsyncGenerator<Artifact> {
  let cursor: string | undefined;
  do {
    const page = await runtime.listArtifacts(executionId, { cursor, limit: PAGE_SIZE });
    yield* page.artifacts.filter(({ uri }) => uri?.startsWith(`/v1/executions/${executionId}/files/`));
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
}

/** The artifact that the path names. Throws `file_not_found`. */
async function requireArtifact(call: Call): Promise<Artifact> {
  const { id: containerId = '', fileId = '' } = call.parameters;
  const missing = notFound('file', fileId);
  const wanted = parseArtifactFileId(fileId);
  if (!wanted) throw missing;
  const execution = await call.runtime
    .getExecution(wanted.executionId)
    .catch(insteadOf('NOT_FOUND', missing));
  if (execution.conversationId !== parseContainerId(containerId)) throw missing;
  for await (const artifact of storedArtifacts(call, execution.id))
    if (artifact.id === wanted.id) return artifact;
  throw missing;
}

export function fileHandlers({ native }: UhpContext): RouteHandler[] {
  async function upload(call: Call): Promise<FileObject> {
    const { id, name, bytes } = await native(call, 'uploadFile');
    return { id, object: 'file', filename: name, bytes, created_at: Math.floor(Date.now() / 1000) };
  }

  async function download(call: Call): Promise<Response> {
    const artifact = await requireArtifact(call);
    const parameters = { id: artifact.executionId, path: artifact.name };
    const reply = await native(call, 'downloadArtifact', { parameters }).catch(
      insteadOf('NOT_FOUND', notFound('file', artifactFileIdOf(artifact))),
    );
    reply.headers.set('x-frame-options', 'DENY');
    if (reply.status !== 416) return reply;
    const { message } = (await reply.json()) as { message: string };
    return Response.json(envelopeOf(new UhpError('invalid_input', message), call.request), reply);
  }

  async function preview(call: Call): Promise<never> {
    await requireArtifact(call);
    throw new UhpError(
      'preview_unavailable',
      'This server makes no PDF previews. Download the content instead.',
    );
  }

  return [
    answer(SESSION_ROUTES.uploadFile, upload),
    answer(SESSION_ROUTES.listSessionFiles, async (call) => ({
      files: await listFiles(call, await requireRecord(call)),
    })),
    answer(SESSION_ROUTES.downloadSessionArchive, async (call) =>
      native(call, 'downloadArchive', { parameters: { id: (await requireRecord(call)).conversation.id } }),
    ),
    answer(SESSION_ROUTES.downloadContainerFile, download),
    answer(SESSION_ROUTES.previewContainerFile, preview),
  ];
}
