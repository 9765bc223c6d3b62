import { join, resolve } from 'node:path';
import type { SessionHost } from '@harness-runtime/core';
import type { ToolCall } from '@harness-runtime/protocol';
import { field } from './messages.ts';

/** How a harness takes Agent Skills. */
export interface SkillSupport {
  /** Where it looks for them, under its home. */
  folder: string;
  /** The tool that loads one. */
  tool?: string | undefined;
}

/** True for a call that loads a skill or reads only skills' files, under every name that those files have. */
export function opensSkill(
  { name, kind, input }: ToolCall,
  { folder, tool }: SkillSupport,
  { home, workspace }: Pick<SessionHost, 'home' | 'workspace'>,
): boolean {
  if (kind !== 'read') return kind === 'other' && name === tool;
  const inside = `${join(home, folder)}/`;
  return [field(input, 'paths') ?? field(input, 'path')]
    .flat()
    .every((path) => typeof path === 'string' && resolve(workspace, path).startsWith(inside));
}
