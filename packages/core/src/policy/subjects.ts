import { posix } from 'node:path';
import type { Json, ToolCall } from '@harness-runtime/protocol';
import { matchesGlob } from './glob.ts';
import { operatorPositions, possibleCommands } from './shell-text.ts';

/** What the globs of a policy are held against. Allowing reads a glob narrowly, and restricting reads it widely. */
export interface Subject {
  text: string;
  insideWorkspace?: boolean;
  /** It is not text, or is a URL with no host, so no glob can speak for it. */
  isUnreadable?: true;
  isAllowedBy(glob: string): boolean;
  isRestrictedBy(glob: string): boolean;
}

/** Empty when the call does not say what it acts on. */
export function subjectsOf({ kind, name, input }: ToolCall, workspace: string): Subject[] {
  const fields = typeof input === 'object' && input !== null && !Array.isArray(input) ? input : {};
  switch (kind) {
    case 'execute':
      return readEach([fields.command], (command) =>
        commandSubject(command, fields.cwd === undefined ? '.' : fields.cwd),
      );
    case 'read':
    case 'edit':
      return readEach([fields.path, fields.paths].flat(), (path) => pathSubject(path, workspace));
    case 'fetch':
      return readEach([fields.url].flat(), urlSubject);
    default: {
      const matches = (glob: string): boolean => matchesGlob(glob, name);
      return [{ text: name, isAllowedBy: matches, isRestrictedBy: matches }];
    }
  }
}

function readEach(values: (Json | undefined)[], read: (text: string) => Subject): Subject[] {
  return values
    .filter((value) => value !== undefined)
    .map((value) => (typeof value === 'string' ? read(value) : unreadable('')));
}

function unreadable(text: string): Subject {
  return { text, isUnreadable: true, isAllowedBy: () => false, isRestrictedBy: () => false };
}

function commandSubject(command: string, directory: Json): Subject {
  const text = command.trim();
  const runsInside = typeof directory === 'string' && isInside(directory);
  return {
    text,
    isAllowedBy: (glob) => runsInside && matchesGlob(glob, text, operatorPositions(text)),
    isRestrictedBy: (glob) => [text, ...possibleCommands(text)].some((piece) => matchesGlob(glob, piece)),
  };
}

function isInside(path: string): boolean {
  return !/^(?:[/~\\]|\.\.(?:\/|$)|[A-Za-z]:)/.test(posix.normalize(path));
}

function pathSubject(given: string, workspace: string): Subject {
  const text = posix.normalize(given).replace(/(?<!^)\/$/, '');
  const insideWorkspace = isInside(text);
  const isRelative = insideWorkspace || /^\.\.(?:\/|$)/.test(text);
  const absolute = isRelative && workspace ? posix.join(workspace, text) : text;
  const matches = (glob: string): boolean =>
    pathGlobs(glob).some((each) => matchesGlob(each, glob.startsWith('/') ? absolute : text));
  return {
    text,
    insideWorkspace,
    isAllowedBy: (glob) => (insideWorkspace || glob.startsWith('/')) && matches(glob),
    isRestrictedBy: matches,
  };
}

/** Paths are judged in their resolved form, where `./src/*` and `dist/` as people write them would match nothing. */
function pathGlobs(glob: string): string[] {
  const bare = glob.replace(/^(?:\.\/)+/, '');
  if (bare === '') return ['*'];
  return bare.endsWith('/') ? [bare.slice(0, -1), `${bare}*`] : [bare];
}

function urlSubject(given: string): Subject {
  const url = URL.parse(given);
  if (!url?.host) return unreadable(given);
  const origin = `${url.protocol}//${url.host}`;
  const text = `${origin}${url.pathname}${url.search}`;
  return {
    text,
    // A wildcard in the host must not reach into the path, or any site could name itself as an allowed one.
    isAllowedBy: (glob) => matchesGlob(glob, origin) || matchesGlob(glob, text, new Set([origin.length])),
    isRestrictedBy: (glob) => [origin, text, given].some((form) => matchesGlob(glob, form)),
  };
}
