import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { z } from 'zod';

/** Past this many changed lines a diff would hold up the server, so it is left out. */
const MAX_CHANGED_LINES = 2000;

const ChangeSchema = z.union([
  z.object({ type: z.literal('create'), content: z.string() }),
  z.object({ originalFile: z.string(), content: z.string() }),
  z.object({
    originalFile: z.string(),
    oldString: z.string(),
    newString: z.string(),
    replaceAll: z.boolean().optional(),
  }),
]);
type Change = z.infer<typeof ChangeSchema>;

/** Made from the file's text, since the patch that Claude Code reports has its tabs turned into spaces. */
export function editDiff(path: string, toolUseResult: unknown): string | undefined {
  const change = ChangeSchema.safeParse(toolUseResult).data;
  if (!change) return undefined;
  const name = path.replace(/^\//, '');
  const [from, before] = 'originalFile' in change ? [`a/${name}`, change.originalFile] : ['/dev/null', ''];
  const after = textAfter(change);
  // With one side empty there is nothing to search for, so any size is quick.
  const maxEditLength = before && after ? MAX_CHANGED_LINES : Number.POSITIVE_INFINITY;
  return createTwoFilesPatch(from, `b/${name}`, before, after, undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
    maxEditLength,
  });
}

function textAfter(change: Change): string {
  if ('content' in change) return change.content;
  const { originalFile, oldString, newString, replaceAll } = change;
  if (oldString === '') return newString;
  // Deleting text also takes the line feed that follows it.
  const takesLineFeed = !newString && !oldString.endsWith('\n') && originalFile.includes(`${oldString}\n`);
  const removed = takesLineFeed ? `${oldString}\n` : oldString;
  return originalFile[replaceAll ? 'replaceAll' : 'replace'](removed, () => newString);
}
