import type { ResponseConfig, ZodRequestBody } from '@asteasolutions/zod-to-openapi';
import { z } from 'zod';
import type { Route } from '../src/index.ts';

const FILE_EXAMPLE = 'All 12 tests pass.\n';
const BYTE_EXAMPLES: Record<string, string> = {
  '*/*': FILE_EXAMPLE,
  'text/x-diff': `diff --git a/report.md b/report.md\nnew file mode 100644\n--- /dev/null\n+++ b/report.md\n@@ -0,0 +1 @@\n+${FILE_EXAMPLE}`,
};
const BYTES = { type: 'string', format: 'binary' } as const;

export const FilePathSchema = z.string().min(1).meta({
  description:
    "The file's path in the workspace. It takes the rest of the URL: encode each segment, and keep the `/` between them.",
  example: 'docs/report.md',
});

export const RangeHeadersSchema = z.object({
  Range: z
    .string()
    .optional()
    .meta({ description: 'One range of bytes to send in place of the whole.', example: 'bytes=0-5' }),
});

export const UPLOAD_BODY: ZodRequestBody = {
  required: true,
  description: 'A form with one part, named `file`.',
  content: {
    'multipart/form-data': {
      schema: {
        type: 'object',
        required: ['file'],
        properties: {
          file: {
            ...BYTES,
            description: "The bytes. The part's `filename` is the name that they get in the workspace.",
          },
        },
      },
      example: { file: FILE_EXAMPLE },
    },
  },
};

export function downloadReplies(
  { mediaType, ranges }: NonNullable<Route['download']>,
  refusal: z.ZodType,
): Record<string, ResponseConfig> {
  if (mediaType === 'text/event-stream')
    return {
      200: {
        description: 'A stream of server-sent events.',
        content: { [mediaType]: { schema: { type: 'string' } } },
      },
    };
  const header = (description: string): { description: string; schema: { type: 'string' } } => ({
    description,
    schema: { type: 'string' },
  });
  const headers = {
    'Content-Disposition': header('`attachment`, with the name to save it under.'),
    'X-Content-Type-Options': header('Always `nosniff`, so that a browser keeps to the stated type.'),
    ...(ranges && { 'Accept-Ranges': header('Always `bytes`: a part can be asked for with `Range`.') }),
  };
  const example = BYTE_EXAMPLES[mediaType];
  return {
    200: {
      description: 'The whole content, as bytes.',
      headers,
      content: { [mediaType]: { schema: BYTES, example } },
    },
    ...(ranges && {
      206: {
        description: 'The bytes that `Range` asked for.',
        headers: { ...headers, 'Content-Range': header('Which bytes these are, as in `bytes 0-5/19`.') },
        content: { [mediaType]: { schema: BYTES, example: example?.slice(0, 6) } },
      },
      416: {
        description: 'The range begins past the end of the file.',
        content: { 'application/json': { schema: refusal } },
        headers: { 'Content-Range': header('The size of the file, as in `bytes */19`.') },
      },
    }),
  };
}
