import { createRequire } from 'node:module';
import type { Command, Host } from '@harness-runtime/core';

const ADD_ON = '@lydell/node-pty';
export const ADD_ON_HINT = `npm install --global ${ADD_ON}@1.1.0`;

/** Runs as a process of the host's, so that the sandbox and teardown hold for the terminal and all that it starts. */
const RELAY_SOURCE = `
const [, addOn, command, ...args] = process.argv;
const terminal = require(addOn).spawn(command, args, { name: 'dumb', cols: 200, rows: 50 });
terminal.onData((text) => process.stdout.write(text) || terminal.pause());
process.stdout.on('drain', () => terminal.resume());
process.stdin.setEncoding('utf8').on('data', (text) => terminal.write(text));
terminal.onExit(({ exitCode, signal }) =>
  process.stdout.write('', () => process.exit(signal ? 128 + signal : exitCode)),
);
`;

/** Starts `shell` on a terminal, whose keyboard and screen are the command's standard input and output. */
export function relayTo(shell: Command): Command {
  const { command, args = [], env = {} } = shell;
  return { ...withAddOn(RELAY_SOURCE, command, ...args), env, helpers: [shell] };
}

/** Tried in a process of its own, since a native module that does not fit this machine can crash its loader. */
export async function hasAddOn(host: Host): Promise<boolean> {
  return (
    findAddOn() !== undefined && (await host.exec(withAddOn('require(process.argv[1])')))?.exitCode === 0
  );
}

function withAddOn(source: string, ...args: string[]): Command {
  const addOn = findAddOn() ?? ADD_ON;
  return {
    command: process.execPath,
    args: ['--input-type=commonjs', '--eval', source, '--', addOn, ...args],
    reads: [addOn],
  };
}

function findAddOn(): string | undefined {
  try {
    return createRequire(import.meta.url).resolve(ADD_ON);
  } catch {
    return undefined;
  }
}
