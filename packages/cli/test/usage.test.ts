import { expect, test } from 'vitest';
import { createProgram } from '../src/program.ts';
import { newUser } from './support.ts';

const commandsUnder = (parent, path) =>
  parent.commands.flatMap((command) => {
    const name = `${path} ${command.name()}`;
    return [[name, command], ...commandsUnder(command, name)];
  });

test.each(commandsUnder(createProgram(), 'harness'))(
  '%s has examples that it accepts, and --json',
  (name, command) => {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    const [, examples = ''] = help.split(/\nExamples?:\n/);
    expect(examples).toMatch(new RegExp(`^  ${name}\\b`));
    if (command.commands.length > 0) return;
    const flags = command.options.map(({ long }) => long);
    const used = examples.replace(/ -- .*/g, '').match(/--[a-z-]+/g) ?? [];
    expect(flags).toEqual(expect.arrayContaining(['--json', ...used]));
  },
);

test('--help prints to standard output and succeeds', async () => {
  const { code, stdout } = await (await newUser()).harness(['send', '--help']);
  expect([code, stdout]).toEqual([0, expect.stringContaining('Examples:\n  harness send')]);
});

test.each([
  [['serv'], 'Did you mean serve?'],
  [['serve', '--port', '70000'], 'from 0 to 65535'],
  [['serve', '--host', ''], 'It is empty'],
  [['serve', '--store', 'floppy'], 'memory'],
  [['serve', '--port', '0', '--no-auth', '--host', '0.0.0.0'], '--no-auth is refused on 0.0.0.0'],
  [['run'], 'There is no task'],
  [['run', '--provider', 'claude', 'hello'], 'The choices are: claude-code, codex'],
  [['run', '--fallback', 'claude', 'hello'], 'There is no provider "claude"'],
  [['run', '--file', 'absent.pdf', 'hello'], 'absent.pdf does not exist'],
  [['run', '--prompt-file', 'absent.md'], 'absent.md does not exist'],
  [['compare', '--provider', 'mock', '--provider', 'mock', '--prompt-file', 'a.md', 'hi'], 'not both'],
  [['run', '--skill', '.', 'hello'], 'It has no SKILL.md'],
  [['compare', '--provider', 'mock', 'hello'], 'Name at least two'],
  [['run', '--max-attempts', '2', 'hello'], 'Name one, as in --check'],
  [['run', '--env', 'node', 'hello'], 'Give --env a file'],
  [['fork', 'conv_1', '--url', 'localhost'], '--url must look like'],
  [['install', 'codex', 'claude'], 'claude-code, codex'],
])('%j is a usage error with no stack', async (args, message) => {
  const { code, stdout, stderr } = await (await newUser()).harness(args);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
});

test('a server that is not running is a failure, as is one that does not answer', async () => {
  const { code, stderr } = await (await newUser()).harness(['profiles', 'list']);
  expect(stderr).toContain('No server is running on the data directory');
  expect(code).toBe(1);
});
