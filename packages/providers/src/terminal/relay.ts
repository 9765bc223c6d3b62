import { createRequire } from 'node:module';
import type { Command, Host } from '@harness-runtime/core';
import { relayTerminal } from './relay-program.ts';

const ADD_ON = '@lydell/node-pty';
export const ADD_ON_HINT = `npm install --global ${ADD_ON}@1.1.0`;

/** Starts `shell` on a terminal, whose keyboard and screen are the command's standard input and output. */
export function relayTo(shell: Command): Command {
  const { command, args = [], env = {} } = shell;
  return { ...withAddOn(`(${relayTerminal})()`, command, ...args), env, helpers: [shell] };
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
