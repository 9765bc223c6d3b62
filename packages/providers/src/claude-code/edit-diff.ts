import { z } from 'zod';
import { fileDiff } from '../shared/file-diff.ts';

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
  return fileDiff(path, 'originalFile' in change ? change.originalFile : undefined, textAfter(change));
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
