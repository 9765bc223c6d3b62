import type { EndedExecution } from '@harness-runtime/core/internal';
import type { Snapshots } from '@harness-runtime/host/internal';
import { DEPLOYMENT_ROUTES } from '@harness-runtime/protocol/deployment';
import type { Bounds } from './history.ts';
import { mediaTypeOf } from './media-types.ts';

export const MAX_ARTIFACTS = 1000;
const NAMES_IN_NOTICE = 10;
const MAX_NAME_LENGTH = 300;
const SHARED = {
  code: 'WORKSPACE_SHARED',
  message:
    'Another conversation worked in this directory at the same time, so the artifacts and the patch may hold its changes too. To keep them apart, give each a clone or a fork.',
};

export async function describeChanges(
  executionId: string,
  snapshots: Snapshots,
  { before, after, skipped, wasShared }: Bounds,
): Promise<EndedExecution> {
  const changes = before === after ? [] : await snapshots.changes(before, after);
  const made = changes.filter(({ status, kind }) => status !== 'deleted' && kind === 'file');
  // What a person asked for tends to lie near the top, and what a tool generated far below it.
  if (made.length > MAX_ARTIFACTS) made.sort((a, b) => depthOf(a.path) - depthOf(b.path));
  const artifacts = made.slice(0, MAX_ARTIFACTS).map(({ path, status, bytes }) => ({
    name: path,
    mediaType: mediaTypeOf(path),
    uri: uriOf(executionId, path),
    metadata: { bytes, change: status },
  }));

  const omissions: string[] = [];
  if (made.length > MAX_ARTIFACTS) {
    omissions.push(
      `${made.length} files were made or changed, and only ${MAX_ARTIFACTS} are artifacts. The patch has all of them.`,
    );
  }
  if (skipped.length > 0) {
    const names = skipped
      .slice(0, NAMES_IN_NOTICE)
      .map((path) =>
        JSON.stringify(path.length > MAX_NAME_LENGTH ? `${path.slice(0, MAX_NAME_LENGTH)}…` : path),
      );
    omissions.push(
      `The artifacts and the patch lack the changes to ${skipped.length} of the paths, which lie outside the workspace, or were too large, unreadable or ignored before or after the execution: ${names.join(', ')}.`,
    );
  }
  const notices = omissions.length > 0 ? [{ code: 'FILES_OMITTED', message: omissions.join(' ') }] : [];
  return { artifacts, notices: wasShared && changes.length > 0 ? [...notices, SHARED] : notices };
}

function depthOf(path: string): number {
  return path.split('/').length;
}

function uriOf(executionId: string, path: string): string {
  return DEPLOYMENT_ROUTES.downloadArtifact.path
    .replace('{id}', encodeURIComponent(executionId))
    .replace('{path}', path.split('/').map(encodeURIComponent).join('/'));
}
