import { join, sep } from 'node:path';
import type { DeploymentOptions } from '@harness-runtime/deployment';
import type { NoKeys } from '@harness-runtime/protocol/internal';
import { keyIn } from './endpoints.ts';
import type { ConfigSource } from './read-file.ts';
import { pathFrom } from './yaml-file.ts';

export function blobsOf(source: ConfigSource, roots: string[]): DeploymentOptions['blobs'] {
  const { content, refuse } = source;
  if (!content.blobs) return undefined;
  const { directory, s3, ...unread } = content.blobs;
  unread satisfies NoKeys;
  if (directory !== undefined && s3) refuse(['blobs'], 'takes a directory or s3, not both');
  if (directory !== undefined) {
    const path = pathFrom(source.path, directory);
    const folders = roots.map((root) => root.replace(/\{tenant\}$/, ''));
    if (folders.some((root) => holds(root, path) || holds(path, root)))
      refuse(
        ['blobs', 'directory'],
        "overlaps workspaces.roots, through which one tenant could read another's files",
      );
    return { directory: path };
  }
  const { accessKeyIdEnv, secretAccessKeyEnv, ...bucket } =
    s3 ?? refuse(['blobs'], 'needs a directory or s3');
  if (accessKeyIdEnv === undefined && secretAccessKeyEnv === undefined) return { s3: bucket };
  if (accessKeyIdEnv === undefined || secretAccessKeyEnv === undefined)
    return refuse(['blobs', 's3'], 'needs both accessKeyIdEnv and secretAccessKeyEnv, or neither');
  return {
    s3: {
      ...bucket,
      accessKeyId: keyIn(accessKeyIdEnv, source, ['blobs', 's3'], 'accessKeyIdEnv'),
      secretAccessKey: keyIn(secretAccessKeyEnv, source, ['blobs', 's3'], 'secretAccessKeyEnv'),
    },
  };
}

/** Safe to print. */
export function describeBlobs(blobs: DeploymentOptions['blobs']): string {
  if (!blobs) return 'the data directory, which no other node reaches';
  if ('directory' in blobs) return blobs.directory;
  const { bucket, prefix = '', endpoint } = blobs.s3;
  return `s3://${bucket}/${prefix}${endpoint ? ` at ${new URL(endpoint).origin}` : ''}`;
}

function holds(parent: string, path: string): boolean {
  return join(path, sep).startsWith(join(parent, sep));
}
