import { type Document, isAlias, isMap, parseDocument, visit } from 'yaml';

const FIELD_ON_ONE_LINE = /^([\w-]+):[ \t]+(.+)$/gm;
const MAX_NAME_LENGTH = 64;
/** For a parse whose errors nobody reads. Quoting the text in each is most of the cost. */
const UNSHOWN = { prettyErrors: false };

/** What the YAML at the top of a SKILL.md says. */
export interface FrontMatter {
  /** Why it is not YAML, even when its values are taken as text. */
  flaw?: string;
  name: string;
  /** `null` for one that is not text. */
  description: string | null | undefined;
  /** Present unless the strictest harness would read the same name and description from the text as it stands. */
  mended?: { yaml: string } | { flaw: string };
}

export type FrontMatterJob = [yaml: string, folderName: string];

export function parseFrontMatter(yaml: string, folderName: string): FrontMatter {
  // The parser makes an error for each fault, and their stacks would take half of its time.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return parse(yaml, folderName);
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

function parse(yaml: string, folderName: string): FrontMatter {
  const strict = parseDocument(yaml, UNSHOWN);
  const header = flawOf(strict) ? parseDocument(quoteValues(yaml)) : strict;
  const flaw = flawOf(header);
  if (flaw) return { flaw, name: '', description: undefined };
  const field = (key: string): unknown => (isMap(header.contents) ? header.get(key) : undefined);
  const written = field('description') ?? undefined;
  const description = written === undefined || typeof written === 'string' ? written : null;
  const name = plainName(String(field('name') ?? '')) || plainName(folderName);
  if (typeof description !== 'string' || (header === strict && field('name') === name))
    return { name, description };
  header.set('name', name);
  header.set('description', description);
  try {
    return { name, description, mended: { yaml: header.toString({ lineWidth: 0 }) } };
  } catch (error) {
    // An alias has lost its anchor with the name that was replaced.
    return { name, description, mended: { flaw: (error as Error).message } };
  }
}

/** The parser passes over an alias with no anchor, such as `*Important*`, which fails whoever reads the values. */
function flawOf(document: Document): string | undefined {
  let flaw = document.errors[0]?.message.split('\n')[0];
  if (flaw) return flaw;
  const anchors = new Set<string | undefined>();
  visit(document, {
    Node(_key, node) {
      if (!isAlias(node)) anchors.add(node.anchor);
      else if (!anchors.has(node.source)) flaw ??= `the alias *${node.source.slice(0, 64)} has no anchor`;
    },
  });
  return flaw;
}

/** Authors write `description: Use when: ...`, which is not YAML, because Claude Code takes it as text. */
function quoteValues(header: string): string {
  return header.replace(FIELD_ON_ONE_LINE, (line, key: string, value: string) => {
    const opensLongerValue = /^(["'])(?!.*\1)|^[[{][^\]}]*$/.test(value);
    return opensLongerValue || !flawOf(parseDocument(line, UNSHOWN))
      ? line
      : `${key}: ${JSON.stringify(value.trim())}`;
  });
}

/** "PDF Tools" becomes `pdf-tools`, since harnesses build folder and command names from it. */
function plainName(name: string): string {
  const words = name.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return words.join('-').slice(0, MAX_NAME_LENGTH).replace(/-$/, '');
}
