import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { createLocalHost, openSandbox } from '../src/index.ts';
import { scope, shell, temporaryDirectory } from './support.ts';

export async function openLimited(limits, options = {}) {
  const { sandbox } = await openSandbox({ mode: 'required', network: 'open', limits });
  const host = createLocalHost({ dataDir: temporaryDirectory(), env: {}, ...options, sandbox });
  onTestFinished(() => host.close());

  async function enter(where = {}) {
    const session = await host.enter({ ...scope, ...where });
    const start = (script) => session.spawn(shell(script));
    const run = async (script) => text((await start(script)).stdout);
    /** The name of the limit that the session has passed so far. */
    async function passed() {
      await session.limits.check();
      return session.limits.passed.reason?.details.limit.replace('sandbox.limits.', '');
    }
    return { session, start, run, passed };
  }

  /** Runs a script in a session of its own, as a turn does, and gives the limit that it passed. */
  async function turn(script) {
    const { session, run, passed } = await enter();
    await run(script).catch(() => {});
    return passed().finally(() => session.close());
  }

  const hasCgroups = (await host.describeLimits()).every(
    ({ name, detail }) => name === 'disk' || !detail.includes('no cgroup'),
  );
  return { host, enter, turn, hasCgroups };
}

export const write = (megabytes, file) => `head -c ${megabytes}M /dev/zero >${file}`;

/** `dd` keeps its buffer for as long as nobody reads it. */
export const holdMemory = (megabytes) => `dd if=/dev/zero bs=${megabytes}M count=1 | sleep 120`;

export const holdProcesses = (count) => `for n in $(seq ${count}); do sleep 120 & done`;
