import type { Skill, SkillFile } from '@harness-runtime/protocol';

const MAX_FILES = 1000;
const MAX_BYTES = 8 * 1024 * 1024;

export const SKILL_TEMPLATE = `---
name: my-skill
description: What it does, and when the agent should use it.
---

Instructions for the agent.
`;

export function skillOfText(content: string): Skill {
  return { name: nameIn(content), files: [{ path: 'SKILL.md', content }] };
}

/** A browser does not tell which files may be run, so those that begin with `#!` may. */
export async function skillOfFolder(picked: readonly File[]): Promise<Skill> {
  const entries = picked
    .map((file) => ({ file, path: file.webkitRelativePath.split('/').slice(1).join('/') }))
    .filter(({ path }) => !/(^|\/)(\.git|\.DS_Store)(\/|$)/.test(path));
  const manifest = entries.find(({ path }) => path === 'SKILL.md');
  if (!manifest) throw new Error('That folder has no SKILL.md. Choose the folder that holds it.');
  if (entries.length > MAX_FILES)
    throw new Error(`That folder has ${entries.length} files, and a skill holds up to ${MAX_FILES}.`);
  if (entries.reduce((sum, { file }) => sum + file.size, 0) > MAX_BYTES)
    throw new Error('That folder is larger than the 8 MiB that one save holds. Take some files out.');
  return {
    name: nameIn(await manifest.file.text()),
    files: await Promise.all(entries.map(({ file, path }) => read(file, path))),
  };
}

async function read(file: File, path: string): Promise<SkillFile> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  try {
    const content = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
    return { path, content, ...(content.startsWith('#!') && { executable: true }) };
  } catch {
    return { path, data: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join('')) };
  }
}

function nameIn(text: string): string {
  const frontMatter = /^\uFEFF?---\r?\n([\s\S]*?)\r?\n---/.exec(text)?.[1] ?? '';
  const name = /^name:[ \t]*["']?([a-z0-9]+(?:-[a-z0-9]+)*)["']?[ \t]*(?:#.*)?$/m.exec(frontMatter)?.[1];
  if (name) return name;
  throw new Error(
    'SKILL.md must begin with front matter between --- lines, whose name is lower-case letters, digits and hyphens.',
  );
}
