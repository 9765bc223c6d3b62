import { z } from 'zod';
import { CountSchema, IdSchema, MetadataSchema, TimeSchema } from '../common.ts';
import { ConfigSchema, EffectiveConfigSchema } from '../config.ts';
import { nextCursor, PageQuerySchema } from '../pages.ts';

export const UploadedFileSchema = z
  .object({
    id: IdSchema.describe('What `fileId` names in the input of an execution.'),
    name: z.string().min(1).describe('The name that it gets in the workspace.'),
    mediaType: z.string().min(1).describe('Its media type.'),
    bytes: CountSchema.describe('Its size in bytes.'),
  })
  .meta({ id: 'UploadedFile', description: 'A file that executions can take as input.' });
export type UploadedFile = z.infer<typeof UploadedFileSchema>;

export const WorkspacePageSchema = z
  .object({
    files: z
      .array(
        z.object({
          path: z.string().min(1).describe('Its path in the workspace.'),
          kind: z
            .enum(['file', 'link'])
            .describe('A link is listed, and never followed out of the workspace.'),
          bytes: CountSchema.describe('Its size in bytes.'),
        }),
      )
      .describe(
        'In order of path. Ignored and dependency folders are left out, and can still be read by path.',
      ),
    nextCursor,
  })
  .meta({ id: 'WorkspacePage', description: 'A page of the files in a workspace, as it is now.' });
export type WorkspacePage = z.infer<typeof WorkspacePageSchema>;

export const WorkspaceQuerySchema = PageQuerySchema.extend({
  cursor: z.string().min(1).max(8192).optional().describe('The `nextCursor` of the page before.'),
});

const name = z.string().min(1).max(256).optional().describe('A name to show to people.');
const providerId = IdSchema.describe('The provider that runs its executions.');
const environmentId = IdSchema.optional().describe(
  'The environment of a conversation that names none, when this profile runs in it.',
);

export const SaveProfileRequestSchema = z
  .strictObject({
    name,
    providerId,
    environmentId,
    config: ConfigSchema.optional(),
    metadata: MetadataSchema.optional(),
  })
  .meta({
    id: 'SaveProfileRequest',
    description: 'A provider with its config, to start executions by `profileId`.',
  });
export type SaveProfileRequest = z.infer<typeof SaveProfileRequestSchema>;

export const ProfileSchema = z
  .object({
    id: IdSchema.describe('What `profileId` names.'),
    name,
    providerId,
    environmentId,
    config: EffectiveConfigSchema,
    metadata: MetadataSchema,
    createdAt: TimeSchema.describe('When it was first saved.'),
    updatedAt: TimeSchema.describe('When it was last saved.'),
  })
  .meta({
    id: 'Profile',
    description: 'A saved provider and config. Secrets and the files of skills are not shown.',
  });
export type Profile = z.infer<typeof ProfileSchema>;

export const ProfilePageSchema = z
  .object({ profiles: z.array(ProfileSchema).describe('The items of this page, newest first.'), nextCursor })
  .meta({ id: 'ProfilePage', description: 'A page of profiles.' });
export type ProfilePage = z.infer<typeof ProfilePageSchema>;
