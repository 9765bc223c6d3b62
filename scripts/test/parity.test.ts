import { expect, test } from 'vitest';
import { differencesOf } from '../parity/differences.ts';
import { checkReasons } from '../parity/reasons.ts';

const tool = (name, ...parameters) => ({
  name,
  input_schema: { properties: Object.fromEntries(parameters.map((each) => [each, {}])) },
});
const request = (body, headers = {}) => ({ api: 'anthropic', model: 'm', headers, body });

test('each loss is a difference, and paths, ids and times are none', () => {
  const alone = request(
    {
      system: 'You work in /home/a at 10:15.\n# Memory\nKeep notes.\nRemember marker-a.',
      tools: [tool('Bash', 'command', 'background'), tool('Skill')],
      thinking: { budget: 10 },
      metadata: { id: 'a' },
    },
    { 'x-beta': '1', host: 'a' },
  );
  const ours = request({
    system: 'You work in /srv/b at 10:16.\n# Memory',
    tools: [tool('Bash', 'command'), tool('Ask')],
    thinking: { budget: 5 },
    metadata: { id: 'b' },
  });
  const files = [{ path: 'AGENTS.md', marker: 'marker-a', needsTrust: false }];
  expect([...differencesOf(alone, alone, files)]).toEqual([]);
  expect([...differencesOf(alone, ours, files).keys()]).toEqual([
    'extra tool Ask',
    'parameter Bash.background',
    'tool Skill',
    'file AGENTS.md',
    'setting thinking.budget',
    'prompt Memory',
    'header x-beta',
  ]);
});

test('a difference needs a reason on the page, and a reason needs a difference', () => {
  const page = `## Differences from running it alone

| Difference | Reason |
| --- | --- |
| \`tool Cron*\`, \`tool Gone\` | It starts a \`tool Other\`. |
| \`tool Bare\` | |

## Limits

| \`tool Other\` | Not here. |
`;
  expect(checkReasons(page, ['tool CronList', 'tool Bare', 'tool Other'])).toEqual({
    unexplained: ['tool Bare', 'tool Other'],
    outdated: ['tool Gone'],
  });
});
