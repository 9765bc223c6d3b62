import { isUtf8 } from 'node:buffer';
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { MAX_BODY_BYTES } from '@harness-runtime/core/internal';
import { checkSkill, readSkillHeader } from '@harness-runtime/formats/internal';
import {
  ConfigSchema,
  ProtocolError,
  type Skill,
  type SkillFile,
  validateRequest,
} from '@harness-runtime/protocol';

const MANIFEST = 'SKILL.md';
const MAX_FILES = 1000;
const LEFT_OUT = new Set(['.git', '.DS_Store']);

/**
 * Reads a whole Agent Skills folder, given by its path or by that of its SKILL.md, for `config.skills`. A link to a
 * file of the folder is read as that file. Throws VALIDATION_ERROR, with the folder and the cause.
 */
export async function readSkill(directory: string): Promise<Skill> {
  const folder = resolve(basename(directory) === MANIFEST ? dirname(directory) : directory);
  try {
    const files = await readFolder(await realpath(folder));
    const manifest = files.find(({ path }) => path === MANIFEST);
    if (!manifest || !('content' in manifest))
      throw new Error(`${MANIFEST} is not UTF-8 text, or holds a NUL. Save it as UTF-8.`);
    const skill = { name: readSkillHeader(manifest.content, basename(folder)).name, files };
    validateRequest(ConfigSchema.shape.skills.unwrap().element, skill);
    checkSkill(skill);
    return skill;
  } catch (cause) {
    const { code, message, path } = cause as NodeJS.ErrnoException;
    const isNoFolder = code === 'ENOTDIR' || (code === 'ENOENT' && path === folder);
    const why = isNoFolder ? `There is no such folder. Name the one that holds ${MANIFEST}.` : message;
    throw new ProtocolError('VALIDATION_ERROR', `The skill in ${folder}: ${why}`, { cause });
  }
}

async function readFolder(root: string): Promise<SkillFile[]> {
  // First, so that a wrong folder is not read to the limit.
  const names = await readdir(root);
  const manifest = names.includes(MANIFEST) ? MANIFEST : names.find((name) => /^skill\.md$/i.test(name));
  if (!manifest) throw new Error(`It has no ${MANIFEST}. Name the folder that holds one.`);
  const files: SkillFile[] = [];
  let bytes = 0;
  for await (const path of pathsUnder(root, '')) {
    const real = await realpath(join(root, path)).catch(() => '');
    const entry = real.startsWith(root + sep) ? await stat(real) : undefined;
    if (!entry?.isFile()) {
      throw new Error(
        `${JSON.stringify(path)} is neither a file nor a link to a file of this folder. Put a copy in its place, or remove it.`,
      );
    }
    bytes += entry.size;
    if (files.length === MAX_FILES || bytes > MAX_BODY_BYTES) {
      throw new Error(
        `It has more than ${MAX_FILES} files or ${MAX_BODY_BYTES} bytes. Remove what the agent does not need.`,
      );
    }
    const content = await readFile(real);
    const isText = isUtf8(content) && !content.includes(0);
    files.push({
      path: path === manifest ? MANIFEST : path,
      ...(isText ? { content: content.toString() } : { data: content.toString('base64') }),
      ...((entry.mode & 0o100) !== 0 && { executable: true }),
    });
  }
  return files;
}

async function* pathsUnder(root: string, prefix: string): AsyncGenerator<string> {
  const entries = await readdir(join(root, prefix), { withFileTypes: true });
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (LEFT_OUT.has(entry.name)) continue;
    if (entry.isDirectory()) yield* pathsUnder(root, `${prefix}${entry.name}/`);
    else yield prefix + entry.name;
  }
}
