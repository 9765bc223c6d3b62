import { z } from 'zod';
import { DEPLOYMENT_ROUTES } from '../src/deployment/index.ts';
import {
  ActionSchema,
  ArtifactSchema,
  ConfigSchema,
  EventSchema,
  ManifestSchema,
  MockOptionsSchema,
  ProblemSchema,
  ROUTES,
  type Route,
} from '../src/index.ts';

const routes: Route[] = Object.values({ ...ROUTES, ...DEPLOYMENT_ROUTES });
const published = [
  ...routes.flatMap(({ body, reply }) => [body ?? [], reply ?? []].flat()),
  ...[
    ActionSchema,
    ArtifactSchema,
    ConfigSchema,
    EventSchema,
    ManifestSchema,
    MockOptionsSchema,
    ProblemSchema,
  ],
];

/** The schemas that get a file of their own, by their name in the OpenAPI document. */
export const PUBLISHED_SCHEMAS: Record<string, z.ZodType> = Object.fromEntries(
  published.map((schema) => [schema.meta()?.id, schema]),
);

/** A file that stands alone: whatever it refers to is in its own `$defs`. */
export function jsonSchemaText(title: string, schema: z.ZodType): string {
  // The output side would forbid the extra fields that a reply may gain.
  const { $schema, ...rest } = z.toJSONSchema(schema, {
    io: 'input',
    override({ jsonSchema }) {
      // JSON Schema has no such format, so strict validators refuse the file. The pattern beside it says the same.
      if (jsonSchema.format === 'base64') delete jsonSchema.format;
    },
  });
  if (rest.$defs?.JsonValue) {
    // Zod spells the recursion out under a made-up name. A schema with no rule says the same.
    const { $ref = '', description } = rest.$defs.JsonValue;
    rest.$defs.JsonValue = { description };
    delete rest.$defs[$ref.replace('#/$defs/', '')];
  }
  return `${JSON.stringify({ $schema, title, ...rest }, null, 2)}\n`;
}
