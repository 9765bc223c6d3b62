import { fileDiff } from '@harness-runtime/providers/internal';
import { messageOf } from '@harness-runtime/util/internal';
import { applyPatch, parsePatch, type StructuredPatch } from 'diff';
import { z } from 'zod';
import { withinTime } from '../within-time.ts';
import { namesIn, PathSchema, pathInput } from './path-input.ts';
import { MAX_FILE_BYTES } from './read-tools.ts';
import { defineTool, type Outcome, type ToolContext, type Tools } from './tool.ts';

const NO_FILE = '/dev/null';

/** An absent text is an absent file. */
interface Change {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

export function editTools({ host, worker }: ToolContext): Tools {
  async function textOf(path: string, signal: AbortSignal): Promise<string | undefined> {
    const file = await worker.request('read', { path, maxBytes: MAX_FILE_BYTES }, { signal });
    if (file?.exact === false) throw new Error(`${path} is not UTF-8, so an edit would damage it.`);
    return file?.text;
  }

  async function commit(changes: Change[], signal: AbortSignal): Promise<Outcome> {
    const done: Change[] = [];
    const outcome = (...more: string[]): Outcome => ({
      output: [...done.map(summaryOf), ...more].join('\n'),
      diff: done.map(diffOf).join('') || undefined,
    });
    for (const change of changes) {
      const { path, after } = change;
      try {
        if (after === undefined) await worker.request('remove', { path }, { signal });
        else await worker.request('write', { path, text: after }, { signal });
      } catch (error) {
        return { ...outcome(messageOf(error)), failed: true };
      }
      done.push(change);
    }
    return outcome();
  }

  return {
    write: defineTool({
      kind: 'edit',
      description: 'Creates or replaces a whole file, and makes its folders.',
      inputSchema: z.object({ path: PathSchema, content: z.string() }),
      async prepare({ path: written, content }) {
        const located = await pathInput(written, host);
        const { path } = located;
        return {
          input: { ...located, content },
          async run({ signal }) {
            // What is not text can still be replaced, though no diff can show it.
            const before = await textOf(path, signal).catch(() => null);
            const outcome = await commit(
              [{ path, before: before === null ? '' : before, after: content }],
              signal,
            );
            return before === null ? { ...outcome, diff: undefined } : outcome;
          },
        };
      },
    }),
    edit: defineTool({
      kind: 'edit',
      description:
        'Replaces old_text in a file. It must match exactly, and only once unless replace_all is set.',
      inputSchema: z.object({
        path: PathSchema,
        old_text: z.string().min(1),
        new_text: z.string(),
        replace_all: z.boolean().optional(),
      }),
      async prepare(input) {
        const located = await pathInput(input.path, host);
        const { path } = located;
        return {
          input: { ...input, ...located },
          async run({ signal }) {
            const before = await textOf(path, signal);
            if (before === undefined) throw new Error(`There is no file ${path}.`);
            const pieces = before.split(input.old_text);
            const count = pieces.length - 1;
            if (count === 0)
              throw new Error(`old_text is not in ${path}. Read the file, and copy the text exactly.`);
            if (count > 1 && !input.replace_all)
              throw new Error(`old_text is in ${path} ${count} times. Give more of it, or set replace_all.`);
            if (count * input.new_text.length > MAX_FILE_BYTES)
              throw new Error(`The edit would add over ${MAX_FILE_BYTES} characters.`);
            return commit([{ path, before, after: pieces.join(input.new_text) }], signal);
          },
        };
      },
    }),
    apply_patch: defineTool({
      kind: 'edit',
      description: `Applies a unified diff to one or more files. ${NO_FILE} as a name adds or deletes a file.`,
      inputSchema: z.object({ patch: z.string().min(1) }),
      async prepare({ patch }) {
        const parts = await Promise.all(
          partsOf(patch).map(async (part) => ({ part, located: await pathInput(nameOf(part), host) })),
        );
        return {
          input: { paths: [...new Set(parts.flatMap(({ located }) => namesIn(located)))], patch },
          async run({ signal }) {
            const changes = new Map<string, Change>();
            for (const { part, located } of parts) {
              const { path, paths } = located;
              if (paths && part.newFileName === NO_FILE)
                throw new Error(`${nameOf(part)} leads through a link. Delete it with the shell.`);
              const earlier = changes.get(path);
              const text = earlier ? earlier.after : await textOf(path, signal);
              changes.set(path, { path, before: text, ...earlier, after: patched(path, text, part) });
            }
            return commit([...changes.values()], signal);
          },
        };
      },
    }),
  };
}

function partsOf(patch: string): StructuredPatch[] {
  const parts = parsePatch(patch);
  const isWhole = ({ oldFileName, newFileName, hunks }: StructuredPatch): boolean =>
    Boolean(oldFileName && newFileName && hunks.length > 0);
  if (parts.length > 0 && parts.every(isWhole)) return parts;
  throw new Error(
    'That is no unified diff. Each file needs a --- line, a +++ line and hunks that begin with @@.',
  );
}

function nameOf({ oldFileName = '', newFileName = '' }: StructuredPatch): string {
  const hasPrefixes = /^(a\/|\/dev\/null$)/.test(oldFileName) && /^(b\/|\/dev\/null$)/.test(newFileName);
  const [name, other = name] = [oldFileName, newFileName]
    .filter((each) => each !== NO_FILE)
    .map((each) => (hasPrefixes ? each.slice(2) : each));
  if (!name || name !== other)
    throw new Error('The --- and +++ lines must name the same file. Rename one with the shell.');
  return name;
}

function patched(path: string, text: string | undefined, part: StructuredPatch): string | undefined {
  const refuse = (problem: string): never => {
    throw new Error(`Nothing was changed: ${problem}.`);
  };
  const adds = part.oldFileName === NO_FILE;
  if (adds !== (text === undefined)) refuse(adds ? `${path} exists already` : `there is no file ${path}`);
  const after = withinTime(
    () => applyPatch(text ?? '', part),
    `Nothing was changed: placing the hunks in ${path} took too long. Give their true line numbers, or use shorter hunks.`,
  );
  if (after === false)
    return refuse(`a hunk does not match ${path}. Read the file, and copy its lines exactly`);
  if (part.newFileName !== NO_FILE) return after;
  return after === '' ? undefined : refuse(`a patch that deletes ${path} must remove all of its lines`);
}

function summaryOf({ path, before, after }: Change): string {
  if (after === undefined) return `Deleted ${path}.`;
  return `${before === undefined ? 'Created' : 'Changed'} ${path}.`;
}

function diffOf({ path, before, after }: Change): string | undefined {
  return fileDiff(path, before, after);
}
