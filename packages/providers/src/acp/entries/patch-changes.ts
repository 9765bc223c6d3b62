import type { Diff } from '../messages.ts';

const PATCH_HEADER = /^\s*\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/s;

/** For each file that a patch names, the lines of its hunks before and after. */
export function changesIn(patch: string): Diff[] {
  const changes: Diff[] = [];
  for (const line of patch.split('\n')) {
    const [, action, path] = line.match(PATCH_HEADER) ?? [];
    const change = changes.at(-1);
    if (path) {
      changes.push({
        type: 'diff',
        path: path.trim(),
        oldText: action === 'Add File' ? null : '',
        newText: '',
      });
    } else if (change) {
      if (/^[ -]/.test(line)) change.oldText = `${change.oldText ?? ''}${line.slice(1)}\n`;
      if (/^[ +]/.test(line)) change.newText += `${line.slice(1)}\n`;
    }
  }
  return changes;
}
