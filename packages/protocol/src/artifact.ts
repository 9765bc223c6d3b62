import { z } from 'zod';
import { IdSchema, JsonObjectSchema, TimeSchema } from './common.ts';

export const ArtifactSchema = z
  .object({
    id: IdSchema.describe('An opaque id.'),
    executionId: IdSchema.describe('The execution that produced it.'),
    name: z.string().min(1).describe('Its name; for a file, its path in the workspace.'),
    mediaType: z.string().min(1).describe('Its media type.'),
    uri: z.string().min(1).optional().describe('Where its bytes are: a URI, or a path on this server.'),
    metadata: JsonObjectSchema.describe('Further facts about it.'),
    createdAt: TimeSchema.describe('When it was recorded.'),
  })
  .meta({
    id: 'Artifact',
    description: 'Describes something that an execution produced. It holds no bytes.',
  });
export type Artifact = z.infer<typeof ArtifactSchema>;
