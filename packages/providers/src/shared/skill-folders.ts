import { resolve, sep } from 'node:path';
import type { SessionConfig } from '@harness-runtime/core';
import type { SkillFile } from '@harness-runtime/protocol';
import type { Locator } from './path-names.ts';

export type Skills = NonNullable<SessionConfig['skills']>;

/** The files of one folder that holds a folder for each skill. */
export function skillTree(skills: Skills, prefix = ''): SkillFile[] {
  return skills.flatMap(({ name, files }) =>
    files.map((file) => ({ ...file, path: `${prefix}${name}/${file.path}` })),
  );
}

/** True when the path lies in the folder both as it is written and with its links followed. */
export async function liesIn(folder: string, path: string, host: Locator): Promise<boolean> {
  const target = await host.locate(path).catch(() => sep);
  return [path, target].every((name) => `${resolve(host.workspace, name)}${sep}`.startsWith(folder + sep));
}

export function textOf(file: SkillFile): string {
  return 'content' in file ? file.content : Buffer.from(file.data, 'base64').toString();
}
