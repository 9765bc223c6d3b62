import { CountSchema } from '@harness-runtime/protocol/internal';
import { z } from 'zod';
import { TurnSchema } from '../responses/index.ts';

const seconds = (description: string): z.ZodInt => z.int().describe(`${description}, in Unix seconds.`);
const sessionId = z.string().describe("The session's id, which begins with `hsess`.");

export const SessionSchema = z
  .object({
    id: sessionId,
    object: z.literal('session').describe('The type of this object.'),
    harness_id: z.string().describe('The harness of its latest turn.'),
    title: z.string().describe('The opening words of its first task.'),
    status: z.string().describe('The status of its latest turn.'),
    created_at: seconds('When it began'),
    updated_at: seconds('When its latest turn last changed'),
    branched_from: z
      .object({
        response_id: z.string().describe('The last response that it inherited.'),
        session_id: z.string().describe('The session of that response.'),
        turn: z.int().optional().describe('The place of that response in its session, from 1.'),
      })
      .optional()
      .describe('Where it came from, if it is a branch.'),
  })
  .meta({ id: 'Session', description: 'A conversation that has had a turn, on either API.' });
export type Session = z.infer<typeof SessionSchema>;

export const SessionQuerySchema = z.object({
  limit: z.int().min(1).max(100).default(20).describe('The most sessions to return.'),
  cursor: z.string().max(512).optional().describe('The `next_cursor` of the page before. Empty is absent.'),
  harness: z.string().optional().describe('Only the sessions of the harness with this id.'),
});

export const SessionPageSchema = z
  .object({
    sessions: z.array(SessionSchema).describe('Newest first. There may be few even when more follow.'),
    next_cursor: z.string().nullable().describe('The `cursor` of the next page; null on the last.'),
  })
  .meta({ id: 'SessionPage', description: 'A page of sessions.' });
export type SessionPage = z.infer<typeof SessionPageSchema>;

const turns = z.array(TurnSchema).describe('Oldest first, imported ones included.');

export const TurnListSchema = z
  .object({ session_id: sessionId, turns })
  .meta({ id: 'TurnList', description: 'The transcript of a session.' });

export const CancelledSessionSchema = z
  .object({
    id: sessionId,
    status: SessionSchema.shape.status,
    cancelled: z.boolean().describe('Whether there was anything to stop.'),
  })
  .meta({ id: 'CancelledSession', description: 'The session, stopping or idle.' });

export const DeletedSessionSchema = z
  .object({
    id: sessionId,
    object: SessionSchema.shape.object,
    deleted: z.literal(true).describe('It is gone.'),
  })
  .meta({ id: 'DeletedSession', description: 'The session is gone.' });

export const FileSchema = z
  .object({
    id: z.string().describe("The file's id, which begins with `file_`."),
    object: z.literal('file').describe('The type of this object.'),
    filename: z.string().describe("An upload's name, or an artifact's path in the working directory."),
    bytes: CountSchema.optional().describe('Its size in bytes.'),
    created_at: seconds('When it was stored'),
    container_id: z.string().optional().describe('For an artifact, the container to download it from.'),
  })
  .meta({ id: 'File', description: 'An upload, or a file as a turn left it.' });
export type FileObject = z.infer<typeof FileSchema>;

const files = z
  .array(FileSchema)
  .describe('Newest first. A file that several turns changed is there once for each of them.');

export const FileListSchema = z
  .object({ files })
  .meta({ id: 'FileList', description: 'The artifacts of every turn of a session.' });

export const ShareRequestSchema = z
  .object({ enabled: z.boolean().default(true).describe('False revokes the link, as `DELETE` does.') })
  .meta({ id: 'ShareRequest', description: 'Whether the session is to be shared.' });

export const ShareSchema = z
  .object({
    id: z.string().describe('The secret part of the link. Empty when there was none to revoke.'),
    object: z.literal('session.share').describe('The type of this object.'),
    url: z.string().describe("The view's address, to append to the base URL. Empty when `id` is."),
    enabled: z.boolean().describe('Whether the link works.'),
  })
  .meta({ id: 'Share', description: 'A link to the read-only view of a session.' });
export type Share = z.infer<typeof ShareSchema>;

export const SharedViewQuerySchema = z.object({
  id: z.string().describe("The share's id. It is in the query so that the request log does not hold it."),
});

export const SharedViewSchema = z.object({ session: SessionSchema, turns, files }).meta({
  id: 'SharedView',
  description: 'A session as it is now. It names the files, without their bytes.',
});
