import { ProtocolError } from '@harness-runtime/protocol';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { checkSkill, checkSkills, faultAmongPaths } from '../src/skills/skill.ts';
import { mendSkillFile, readSkillHeader, splitSkillFile } from '../src/skills/skill-file.ts';

const skillOf = (name, header) => ({
  name,
  files: [{ path: 'SKILL.md', content: `---\ndescription: d\n${header}\n---\nBody\n` }],
});
const keys = (count) => Array.from({ length: count }, (_, at) => `key${at}: value`).join('\n');

test.each([
  ['20,000 keys', keys(20_000), 'limit of 32768 characters'],
  ['1,500 keys', keys(1500), 'limit of 500 lines'],
  ['bad escapes', `a: "${'\\q'.repeat(5000)}"`, 'limit of 2000 punctuation marks'],
  ['nesting on one line', `a: ${'['.repeat(5000)}`, 'limit of 2000 punctuation marks'],
  ['lists within lists', `a:\n${'- '.repeat(5000)}b`, 'limit of 2000 punctuation marks'],
  ['an alias with no anchor', 'a:\n  - *nowhere', 'is not YAML'],
])('front matter is refused with its cause: %s', (_, header, cause) => {
  expect(() => checkSkill(skillOf('style', header))).toThrow(cause);
});

test('the skills of one request share a budget, which 100 large ones fit', () => {
  const hundred = (header) => Array.from({ length: 100 }, (_, at) => skillOf(`s${at}`, header));
  const large = `${keys(15)}\nnote: ${'word '.repeat(300)}`;
  expect(checkSkills(hundred(large))).toHaveLength(100);
  expect(() => checkSkills(hundred(keys(450)))).toThrow(
    /"s4".*all the skills is over the limit of 2000 lines/,
  );
});

test('any front matter is refused as invalid, or mended once into YAML that says the same', () => {
  const piece = fc.constantFrom(
    ...['word', 'Use when', ' ', ': ', '- ', '"', "'", '[', ']', '{', '}', ', ', ' #', '|', '>', '*a', '&a '],
    ...['!', '\\', 'é', '\t', '\n  ', '\r\n', '---', '1', 'null'],
  );
  const value = fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join(''));
  const name = fc.constantFrom('', 'name: style\n', 'name: Style\n');
  let mended = 0;
  const property = fc.property(name, value, value, (nameLine, description, other) => {
    const given = `---\n${nameLine}description: ${description}\nother: ${other}\n---\nBody\n`;
    let text = '';
    try {
      text = mendSkillFile(given, 'style');
    } catch (error) {
      expect(error).toBeInstanceOf(ProtocolError);
      return;
    }
    mended++;
    const { frontMatter, body } = splitSkillFile(text);
    expect(parse(frontMatter, { logLevel: 'error' })).toMatchObject(readSkillHeader(given, 'style'));
    expect(body).toBe(splitSkillFile(given).body);
    expect(mendSkillFile(text, 'style')).toBe(text);
  });
  fc.assert(property, { seed: 16, numRuns: 500 });
  expect(mended).toBeGreaterThan(100);
});

test('paths clash exactly when one is another, or lies inside it', () => {
  const path = fc
    .array(fc.constantFrom('a', 'a-', 'a.b', 'ab', 'b'), { minLength: 1, maxLength: 3 })
    .map((segments) => segments.join('/'));
  const property = fc.property(fc.array(path, { maxLength: 6 }), (paths) => {
    const clashing = paths.filter((one, at) =>
      paths.some((other, index) => index !== at && (one === other || one.startsWith(`${other}/`))),
    );
    const fault = faultAmongPaths(paths.map((path) => ({ path })));
    if (clashing.length === 0) expect(fault).toBeUndefined();
    else expect(clashing).toContain(fault.path);
  });
  fc.assert(property, { seed: 16, numRuns: 500 });
});
