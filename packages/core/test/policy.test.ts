import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decide } from '../src/policy/decide.ts';
import { matchesGlob } from '../src/policy/glob.ts';
import { shell } from './support.ts';

const call = (kind, input, name = 'tool') => ({ callId: 'c', name, kind, input });
const judge = (rules, toolCall, fallback = 'ask') =>
  decide({ default: fallback, rules }, toolCall, '/srv/project');

describe('an allow rule for `git *`', () => {
  const rules = [{ kind: 'execute', match: 'git *', decision: 'allow' }];

  test.each([
    'git status',
    '  git log --oneline -- src/*.ts\n',
    'git commit -m "fix(a): b; c & d > e"',
    "git commit -m 'costs $5 `really`'",
    'git grep a\\;b',
  ])('admits %j', (command) => expect(judge(rules, shell(command))).toBe('allow'));

  test.each([
    'git status; rm -rf x',
    'git status && rm -rf x',
    'git status & rm -rf x',
    'git status | sh',
    'git status\nrm -rf x',
    'git status > ~/.bashrc',
    'git diff <(rm -rf x)',
    'git log $(rm -rf x)',
    'git log "`rm -rf x`"',
    'git log "\\\\"; rm -rf x; echo "',
    "git log \\'; rm -rf x; echo \\'",
    "git status #'\nrm -rf x\n'",
    "git log $'\\''; rm -rf x; echo ''",
    'GIT_PAGER=evil git log',
    'gitx status',
  ])('does not admit %j', (command) => expect(judge(rules, shell(command))).toBe('ask'));

  test('does not admit a command that runs outside the workspace', () => {
    expect(judge(rules, call('execute', { command: 'git clean -f', cwd: 'src' }))).toBe('allow');
    expect(judge(rules, call('execute', { command: 'git clean -f', cwd: '/srv/other' }))).toBe('ask');
  });

  test('admits nothing that makes the real shell run a second command', () => {
    const pieces = fc.constantFrom(
      ...`; & | ' ' " " \\ \\ # $ ( ) \` { } < a`.split(' '),
      '\n',
      ' ',
      ' evil ',
      ';evil;',
    );
    const commands = fc
      .sample(fc.array(pieces, { maxLength: 8, size: 'max' }), { seed: 7, numRuns: 20_000 })
      .map((parts) => `git ${parts.join('')}`)
      .filter((command) => command.includes('evil') && judge(rules, shell(command)) === 'allow');
    const script =
      'git() { :; }; evil() { echo "RAN $line"; }; while IFS= read -rd "" line; do eval "$line"; done; true';
    const output = execFileSync('bash', ['-c', script], {
      input: `${commands.join('\0')}\0git a;evil\0`,
      stdio: 'pipe',
    });
    expect(commands.length).toBeGreaterThan(500);
    expect(String(output)).toBe('RAN git a;evil\n');
  });
});

test('an operator that the rule spells out is admitted', () => {
  const rules = [{ match: 'npm test && npm run *', decision: 'allow' }];
  expect(judge(rules, shell('npm test && npm run build'))).toBe('allow');
  expect(judge(rules, shell('npm test && npm run build; id'))).toBe('ask');
});

test.each([
  'rm -rf x',
  'ls; rm x',
  'echo $(rm x)',
  'A=1 sudo  /bin/rm x',
  "'r'm x",
  'if true; then rm x; fi',
  'env -i rm x',
  'A="a b" rm x',
  '2>/dev/null rm x',
])('a deny rule for `rm *` catches %j', (command) =>
  expect(judge([{ match: 'rm *', decision: 'deny' }], shell(command), 'allow')).toBe('deny'),
);

test('deny beats ask beats allow, in any order', () => {
  const [allow, ask, deny] = ['allow', 'ask', 'deny'].map((decision) => ({ kind: 'execute', decision }));
  expect(
    [
      [allow, ask],
      [ask, allow],
      [deny, allow],
      [ask, deny],
    ].map((rules) => judge(rules, shell('ls'))),
  ).toEqual(['ask', 'ask', 'deny', 'deny']);
});

