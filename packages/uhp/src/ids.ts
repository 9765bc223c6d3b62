import type { Artifact } from '@harness-runtime/protocol';
import { notFound } from './errors.ts';
import { BASE_PATH } from './route.ts';

// Each id is a native one under another prefix, so work that began on the native API has its ids with nothing stored.

/** A question ends a response, so an execution is several of them. `part` counts those before this one. */
export interface ResponseKey {
  executionId: string;
  part: number;
}

export function responseIdOf({ executionId, part }: ResponseKey): string {
  return `resp_${stemOf(executionId)}${part > 0 ? `_${part}` : ''}`;
}

/** Throws `response_not_found`. */
export function parseResponseId(id: string, param?: string): ResponseKey {
  const [, stem, part = '0'] = /^resp_([a-z\d]{1,64})(?:_([1-9]\d{0,8}))?$/.exec(id) ?? [];
  if (!stem) throw notFound('response', id, param);
  return { executionId: `exec_${stem}`, part: Number(part) };
}

export function sessionIdOf(conversationId: string): string {
  return `hsess${stemOf(conversationId)}`;
}

/** Gives the conversation's id. Throws `session_not_found`. */
export function parseSessionId(id: string): string {
  const [, stem] = /^hsess([a-z\d]{1,64})$/.exec(id) ?? [];
  if (!stem) throw notFound('session', id);
  return `conv_${stem}`;
}

export function containerIdOf(conversationId: string): string {
  return `cntr_${stemOf(conversationId)}`;
}

/** Gives the conversation's id. Throws `file_not_found`. */
export function parseContainerId(id: string): string {
  const [, stem] = /^cntr_([a-z\d]{1,64})$/.exec(id) ?? [];
  if (!stem) throw notFound('file', id);
  return `conv_${stem}`;
}

/** An upload keeps its native id, which has the same prefix. */
export function artifactFileIdOf({ executionId, id }: Pick<Artifact, 'id' | 'executionId'>): string {
  return `file_${stemOf(executionId)}_${stemOf(id)}`;
}

/** Nothing for an id that is not an artifact's, such as that of an upload. */
export function parseArtifactFileId(id: string): Pick<Artifact, 'id' | 'executionId'> | undefined {
  const [, execution, artifact] = /^file_([a-z\d]{1,64})_([a-z\d]{1,64})$/.exec(id) ?? [];
  return artifact ? { id: `art_${artifact}`, executionId: `exec_${execution}` } : undefined;
}

/** How a citation, and a turn, point to a file that was produced. */
export function fileReferenceOf(
  conversationId: string,
  artifact: Pick<Artifact, 'id' | 'executionId' | 'name'>,
): { container_id: string; file_id: string; filename: string; download_url: string } {
  const [container, file] = [containerIdOf(conversationId), artifactFileIdOf(artifact)];
  return {
    container_id: container,
    file_id: file,
    filename: artifact.name,
    download_url: `${BASE_PATH}/v1/containers/${container}/files/${file}/content`,
  };
}

/** A native id without its prefix. */
export function stemOf(id: string): string {
  return id.slice(id.indexOf('_') + 1);
}
