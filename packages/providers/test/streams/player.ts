import { EventEmitter, on } from 'node:events';
import { readFileSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { findHarness } from '../../src/catalogue/index.ts';
import { runScenarios } from './conversation.ts';
import { entryForSent, placesOf, recordingPath, replaceEach } from './recording.ts';

/** A provider that waits for output which was never recorded gives no other sign than its silence. */
const SILENCE_MS = 10_000;

/** Runs the scenarios on a recording in place of the harness. Rejects if the provider departs from it. */
export async function replay(
  id,
  { text = readFileSync(recordingPath(id), 'utf8'), silenceMs = SILENCE_MS } = {},
) {
  const failure = Promise.withResolvers();
  const stale = (reason) =>
    failure.reject(
      new Error(
        `The recording of ${id} does not fit: ${reason}. If that change is meant, run: pnpm record-streams ${id}`,
      ),
    );
  const silence = setTimeout(stale, silenceMs, 'the provider waits for output that was not recorded');
  const { version } = JSON.parse(text.slice(0, text.indexOf('\n')));
  const pinned = findHarness(id).release.version;
  if (version !== pinned) stale(`it is of version ${version}, and ${pinned} is pinned`);

  const stopped = failure.promise.catch(() => {});
  const running = runScenarios(id, {
    command: `/recorded/${id}`,
    modelUrl: 'http://127.0.0.1:1',
    intercept: (host) => startPlayer(text, host, { stale, stopped, progress: () => silence.refresh() }),
  });
  try {
    return await Promise.race([failure.promise, running]);
  } finally {
    clearTimeout(silence);
    await running.catch(() => {});
  }
}

function startPlayer(text, host, { stale, stopped, progress }) {
  const places = placesOf(host).map(([real, recorded]) => [recorded, real]);
  const entries = replaceEach(text, places).trimEnd().split('\n').slice(1).map(JSON.parse);
  const provider = new EventEmitter();
  const steps = on(provider, 'step', { close: ['close'] });
  const exit = Promise.withResolvers();
  const close = async () => void provider.emit('close');
  void stopped.then(close);

  async function* play() {
    /** The provider makes up some ids afresh in each run, and the harness repeats them. */
    const ids = [];
    for (const { output, file, text, ...expected } of entries) {
      progress();
      if (output) {
        yield Buffer.from(`${replaceEach(JSON.stringify(output), ids)}\n`);
      } else if (file) {
        await mkdir(dirname(file), { recursive: true });
        await writeFile(file, text);
      } else {
        const { value: [actual, resume] = [] } = await steps.next();
        if (!fits(expected, actual))
          return stale(`it has ${show(expected)} where the provider has ${show(actual)}`);
        if (typeof expected.request?.id === 'string') ids.push([expected.request.id, actual.request.id]);
        resume?.();
      }
    }
    for await (const [actual] of steps) return stale(`it has ended where the provider has ${show(actual)}`);
  }

  async function* stdout() {
    yield* play();
    exit.resolve({ exitCode: 0, signal: null, stderrTail: '' });
  }

  return {
    /** Waits until all that the harness printed between the turns has been read. */
    beginTurn: (turn) =>
      Promise.race([stopped, new Promise((resume) => provider.emit('step', { turn }, resume))]),
    spawn: async () => ({
      stdout: stdout(),
      exited: exit.promise,
      write: (line) => void provider.emit('step', entryForSent(line)),
      endInput: close,
      kill: close,
    }),
  };
}

const fits = (expected, actual) =>
  expected.request ? expected.request.kind === actual?.request?.kind : isDeepStrictEqual(expected, actual);

const show = (entry) => (entry ? JSON.stringify(entry) : 'nothing');
