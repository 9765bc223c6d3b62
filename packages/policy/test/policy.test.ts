import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { shell } from '../../core/test/support.ts';
import { decide } from '../src/decide.ts';
import { matchesGlob } from '../src/glob.ts';
import { isAmong } from '../src/tool-subject.ts';

const call = (kind, input, name = 'tool') => ({ callId: 'c', name, kind, input });
const judge = (rules, toolCall, fallback = 'ask') =>
  decide({ default: fallback, rules }, toolCall, '/srv/project').decision;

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
  ['fetch', 'https://example.com', 'deny', { url: 'https://example.com./a' }, 'deny'],
  ['fetch', 'https://*.example.com/*', 'deny', { url: 'https://a.example.com%2E/' }, 'deny'],
  ['fetch', 'https://Example.com.:443/*', 'deny', { url: 'https://example.com/a' }, 'deny'],
  ['fetch', 'https://bücher.example/*', 'deny', { url: 'https://xn--bcher-kva.example/' }, 'deny'],
  ['fetch', 'example.com', 'deny', { url: 'https://example.com:8443/a' }, 'deny'],
  ['fetch', 'https://example.com', 'deny', { url: 'http://example.com/' }, 'deny'],
  ['fetch', 'http://*', 'deny', { url: 'https://example.com/' }, 'ask'],
  ['fetch', 'https://example.com/admin', 'deny', { url: 'https://example.com//%61dmin?a' }, 'deny'],
  ['fetch', 'http://192.0.2.1', 'deny', { url: 'http://[::ffff:192.0.2.1]/' }, 'deny'],
  ['fetch', 'https://example.com', 'allow', { url: 'http://example.com/' }, 'ask'],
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

test.each(['gmail.send', 'gmail_send', 'gmail-send', 'Gmail/Send'])('a tool is also denied as %s', (name) => {
  const use = call('mcp', {}, `mcp__google__${name}`);
  expect(judge([{ match: 'mcp__google__gmail.send', decision: 'deny' }], use, 'allow')).toBe('deny');
  expect(judge([{ match: 'mcp__google__gmail.sent', decision: 'deny' }], use, 'allow')).toBe('allow');
  expect(isAmong(['gmail.send'], use)).toBe(true);
});

describe('the example of the spec', () => {
  const page = readFileSync(new URL('../../../docs/spec/policy.md', import.meta.url), 'utf8');
  const { rules } = JSON.parse(/```json\n(.*?)```/s.exec(page)[1]);
  const grep = (input) => call('read', { pattern: '.', path: '.', ...input }, 'Grep');

  test.each([
    [shell('git status'), 'allow'],
    [shell('npm test 2>&1 | tail'), 'allow'],
    [call('read', { path: 'src/a.ts' }), 'allow'],
    [call('read', { path: '.', pattern: '*' }, 'Glob'), 'allow'],
    [shell("git -c alias.x='!cat .env' x"), 'ask'],
    [shell('git diff --no-index /dev/null .env'), 'ask'],
    [shell('tail .env'), 'ask'],
    [shell('tail < .env'), 'deny'],
    [shell('git -C . push'), 'deny'],
    [grep({ glob: '.env' }), 'deny'],
    [grep({ include: '{a,.env}' }), 'deny'],
    [grep({ glob: '.en?' }), 'ask'],
    [grep({}), 'ask'],
  ])('decides %j: %s', (toolCall, expected) => expect(judge(rules, toolCall)).toBe(expected));
});

test('a search needs a rule only where it might reach a restricted file', () => {
  const rules = [{ kind: 'read', match: 'config/*.key', decision: 'deny' }];
  const search = (input, fallback) => judge(rules, call('read', input, 'grep_search'), fallback);
  expect(['src', '.', 'config', 'config/a'].map((path) => search({ path }, 'deny'))).toEqual([
    'allow',
    'deny',
    'deny',
    'deny',
  ]);
  expect(['*.ts', '*.k*'].map((glob) => search({ path: '.', glob }, 'allow'))).toEqual(['allow', 'ask']);
});

describe('the budget', () => {
  const denying = (length, match) => ({
    default: 'allow',
    rules: Array.from({ length }, (_, index) => ({ match: match(index), decision: 'deny' })),
  });
  const policy = denying(50, (index) => `tool${index} *`);

  test('admits 50 deny rules and a here-document of 100 kB', () => {
    const command = `cat > notes <<'EOF'\n${'tool1 a; f(b) | c\n'.repeat(5600)}EOF`;
    expect(decide(policy, shell(command), '/w')).toEqual({ decision: 'allow' });
    expect(decide(policy, shell(`${command}\ntool49 a`), '/w')).toEqual({ decision: 'deny' });
  });

  test.each([
    ['a long command', policy, shell('a'.repeat(200_000))],
    ['deep nesting', policy, shell('$('.repeat(60_000))],
    ['endless wrappers', policy, shell('env -a env '.repeat(100))],
    ['costly globs', denying(256, () => `${'*a'.repeat(500)}?b?b*`), shell(`${'a'.repeat(100_000)}bccb`)],
    ['many paths', policy, call('edit', { paths: Array(1_000_000).fill('a') })],
  ])('fails closed on %s', (_, given, toolCall) =>
    expect(decide(given, toolCall, '/w')).toEqual({ decision: 'deny', isOverBudget: true }),
  );

  test('leaves a call that no rule restricts to the default', () => {
    const long = shell('a'.repeat(200_000));
    const rules = [{ match: 'a*', decision: 'allow' }];
    expect(['allow', 'ask', 'deny'].map((fallback) => judge(rules, long, fallback))).toEqual([
      'allow',
      'ask',
      'deny',
    ]);
  });
});
