import { expect, onTestFinished, test, vi } from 'vitest';
import { Parser } from 'yaml';
import { checkSkill, parseFrontMatterAhead, readSkillHeader } from '../src/internal.ts';

test('slow front matter that was parsed ahead is never parsed on the event loop', async () => {
  const lines = Array.from({ length: 200 }, (_, at) => `key${at}: "a": b`).join('\n');
  const content = `---\ndescription: Use when: asked\n${lines}\n---\n`;
  const parsing = vi.spyOn(Parser.prototype, 'parse');
  onTestFinished(() => parsing.mockRestore());
  const plugin = { name: 'plugin', files: [{ path: 'skills/slow/SKILL.md', content }] };
  await parseFrontMatterAhead([plugin], { tenant: '', spend() {} });
  const [{ content: mended }] = checkSkill({ name: 'slow', files: [{ path: 'SKILL.md', content }] }).files;
  expect(parsing).not.toHaveBeenCalled();
  expect(readSkillHeader(mended, 'other')).toEqual({ name: 'slow', description: 'Use when: asked' });
  expect(parsing).toHaveBeenCalled();
}, 60_000);
