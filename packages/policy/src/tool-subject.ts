import type { ToolCall } from '@harness-runtime/protocol';
import { checkLength, MAX_SUBJECT_LENGTH } from './budget.ts';
import { matchesGlob } from './glob.ts';
import { type Subject, subjectOf } from './subject.ts';

export function toolSubject({ kind, name }: ToolCall): Subject {
  checkLength(name);
  const folded = foldName(name);
  const matches = (glob: string): boolean => matchesGlob(glob, name);
  return subjectOf(kind, {
    isAllowedBy: matches,
    isRestrictedBy: (glob) => matches(glob) || matchesGlob(foldName(glob), folded),
  });
}

/** `mcp__server__tool` is also named by `mcp__server` and by `tool`. */
export function isAmong(tools: readonly string[], call: ToolCall): boolean {
  if (call.name.length > MAX_SUBJECT_LENGTH) return tools.length > 0;
  if (call.kind !== 'mcp') return tools.includes(call.name);
  const name = foldName(call.name);
  return tools
    .map(foldName)
    .some((tool) => name === tool || name.startsWith(`${tool}__`) || name.endsWith(`__${tool}`));
}

/** Each harness puts `_` for the characters that its vendor refuses in a name, and they differ in which. */
function foldName(name: string): string {
  return name.replace(/[^\w*?]/g, '_').toLowerCase();
}
