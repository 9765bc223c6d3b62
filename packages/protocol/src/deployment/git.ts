import { z } from 'zod';
import { GitCredentialsSchema } from '../conversation.ts';
import type { Route } from '../routes.ts';

const credentials = GitCredentialsSchema.optional();
const AuthorTextSchema = z
  .string()
  .max(256)
  .regex(/^ *[^<>\s\0][^<>\n\r\0]*$/, 'must be one line of text, with no < or >');

export const PushRequestSchema = z
  .strictObject({
    branch: z.string().min(1).max(255).describe('The branch of the remote, such as `agent/fix-login`.'),
    message: z
      .string()
      .min(1)
      .max(65_536)
      .regex(/^\s*[^\s\0][^\0]*$/, 'must have some text, and no NUL')
      .optional()
      .describe(
        'The message of the commit for what is uncommitted. The title of the conversation if absent.',
      ),
    author: z
      .strictObject({
        name: AuthorTextSchema.describe("The author's name."),
        email: AuthorTextSchema.describe("The author's address."),
      })
      .optional()
      .describe("The author of that commit. The server's `git` setting if absent."),
    credentials,
    allowDefaultBranch: z.boolean().optional().describe("Lets `branch` be the remote's default branch."),
  })
  .meta({ id: 'PushRequest', description: 'Where to send the work of a conversation.' });
export type PushRequest = z.infer<typeof PushRequestSchema>;

export const PushResultSchema = z
  .object({
    branch: z.string().describe('The branch of the remote.'),
    commit: z.string().describe("The commit that was pushed, which is the workspace's HEAD."),
    omitted: z
      .array(z.string())
      .optional()
      .describe(
        'Up to 100 paths whose uncommitted changes were left out although they are not ignored, such as input files and submodules.',
      ),
  })
  .meta({ id: 'PushResult', description: 'What the remote has after a push.' });
export type PushResult = z.infer<typeof PushResultSchema>;

export const FetchRequestSchema = z
  .strictObject({ credentials })
  .meta({ id: 'FetchRequest', description: 'The body is optional.' });
export type FetchRequest = z.infer<typeof FetchRequestSchema>;

export const FetchResultSchema = z
  .object({
    updated: z
      .array(
        z.object({
          branch: z.string().describe('The branch of the remote, which the agent sees as `origin/<branch>`.'),
          commit: z.string().optional().describe('The commit that it is at now. Absent if it was deleted.'),
        }),
      )
      .describe('Up to 1,000 of the branches that changed.'),
  })
  .meta({ id: 'FetchResult', description: 'What a fetch brought.' });
export type FetchResult = z.infer<typeof FetchResultSchema>;

const tag = 'Git';
const errors = [
  'NOT_FOUND',
  'INVALID_STATE',
  'STORAGE_EXHAUSTED',
  'REMOTE_REFUSED',
  'REMOTE_UNAVAILABLE',
] as const;

export const GIT_ROUTES = {
  pushConversation: {
    tag,
    method: 'POST',
    path: '/v1/conversations/{id}:push',
    summary: 'Push a branch',
    description:
      "Sends the agent's commits, and one more for what is uncommitted, to the repository that the conversation was cloned from. It never overwrites the commits of others, and a repeat is harmless.",
    body: PushRequestSchema,
    status: 200,
    reply: PushResultSchema,
    patient: true,
    errors: [...errors, 'PUSH_REJECTED'],
  },
  fetchConversation: {
    tag,
    method: 'POST',
    path: '/v1/conversations/{id}:fetch',
    summary: 'Fetch the remote branches',
    description: 'Updates the remote-tracking branches, so that the agent can rebase. It changes no file.',
    body: FetchRequestSchema,
    status: 200,
    reply: FetchResultSchema,
    patient: true,
    errors,
  },
  downloadConversationPatch: {
    tag,
    method: 'GET',
    path: '/v1/conversations/{id}/patch',
    summary: 'Download all changes of a conversation',
    description:
      "Gives the agent's work since the conversation began, for `git apply`. For a clone, the header `Harness-Base-Commit` names the commit to which it applies.",
    status: 200,
    download: { mediaType: 'text/x-diff' },
    errors: ['NOT_FOUND', 'INVALID_STATE'],
  },
} as const satisfies Record<string, Route>;
