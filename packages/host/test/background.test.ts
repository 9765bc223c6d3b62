import { expect, test } from 'vitest';
import { openSandbox } from '../src/index.ts';
import { openConfined } from './sandbox-support.ts';
import { openSession, patiently, shell } from './support.ts';

/** Has a helper on a pipe, and starts two commands in the background when it is told to. */
const HARNESS = `
  const { spawn } = require('node:child_process');
  spawn('cat').on('spawn', () => console.log('ready'));
  process.stdin.once('data', () => {
    spawn('sh', ['-c', 'sleep 600 &']);
    spawn('sh', ['-c', 'tail -f /dev/null; :'], { detached: true });
  });`;

const HOSTS = {
  'a sandbox': () => openConfined(),
  'no sandbox': () => openSession(),
  'only a marker': () => openSession({ containment: 'marker' }),
};

test.for(Object.keys(HOSTS))(
  "with %s, the agent's background programs are told from the harness's own",
  async (kind, { skip }) => {
    const { reason } = await openSandbox();
    skip(reason !== undefined, `no sandbox: ${reason}`);
    const { session } = await HOSTS[kind]();
    const child = await session.spawn({ command: process.execPath, args: ['-e', HARNESS] });
    await child.stdout[Symbol.asyncIterator]().next();
    expect(session.backgroundPrograms()).toEqual([]);
    child.write('go');
    await expect.poll(() => session.backgroundPrograms(), patiently).toEqual(['sleep', 'tail']);
    await child.kill();
    expect(session.backgroundPrograms()).toEqual([]);
  },
);

test.for(Object.keys(HOSTS))(
  'with %s, what a command of one turn leaves running is named',
  async (kind, { skip }) => {
    const { reason } = await openSandbox();
    skip(reason !== undefined, `no sandbox: ${reason}`);
    const { session } = await HOSTS[kind]();
    const script = 'sleep 600 & until grep -qx sleep /proc/$!/comm; do :; done';
    await (await session.spawn({ ...shell(script), lastsOneTurn: true })).exited;
    expect(session.backgroundPrograms()).toEqual(['sleep']);
  },
);
