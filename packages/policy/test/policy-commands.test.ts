import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { shell } from '../../core/test/support.ts';
import { decide } from '../src/decide.ts';

const rulesOf = (decision, kind, ...globs) => globs.map((match) => ({ kind, match, decision }));
const judge = (rules, command, fallback = 'ask') =>
  decide({ default: fallback, rules }, shell(command), '/srv/project').decision;
const quote = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

describe('allow rules', () => {
  const rules = [
    ...rulesOf('allow', 'execute', 'git *', 'npm test', 'tail', 'cd *', 'cat', 'echo $HOME'),
    ...rulesOf('allow', 'execute', 'make && make *', 'date > now.txt'),
    ...rulesOf('allow', 'edit', '*.log'),
  ];

  test.each([
    'git status',
    '  git log --oneline -- src/*.ts\n',
    'git commit -m "fix(a): b; c & d > e"',
    "git commit -m 'costs $5 `really`'",
    'git grep a\\;b',
    'git log \\\n  --oneline',
    'npm test 2>&1 | tail',
    'npm  test >/dev/null || (git diff; git status) # why',
    'cd src && git status',
    'cd /srv/project && npm test',
    'npm test &> /srv/project/a.log',
    'tail < a.txt',
    `git commit -m "$(cat <<'EOF'\nIt's $5; rm x\nEOF\n)"`,
    'echo $HOME',
    'make && make "a;b"',
    'date > now.txt',
  ])('admit %j', (command) => expect(judge(rules, command)).toBe('allow'));

  test.each([
    ...[';', ' &&', ' &', ' |', '\n', '\r'].map((operator) => `git status${operator} rm -rf x`),
    ...['> ~/a.log', '> a.sh', '>& a.sh', '<> a.sh', '> ../a.log', '> $A.log', '< /etc/passwd'].map(
      (redirection) => `git status ${redirection}`,
    ),
    'git diff <(rm -rf x)',
    'git log $(rm -rf x)',
    'git log "`rm -rf x`"',
    'git log "\\\\"; rm -rf x; echo "',
    "git log \\'; rm -rf x; echo \\'",
    "git status #'\nrm -rf x\n'",
    "git log $'\\'; rm x; git \\''",
    'git log &>/dev/null rm x',
    'git log <<`;rm x;',
    'git log $SECRET',
    'git log $\\\nSECRET',
    "git log $\\\n'\\'' ; rm x #'",
    "git log $\\\n['a[$(rm x)]']",
    'git log $((a))',
    'cat <<EOF\n$(rm x)\nEOF',
    'cat <<EOF\n$SECRET\nEOF',
    'GIT_PAGER=evil git log',
    'PATH=.; git log',
    'for PATH in .; do git log; done',
    'git() { git a | git a; }; git a',
    'cd /etc && git clean -f',
    'cd $(git rev-parse HEAD); git clean -f',
    'sudo git status',
    './git status',
    'gitx status',
    'git log "a',
    'make && make a; id',
    '# git status',
  ])('do not admit %j', (command) => expect(judge(rules, command)).toBe('ask'));

  test('that have no glob admit a redirection, unless a rule for edits restricts it', () => {
    const every = [{ kind: 'execute', decision: 'allow' }, ...rulesOf('deny', 'edit', 'secrets/')];
    const commands = ['a > b', 'cd secrets; a > b', 'sh -c "a >> secrets/b"', 'a > $B', 'cd $A; a > b'];
    expect(commands.map((command) => judge(every, command))).toEqual(['allow', 'deny', 'deny', 'ask', 'ask']);
  });

  test.each(['bash', 'sh'])('admit nothing that makes %s run another program or write a file', (program) => {
    const pieces = fc.constantFrom(
      ...`; & | ' ' " " \\ \\ # $ ( ) \` { } < > << $( \${ $' = ! a ' ' " " \\`.split(' '),
      ...['\n', '\\\n', ' ', ' evil ', ';evil;', '\nevil\n', ';git ', 'git '],
    );
    const commands = fc
      .sample(fc.array(pieces, { maxLength: 8, size: 'max' }), { seed: 7, numRuns: 5000 })
      .map((parts) => `git ${parts.join('')}`)
      .filter(
        (command) =>
          /evil|>/.test(command) && judge(rulesOf('allow', 'execute', 'git *'), command) === 'allow',
      );
    const cwd = mkdtempSync(join(tmpdir(), 'policy-'));
    onTestFinished(() => rmSync(cwd, { recursive: true }));
    const input = [
      'exec 3>&1; git() { :; }; evil() { echo "RAN $line" >&3; }',
      ...[...commands, 'git a;evil'].map((line) => `line=${quote(line)}; (eval "$line") </dev/null`),
    ].join('\n');
    expect(commands.length).toBeGreaterThan(75);
    expect(String(execFileSync(program, { input, cwd, stdio: 'pipe' }))).toBe('RAN git a;evil\n');
    expect(readdirSync(cwd)).toEqual([]);
  });
});

