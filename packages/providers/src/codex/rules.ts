import { join } from 'node:path';
import { ProtocolError } from '@harness-runtime/protocol';
import { z } from 'zod';
import {
  displayPath,
  listProjectFolder,
  type Project,
  projectFolders,
  readProjectFile,
} from '../shared/workspace-files.ts';

const MAX_BYTES = 256 * 1024;
const MAX_FILES = 100;
const STRING = /"(?:[^"\\\n]|\\.)*"|'[^'\\\n]*'/.source;
const STRING_OR_COMMENT = new RegExp(`${STRING}|#.*`, 'g');
const FORBIDS = /\bdecision\s*=\s*"forbidden"/;
/** A list of words, where a word may be a list of alternatives. */
const PATTERN = new RegExp(`\\bpattern\\s*=\\s*(\\[(?:${STRING}|[\\s,]|\\[(?:${STRING}|[\\s,])*\\])*\\])`);
const JUSTIFICATION = /\bjustification\s*=\s*"([^"\\\n]+)"/;

const Word = z.string().regex(/^\P{C}+$/u);
const Pattern = z.array(z.union([Word, z.array(Word).min(1)])).min(1);

/**
 * The rules of a project that forbid a command, written anew as a rule file. They need no trust. The project's own
 * files are programs, and their other rules would let a command run unasked.
 */
export async function forbiddingRules(project: Project): Promise<string> {
  const folders = projectFolders(project).map((folder) =>
    listProjectFolder(project, join(folder, '.codex/rules')),
  );
  const paths = (await Promise.all(folders)).flat().filter((path) => path.endsWith('.rules'));
  if (paths.length > MAX_FILES) throw tooManyRules();
  const files = await Promise.all(paths.map((path) => readProjectFile(project, path, MAX_BYTES)));
  if (files.some((file) => file && file.size > MAX_BYTES)) throw tooManyRules();
  const rules = paths.flatMap((path, index) =>
    rulesIn(files[index]?.text ?? '', () =>
      project.onOmitted?.(
        `a rule of ${displayPath(project, path)} that forbids a command, since its pattern is no plain list`,
      ),
    ),
  );
  return rules.join('');
}

/** To read only some would let a command run that the project forbids. */
function tooManyRules(): ProtocolError {
  const message = `The project's .codex/rules may hold ${MAX_FILES} files of ${MAX_BYTES / 1024} KiB each. Merge or split its files to fit.`;
  return new ProtocolError('LIMIT_EXCEEDED', message, { details: { limit: '.codex/rules' } });
}

/** A rule that is not written out in plain lists and strings is left out. */
export function rulesIn(source: string, onLeftOut?: () => void): string[] {
  const plain = source.replace(STRING_OR_COMMENT, (text) => {
    if (text.startsWith('#')) return '';
    return text.startsWith("'") ? JSON.stringify(text.slice(1, -1)) : text;
  });
  return plain
    .split(/^prefix_rule\s*\(/m)
    .slice(1)
    .flatMap((rule) => {
      const pattern = FORBIDS.test(rule) && patternOf(rule);
      if (pattern === undefined) onLeftOut?.();
      const reason = JSON.stringify(JUSTIFICATION.exec(rule)?.[1]?.trim() || 'The project forbids it.');
      return pattern
        ? `prefix_rule(pattern = ${pattern}, decision = "forbidden", justification = ${reason})\n`
        : [];
    });
}

function patternOf(rule: string): string | undefined {
  try {
    const list = PATTERN.exec(rule)?.[1] ?? '';
    return JSON.stringify(Pattern.parse(JSON.parse(list.replace(/,\s*\]/g, ']'))));
  } catch {
    return undefined;
  }
}
