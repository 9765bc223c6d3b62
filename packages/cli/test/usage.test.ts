import { expect, test } from 'vitest';
import { createProgram } from '../src/program.ts';
import { newUser } from './support.ts';

const namesUnder = (parent) =>
  parent.commands.flatMap((command) => [
    command.name(),
    ...namesUnder(command).map((name) => `${command.name()} ${name}`),
  ]);

test.each(namesUnder(createProgram()))('%s --help shows an example', async (name) => {
  const { code, stdout } = await (await newUser()).harness([...name.split(' '), '--help']);
  expect(code).toBe(0);
  expect(stdout).toMatch(new RegExp(`Examples?:\\n  harness ${name}`));
});

test.each([
  [['serv'], 'Did you mean serve?'],
  [['serve', '--port', '70000'], 'from 0 to 65535'],
  [['serve', '--host', ''], 'It is empty'],
  [['serve', '--store', 'floppy'], 'memory'],
  [['serve', '--port', '0', '--no-auth', '--host', '0.0.0.0'], '--no-auth is refused on 0.0.0.0'],
  [['run'], 'There is no task'],
  [['run', '--provider', 'claude', 'hello'], 'claude-code, codex, gemini, opencode, mock'],
  [['run', '--fallback', 'claude', 'hello'], 'There is no provider "claude"'],
  [['run', '--file', 'absent.pdf', 'hello'], 'absent.pdf does not exist'],
  [['run', '--skill', '.', 'hello'], 'It has no SKILL.md'],
  [['compare', '--provider', 'mock', 'hello'], 'Name at least two'],
  [['profiles', 'list'], 'No server is running on the data directory'],
  [['fork', 'conv_1', '--url', 'localhost'], '--url must look like'],
  [['install', 'codex', 'claude'], 'claude-code, codex'],
])('%j is a usage error with no stack', async (args, message) => {
  const { code, stdout, stderr } = await (await newUser()).harness(args);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
});
