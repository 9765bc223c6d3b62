import { z } from 'zod';

/** Short and plain, because harnesses build tool names and folder names from it. */
const McpServerNameSchema = z
  .string()
  .regex(/^[A-Za-z0-9][A-Za-z0-9_-]{0,31}$/, 'must be 1 to 32 letters, digits, "_" or "-"');

const SkillNameSchema = z
  .string()
  .max(64)
  .regex(
    /^[a-z0-9]+(?:-[a-z0-9]+)*$/,
    'must be lower-case letters and digits, with single hyphens between them',
  )
  .describe("The skill's name, as its SKILL.md gives it.");

const path = z
  .string()
  .min(1)
  .max(1024)
  .describe("Its path in the skill's folder, with `/` and without `.` or `..`.");
const executable = z.boolean().optional().describe('Whether it may be run as a program.');

const SkillFileSchema = z.union(
  [
    z
      .strictObject({ path, content: z.string().describe('Its content, as text.'), executable })
      .meta({ id: 'TextSkillFile', description: 'A file of a skill, given as text.' }),
    z
      .strictObject({ path, data: z.base64().describe('Its bytes, in base64.'), executable })
      .meta({ id: 'BinarySkillFile', description: 'A file of a skill, given as bytes.' }),
  ],
  'must be {path, content} or {path, data}',
);
export type SkillFile = z.infer<typeof SkillFileSchema>;

export const SkillSchema = z
  .strictObject({
    name: SkillNameSchema,
    files: z
      .array(SkillFileSchema)
      .max(1000)
      .optional()
      .describe(
        'The whole folder, SKILL.md included. Left out only to pick a skill of the profile by its name.',
      ),
  })
  .meta({ id: 'Skill', description: 'An Agent Skills folder.' });
export type Skill = z.infer<typeof SkillSchema>;

const secrets = (what: string, name: RegExp, value: RegExp) =>
  z
    .record(z.string().regex(name), z.string().regex(value))
    .optional()
    .describe(`${what} They are never shown again.`);

const McpServerSchema = z
  .union(
    [
      z
        .strictObject({
          type: z
            .enum(['http', 'sse'])
            .optional()
            .describe('Streamable HTTP, the default, or the older SSE transport.'),
          url: z
            .string()
            .regex(/^https?:\/\/\S+$/, 'must begin with http:// or https://')
            .describe('The http or https URL of the server.'),
          headers: secrets('Headers for each request.', /^[\w-]+$/, /^[ -~]*$/),
        })
        .meta({ id: 'RemoteMcpServer', description: 'An MCP server that is reached by HTTP.' }),
      z
        .strictObject({
          type: z
            .literal('stdio')
            .optional()
            .describe('A program that the harness starts. Only an admin may define one.'),
          command: z.string().min(1).describe('The name or path of the program.'),
          args: z.array(z.string()).optional().describe('Its arguments, which no shell reads.'),
          env: secrets('Its environment variables.', /^[A-Za-z_]\w*$/, /^[\s\S]*$/),
          cwd: z
            .string()
            .min(1)
            .optional()
            .describe(
              'The folder that it starts in: an absolute path, or one from the workspace, which is the default.',
            ),
        })
        .meta({ id: 'StdioMcpServer', description: 'An MCP server that runs beside the harness.' }),
      // Not a strict object, which Zod would take for the intended form and blame for a mistake in either other.
      z
        .object({})
        .loose()
        .refine((server) => Object.keys(server).length === 0, { abort: true })
        .meta({ maxProperties: 0 }) as z.ZodType as z.ZodType<Record<string, never>>,
    ],
    'must be {type?, url, headers?} or {command, args?, env?, cwd?}',
  )
  .meta({
    id: 'McpServer',
    description: 'An MCP server. An empty object picks the server of that name from the profile.',
  });

export const McpServersSchema = z.record(McpServerNameSchema, McpServerSchema);

export const RecordedSkillSchema = z.object({ name: SkillNameSchema });

export const RecordedMcpServersSchema = z.record(
  z.string(),
  z.object({
    type: z.string().describe('`http`, `sse` or `stdio`.'),
    url: z.string().optional().describe('The origin of its address, since a path or a query may hold a key.'),
    command: z.string().optional().describe('The program, without its arguments.'),
  }),
);
