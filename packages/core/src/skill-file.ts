import { ProtocolError } from '@harness-runtime/protocol';
import { type Document, isAlias, isMap, parseDocument, visit } from 'yaml';
import { messageOf } from './errors.ts';
import { frontMatterLimitPassedBy } from './front-matter-budget.ts';

export const MAIN_FILE = 'SKILL.md';
const FRONT_MATTER = /^---[ \t]*\n([\s\S]*?\n)?---[ \t]*(?:\n|$)/;
const FIELD_ON_ONE_LINE = /^([\w-]+):[ \t]+(.+)$/gm;
/** The Agent Skills format allows 1,024, which published skills exceed. */
const MAX_DESCRIPTION_LENGTH = 16_384;
const MAX_NAME_LENGTH = 64;
/** For a parse whose errors nobody reads. Quoting the text in each is most of the cost. */
const UNSHOWN = { prettyErrors: false };

export interface SkillHeader {
  name: string;
  description: string;
}

interface SkillFileParts extends SkillHeader {
  header: Document;
  body: string;
  /** True when the strictest harness would read the same name and description from the text as it stands. */
  isStandard: boolean;
}

/**
 * The name and description that a SKILL.md gives. As in Claude Code, the folder names a skill that has no name of its
 * own. Throws VALIDATION_ERROR if the front matter cannot be read, or has no description and none is given.
 */
export function readSkillHeader(text: string, folderName: string, fallbackDescription?: string): SkillHeader {
  const { name, description } = partsOf(text, folderName, fallbackDescription);
  return { name, description };
}

/** `frontMatter` is the YAML as it is written, and is absent if the file has none. */
export function splitSkillFile(given: string): { frontMatter?: string; body: string } {
  const text = plainText(given);
  const [head, frontMatter = ''] = FRONT_MATTER.exec(text) ?? [];
  return head === undefined ? { body: text } : { frontMatter, body: text.slice(head.length) };
}

export function skillDescriptionOf(text: string): string {
  return readSkillHeader(text, 'skill').description;
}

/** The text of a SKILL.md in the form that every harness reads. Throws VALIDATION_ERROR unless it is that skill's. */
export function mendSkillFile(given: string, expectedName: string): string {
  const text = plainText(given);
  const { name, description, header, body, isStandard } = partsOf(text, expectedName);
  if (name !== expectedName)
    throw invalidSkill(expectedName, `its ${MAIN_FILE} names it ${JSON.stringify(name)}. Make the two agree`);
  if (isStandard) return text;
  header.set('name', name);
  header.set('description', description);
  try {
    return `---\n${header.toString({ lineWidth: 0 })}---\n${body}`;
  } catch (error) {
    // An alias has lost its anchor with the name that was replaced.
    throw invalidSkill(expectedName, `the front matter of ${MAIN_FILE} is not YAML (${messageOf(error)})`);
  }
}

function partsOf(text: string, folderName: string, fallbackDescription?: string): SkillFileParts {
  const refuse = (why: string): never => {
    throw invalidSkill(folderName, why);
  };
  const { frontMatter, body } = splitSkillFile(text);
  if (frontMatter === undefined && fallbackDescription === undefined)
    refuse(`${MAIN_FILE} must begin with name and description between two lines of ---`);
  const written = frontMatter ?? '';
  const limit = frontMatterLimitPassedBy(written);
  if (limit) refuse(`the front matter of ${MAIN_FILE} is over ${limit}. Move text to the body`);
  const strict = parseDocument(written, UNSHOWN);
  const header = flawOf(strict) ? parseDocument(quoteValues(written)) : strict;
  const flaw = flawOf(header);
  if (flaw) refuse(`the front matter of ${MAIN_FILE} is not YAML (${flaw})`);
  const field = (key: string): unknown => (isMap(header.contents) ? header.get(key) : undefined);

  const description = field('description') ?? fallbackDescription;
  if (typeof description !== 'string' || description.trim() === '')
    return refuse(`the front matter of ${MAIN_FILE} needs a description, as text`);
  if (description.length > MAX_DESCRIPTION_LENGTH) {
    refuse(
      `the description in ${MAIN_FILE} has ${description.length} characters, and the limit is ${MAX_DESCRIPTION_LENGTH}`,
    );
  }
  const name = plainName(String(field('name') ?? '')) || plainName(folderName);
  const isStandard = header === strict && field('name') === name;
  return { name, description, header, body, isStandard };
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

/** Without a byte order mark, Windows line ends or blank lines before the front matter. */
function plainText(text: string): string {
  return text.replace(/\r\n?/g, '\n').trimStart();
}

export function invalidSkill(name: string, why: string): ProtocolError {
  return new ProtocolError('VALIDATION_ERROR', `Invalid skill ${JSON.stringify(name.slice(0, 64))}: ${why}.`);
}
