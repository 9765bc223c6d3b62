import { PageQuerySchema } from '../pages.ts';
import type { Route } from '../routes.ts';
import { ACCESS_ROUTES } from './access.ts';
import { CONNECTION_ROUTES } from './connections.ts';
import { ENDPOINT_ROUTES } from './endpoints.ts';
import { ENVIRONMENT_ROUTES } from './environments.ts';
import { ERASURE_ROUTES } from './erasures.ts';
import { GIT_ROUTES } from './git.ts';
import { OPERATIONS_ROUTES } from './operations.ts';
import {
  ProfilePageSchema,
  ProfileSchema,
  SaveProfileRequestSchema,
  UploadedFileSchema,
  WorkspacePageSchema,
  WorkspaceQuerySchema,
} from './schemas.ts';
import { SIGN_IN_ROUTES } from './sign-in.ts';
import { USAGE_ROUTES } from './usage.ts';
import { WEBHOOK_ROUTES } from './webhooks.ts';

/** The routes that this implementation serves beyond the portable ones, by operation id. */
export const DEPLOYMENT_ROUTES = {
  uploadFile: {
    method: 'POST',
    path: '/v1/files',
    tag: 'Files',
    summary: 'Upload a file',
    description:
      'Takes one multipart part named `file`. A file over the limit is refused whole, and never cut short.',
    upload: true,
    status: 201,
    reply: UploadedFileSchema,
    errors: ['PAYLOAD_TOO_LARGE', 'STORAGE_EXHAUSTED'],
  },
  deleteFile: {
    method: 'DELETE',
    path: '/v1/files/{id}',
    tag: 'Files',
    summary: 'Delete an upload',
    description: 'Executions that were given the file keep their own copy.',
    status: 204,
    errors: ['NOT_FOUND'],
  },
  downloadArtifact: {
    method: 'GET',
    path: '/v1/executions/{id}/files/{path}',
    tag: 'Files',
    summary: 'Download a file as an execution left it',
    description:
      'This is what the `uri` of an artifact names. Later changes to the workspace do not reach it.',
    status: 200,
    download: { mediaType: '*/*', ranges: true },
    errors: ['NOT_FOUND'],
  },
  downloadPatch: {
    method: 'GET',
    path: '/v1/executions/{id}/patch',
    tag: 'Files',
    summary: 'Download the changes of an execution',
    description:
      'Gives what changed in the workspace during a finished execution, for `git apply`. It is empty if nothing did.',
    status: 200,
    download: { mediaType: 'text/x-diff' },
    errors: ['NOT_FOUND', 'INVALID_STATE'],
  },
  listWorkspace: {
    method: 'GET',
    path: '/v1/conversations/{id}/files',
    tag: 'Files',
    summary: 'List the workspace',
    description: 'Gives the files of the workspace as it is now.',
    query: WorkspaceQuerySchema,
    status: 200,
    reply: WorkspacePageSchema,
    errors: ['NOT_FOUND'],
  },
  downloadWorkspaceFile: {
    method: 'GET',
    path: '/v1/conversations/{id}/files/{path}',
    tag: 'Files',
    summary: 'Download a file of the workspace',
    description:
      'Gives any file as it is now, ignored ones included. A link that leads out of the workspace is 404.',
    status: 200,
    download: { mediaType: '*/*', ranges: true },
    errors: ['NOT_FOUND', 'INVALID_STATE'],
  },
  downloadArchive: {
    method: 'GET',
    path: '/v1/conversations/{id}/archive',
    tag: 'Files',
    summary: 'Download the workspace as a zip',
    description: 'Streams the files that the listing gives.',
    status: 200,
    download: { mediaType: 'application/zip' },
    errors: ['NOT_FOUND', 'INVALID_STATE'],
  },
  createProfile: {
    method: 'POST',
    path: '/v1/profiles',
    tag: 'Profiles',
    summary: 'Save a profile under a new id',
    description: 'The config is checked against the provider now, as for an execution.',
    body: SaveProfileRequestSchema,
    versioned: true,
    status: 201,
    reply: ProfileSchema,
    errors: ['NOT_FOUND', 'PROVIDER_NOT_FOUND', 'STORAGE_EXHAUSTED', 'CAPABILITY_UNSUPPORTED'],
  },
  saveProfile: {
    method: 'PUT',
    path: '/v1/profiles/{id}',
    tag: 'Profiles',
    summary: 'Save a profile under an id of your choice',
    description:
      'Creates it, or replaces the whole of it. A skill given by name alone, or an MCP server given as `{}`, keeps what was saved. Executions that are already accepted keep what they had.',
    body: SaveProfileRequestSchema,
    versioned: true,
    status: 200,
    reply: ProfileSchema,
    errors: ['NOT_FOUND', 'PROVIDER_NOT_FOUND', 'STORAGE_EXHAUSTED', 'CAPABILITY_UNSUPPORTED'],
  },
  listProfiles: {
    method: 'GET',
    path: '/v1/profiles',
    tag: 'Profiles',
    summary: 'List profiles',
    description: "Gives the caller's profiles, newest first.",
    query: PageQuerySchema,
    status: 200,
    reply: ProfilePageSchema,
  },
  getProfile: {
    method: 'GET',
    path: '/v1/profiles/{id}',
    tag: 'Profiles',
    summary: 'Get a profile',
    description: 'Gives it without its secrets.',
    versioned: true,
    status: 200,
    reply: ProfileSchema,
    errors: ['NOT_FOUND'],
  },
  deleteProfile: {
    method: 'DELETE',
    path: '/v1/profiles/{id}',
    tag: 'Profiles',
    summary: 'Delete a profile',
    description: 'Executions that are already accepted keep what they had.',
    versioned: true,
    status: 204,
    errors: ['NOT_FOUND'],
  },
  ...ENVIRONMENT_ROUTES,
  ...GIT_ROUTES,
  ...ACCESS_ROUTES,
  ...ERASURE_ROUTES,
  ...SIGN_IN_ROUTES,
  ...ENDPOINT_ROUTES,
  ...USAGE_ROUTES,
  ...WEBHOOK_ROUTES,
  ...OPERATIONS_ROUTES,
  ...CONNECTION_ROUTES,
} as const satisfies Record<string, Route>;

export type DeploymentOperationId = keyof typeof DEPLOYMENT_ROUTES;