describe('deny rules', () => {
  const rules = rulesOf(
    'deny',
    'execute',
    'rm *',
    'git push*',
    'chmod -Rf *',
    'npm publish --tag*',
    'curl * | tee*',
  );

  test.each([
    'ls; rm x',
    'echo $(rm x)',
    'A=1 sudo  /bin/rm x',
    "'r'm x",
    "$'\\x72m' x",
    'RM x',
    'if true; then rm x; fi',
    'A="a b" rm x',
    '2>/dev/null rm x',
    '/usr/bin/env rm x',
    'env -S "rm x"',
    'sudo -u root rm x',
    'ls | xargs -n 1 rm',
    'find . -name a -exec rm {} +',
    'uv run --with a rm x',
    'bash -o pipefail -lc "rm x"',
    'bash <<EOF\nrm x\nEOF',
    'cat <<EOF\n$(rm x)\nEOF',
    'trap "rm x" EXIT',
    '"$BIN"/rm x',
    'rm x\necho "',
    'ls\rrm x',
    'git -C . push',
    'git --git-dir=.git -c a=b push origin',
    'git -c alias.p=push p',
    'chmod 600 -f -R a',
    'npm publish . --tag=next',
    'ls; curl a | tee b',
  ])('refuse %j', (command) => expect(judge(rules, command, 'allow')).toBe('deny'));

  test.each([
    '$A x',
    '/bin/r? x',
    '{rm,x}',
    'git $A',
    'git pus{h,}',
    'ls | xargs git',
    'eval "$A"',
    'echo rm x | sh',
    'npm publish "$A"',
    'echo "a',
  ])('make %j ask', (command) => expect(judge(rules, command, 'allow')).toBe('ask'));

  test.each([
    'rmdir x',
    'echo "a; rm x"',
    'git rm x',
    'timeout 5 git rm x',
    'command -v rm git',
    'git commit -m push',
    'git add *.ts "$A"',
    'chmod -R 600 a',
    '[ -f a ] && bash -x build.sh',
    'for a in *; do echo $a; done',
    'cat <<EOF\nrm x\nEOF',
  ])('leave %j alone', (command) => expect(judge(rules, command, 'allow')).toBe('allow'));

  test('hold through any stack of wrappers and syntax', () => {
    const prefixes = [
      'env -i A=1',
      '/usr/bin/sudo -u root --',
      'nice -n 5',
      'timeout -s KILL 5',
      'xargs -0',
      'exec',
    ];
    const syntax = fc.constantFrom(
      (inner) => `sh -ec ${quote(inner)}`,
      (inner) => `eval ${quote(inner)}`,
      (inner) => `A=1 bash <<< ${quote(inner)} 2>&1`,
      (inner) => `echo "$( ${inner} )"`,
      (inner) => `cat <( ${inner} )`,
      (inner) => `ls && { ${inner}; } | cat`,
      (inner) => `while ${inner}; do :; done`,
      (inner) => `f() ( ${inner} )`,
      (inner) => `case a in a) ${inner};; esac`,
    );
    fc.assert(
      fc.property(
        fc.constantFrom('rm x', '\\rm "x"', '../bin/r""m x', 'git -C a --no-pager push'),
        fc.array(fc.constantFrom(...prefixes), { maxLength: 3 }),
        fc.array(syntax, { maxLength: 3 }),
        (command, before, layers) => {
          const text = layers.reduce((inner, wrap) => wrap(inner), [...before, command].join(' '));
          expect(decide({ default: 'allow', rules }, shell(text), '/w'), text).toEqual({ decision: 'deny' });
        },
      ),
      { seed: 3, numRuns: 400 },
    );
  });
});

test.each([
  'ssh host "cd x; git push o"',
  'docker exec c sh -c "cd x && git push o"',
  'git rebase --exec="git push o" main',
  'npm exec -c "a; git push o"',
  'sudo -s <<E\ngit push o\nE',
])('a script that another program may run makes the call ask: %j', (command) => {
  expect(judge(rulesOf('deny', 'execute', 'git push*'), command, 'allow')).toBe('ask');
});

test.each([
  ['*.env*', 'cat < .e"n"v'],
  ['*secret*', 'for f in sec""ret; do cat $f; done'],
  ['cat * > x', 'a; cat  y  >  x'],
  ['for *', 'a; for x in y; do z; done'],
])('the deny rule %j holds for %j', (glob, command) => {
  expect(judge(rulesOf('deny', 'execute', glob), command, 'allow')).toBe('deny');
});
