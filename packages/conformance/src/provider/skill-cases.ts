import type { Skill } from '@harness-runtime/protocol';
import { checkEqual } from '../check.ts';
import { uniqueWord } from './bench.ts';
import { Chat } from './chat.ts';
import type { Task } from './driver.ts';
import { type ProviderCase, providerCase } from './provider-case.ts';

const SECOND_FILE = 'references/more.md';

export const skillCases: ProviderCase[] = [
  providerCase({
    name: 'offers a skill, and opens its files without asking',
    rules: ['PRV-28', 'PRV-29'],
    proves: 'extension.skills',
    methods: ['find', 'openSkill'],
    async run(bench, driver) {
      const chat = await Chat.start(bench);
      const { skill, description, body, more } = newSkill();
      const sees = finder(chat, driver, [skill]);
      await sees(skill.name, 'present', "the skill's name");
      await sees(description, 'present', "the skill's description");
      await chat.succeed(driver.openSkill(skill.name, SECOND_FILE), {
        config: { skills: [skill], policy: {} },
      });
      await sees(body, 'present', 'the body of SKILL.md');
      await sees(more, 'present', "the skill's second file");
    },
  }),
  providerCase({
    name: 'replaces the skills between turns',
    rules: ['PRV-30'],
    given: ['extension.skills'],
    methods: ['find', 'openSkill'],
    async run(bench, driver) {
      const chat = await Chat.start(bench);
      const [removed, added] = [newSkill(), newSkill()];
      await finder(chat, driver, [removed.skill])(removed.description, 'present', 'the first skill');
      const sees = finder(chat, driver, [added.skill]);
      await sees(added.description, 'present', 'the description of a skill that was added');
      await chat.run(driver.openSkill(removed.skill.name), { config: { skills: [added.skill] } });
      await sees(removed.body, 'absent', 'the body of a skill that was removed');
    },
  }),
];

function newSkill(): { skill: Skill; description: string; body: string; more: string } {
  const [name, description, body, more] = [`skill-${uniqueWord()}`, uniqueWord(), uniqueWord(), uniqueWord()];
  // Published skills pass the format's 1,024 characters.
  const long = `Explains ${description}.`.padEnd(1068, ' And more.').trim();
  const content = `---\nname: ${name}\ndescription: ${long}\n---\n\nSay ${body}. See ${SECOND_FILE}.\n`;
  const files = [
    { path: 'SKILL.md', content },
    { path: SECOND_FILE, content: `Also say ${more}.\n` },
  ];
  return { skill: { name, files }, description, body, more };
}

function finder(
  chat: Chat,
  driver: { find(text: string): Task },
  skills: Skill[],
): (text: string, wanted: 'present' | 'absent', what: string) => Promise<void> {
  return async (text, wanted, what) => {
    const { execution } = await chat.succeed(driver.find(text), { config: { skills } });
    checkEqual(execution.finalOutput, wanted, `the reply about ${what}`);
  };
}
