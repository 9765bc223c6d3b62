import { expect, test } from 'vitest';
import { createProgram } from '../src/program.ts';
import { newUser } from './support.ts';

test.each(createProgram().commands.map((command) => command.name()))(
  '%s --help shows an example',
  async (name) => {
    const { code, stdout } = await (await newUser()).harness([name, '--help']);
    expect(code).toBe(0);
    expect(stdout).toMatch(new RegExp(`Examples?:\\n  harness ${name}`));
  },
);

test.each([
  [['serv'], 'Did you mean serve?'],
  [['serve', '--port', '70000'], 'from 0 to 65535'],
  [['serve', '--host', ''], 'It is empty'],
  [['serve', '--store', 'floppy'], 'memory'],
  [['serve', '--port', '0', '--no-auth', '--host', '0.0.0.0'], '--no-auth is refused on 0.0.0.0'],
  [['run'], 'There is no task'],
  [['run', '--provider', 'claude', 'hello'], 'claude-code, codex, gemini, opencode, mock'],
  [['install', 'codex', 'claude'], 'claude-code, codex'],
])('%j is a usage error with no stack', async (args, message) => {
  const { code, stdout, stderr } = await (await newUser()).harness(args);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
});