test.each([
  [{ path: 'src/a.ts' }, 'allow'],
  [{ path: '.' }, 'allow'],
  [{ path: '..a' }, 'allow'],
  [{ path: '/etc/passwd' }, 'deny'],
  [{ path: 'src/../../other' }, 'deny'],
  [{ path: '~/.ssh/id' }, 'deny'],
  [{ paths: ['a', '/etc/passwd'] }, 'deny'],
  [{}, 'deny'],
])('under deny, a read of %j is %s', (input, expected) =>
  expect(judge([], call('read', input), 'deny')).toBe(expected),
);

test.each([
  ['read', '**/.env', 'deny', { path: '.env' }, 'deny'],
  ['read', '**/.env', 'deny', { path: 'a/b/.env' }, 'deny'],
  ['read', '**/.env', 'deny', { path: 'a.env' }, 'allow'],
  ['read', '/srv/project/secret/*', 'deny', { path: 'secret/key' }, 'deny'],
  ['read', '/srv/secret/*', 'deny', { path: '../secret/key' }, 'deny'],
  ['edit', './secrets/**', 'deny', { path: 'secrets/a' }, 'deny'],
  ['edit', 'dist/', 'deny', { path: 'dist/a/b' }, 'deny'],
  ['read', 'dist/', 'deny', { path: 'dist' }, 'deny'],
  ['read', 'dist/', 'deny', { path: 'distant' }, 'allow'],
  ['edit', './', 'allow', { path: '/etc/a' }, 'ask'],
  ['edit', '*.md', 'allow', { path: 'docs/a.md' }, 'allow'],
  ['edit', '*.md', 'allow', { path: '/etc/a.md' }, 'ask'],
  ['edit', '/tmp/*', 'allow', { path: '/tmp/../etc/a' }, 'ask'],
  ['edit', 'src/*', 'allow', { paths: ['src/a', 'b'] }, 'ask'],
  ['fetch', 'https://*.example.com/*', 'allow', { url: 'https://a.example.com/b/c' }, 'allow'],
  ['fetch', 'https://*.example.com/*', 'allow', { url: 'https://evil.test/.example.com/' }, 'ask'],
  ['fetch', 'https://example.com*', 'allow', { url: 'https://example.com@evil.test/' }, 'ask'],
  ['fetch', 'https://example.com', 'deny', { url: ['https://a.test/', 'https://example.com/'] }, 'deny'],
  ['fetch', 'https://example.com', 'deny', { url: 'https://EXAMPLE.com:443/a' }, 'deny'],
  ['fetch', 'https://a.test', 'allow', { url: ['https://a.test/', 'file:///tmp/x'] }, 'ask'],
  ['read', 'a', 'deny', { path: 'a', paths: [1] }, 'deny'],
  ['read', 'a', 'deny', { path: 'a/' }, 'deny'],
  ['read', '/', 'deny', { path: '/' }, 'deny'],
  ['mcp', 'to?l', 'allow', {}, 'allow'],
])('%s rule %s (%s) on %j gives %s', (kind, match, decision, input, expected) =>
  expect(judge([{ kind, match, decision }], call(kind, input))).toBe(expected),
);

test('a call that hides what it acts on is asked about when a rule might have restricted it', () => {
  expect(
    judge([{ match: 'rm *', decision: 'deny' }], call('execute', { command: ['rm', 'x'] }), 'allow'),
  ).toBe('ask');
  expect(judge([], call('execute', null), 'allow')).toBe('allow');
});

test('globs agree with the regular expressions that define them', () => {
  const text = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
  const meanings = { '**/': '(?:.*/)?', '*': '.*', '?': '.' };
  fc.assert(
    fc.property(text('a', 'b', '/', '*', '?', '**/'), text('a', 'b', '/'), (glob, subject) => {
      fc.pre(!glob.includes('***'));
      const expression = new RegExp(`^${glob.replace(/\*\*\/|[*?]/g, (wildcard) => meanings[wildcard])}$`);
      return matchesGlob(glob, subject) === expression.test(subject);
    }),
    { seed: 1, numRuns: 5000 },
  );
  expect(matchesGlob(`${'*a'.repeat(50)}b`, 'a'.repeat(5000))).toBe(false);
});
