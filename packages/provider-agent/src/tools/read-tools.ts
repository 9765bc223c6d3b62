import { resolve } from 'node:path';
import { z } from 'zod';
import type { Found } from '../worker/file-operations.ts';
import { namesIn, PathSchema, pathInput } from './path-input.ts';
import { defineTool, type Outcome, type PreparedCall, type ToolContext, type Tools } from './tool.ts';

export const MAX_FILE_BYTES = 8 * 2 ** 20;

const Folder = PathSchema.default('.');

export function readTools({ host, worker, skillsFolder, maxOutputLength: maxLength }: ToolContext): Tools {
  async function reading(
    input: { path: string },
    run: (path: string, signal: AbortSignal) => Promise<Outcome>,
  ): Promise<PreparedCall> {
    const located = await pathInput(input.path, host);
    const isInSkill = (name: string): boolean => resolve(host.workspace, name).startsWith(`${skillsFolder}/`);
    return {
      input: { ...input, ...located },
      exempt: namesIn(located).every(isInSkill),
      run: ({ signal }) => run(located.path, signal),
    };
  }

  return {
    read: defineTool({
      kind: 'read',
      description: 'Reads a text file. For a long one, give offset (the first line, from 1) and limit.',
      inputSchema: z.object({
        path: PathSchema,
        offset: z.int().min(1).optional(),
        limit: z.int().min(1).optional(),
      }),
      prepare: (input) =>
        reading(input, async (path, signal) => {
          const file = await worker.request('read', { path, maxBytes: MAX_FILE_BYTES }, { signal });
          if (!file) throw new Error(`There is no file ${path}.`);
          return { output: pageOf(file.text, input, maxLength) };
        }),
    }),
    list: defineTool({
      kind: 'read',
      description: 'Lists one folder. The names of folders end in a slash.',
      inputSchema: z.object({ path: Folder }),
      prepare: (input) =>
        reading(input, async (path, signal) =>
          report(await worker.request('list', { path, maxLength }, { signal }), 'The folder is empty.'),
        ),
    }),
    glob: defineTool({
      kind: 'read',
      description:
        'Finds files under path by a glob such as src/**/*.ts. One with no slash matches at any depth.',
      inputSchema: z.object({ pattern: z.string().min(1), path: Folder }),
      prepare: (input) =>
        reading(input, async (path, signal) => {
          const search = { path, glob: input.pattern, maxLength };
          return report(await worker.request('search', search, { signal }), 'No file matches.');
        }),
    }),
    grep: defineTool({
      kind: 'read',
      description:
        'Finds lines by a JavaScript regular expression, in a file or under a folder. glob picks the files.',
      inputSchema: z.object({
        pattern: z.string().min(1),
        path: Folder,
        glob: z.string().optional(),
        ignore_case: z.boolean().optional(),
      }),
      prepare: (input) =>
        reading(input, async (path, signal) => {
          const { pattern, glob, ignore_case: ignoreCase } = input;
          const search = { path, pattern, glob, ignoreCase, maxLength };
          return report(await worker.request('search', search, { signal }), 'No line matches.');
        }),
    }),
  };
}

function report({ lines, complete }: Found, ifNone: string): Outcome {
  return {
    output: [...lines, ...(complete ? [] : ['[There are more. Narrow it down.]'])].join('\n') || ifNone,
  };
}

function pageOf(text: string, range: { offset?: number; limit?: number }, maxLength: number): string {
  if (text === '') return '[The file is empty.]';
  const lines = text.split(/(?<=\n)/);
  const { offset = 1, limit = lines.length } = range;
  if (offset > lines.length) throw new Error(`The file has only ${lines.length} lines.`);
  let page = '';
  let last = offset - 1;
  for (const line of lines.slice(last, last + limit)) {
    if (page !== '' && page.length + line.length > maxLength) break;
    page += line.length > maxLength ? `${line.slice(0, maxLength)} [The line is cut here.]\n` : line;
    last++;
  }
  if (last === lines.length) return page;
  return `${page}[These are lines ${offset} to ${last} of ${lines.length}. Go on with offset ${last + 1}.]`;
}
