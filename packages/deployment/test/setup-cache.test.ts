import { mkdirSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { createMemoryStore } from '@harness-runtime/core';
import { expect, onTestFinished, test, vi } from 'vitest';
import { filesUnder, scratch } from './files-support.ts';
import { sharedStore } from './moving-support.ts';
import { openCache, origin } from './setup-cache-support.ts';

const INSTALL = 'ls node_modules 2>/dev/null || echo cold; mkdir -p node_modules; touch node_modules/cached';
const never = (signal) =>
  new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));

test('at the same commit, all that setup did comes back as a private copy', async () => {
  const { prepare, errors } = await openCache();
  const app = origin('mkdir gone; touch gone/a swapped mode; echo one > source');
  const setup = `mkdir -p out/empty out/locked ~/bin; head -c 300000 /dev/zero > out/large; echo $PWD >> out/large
    echo "$PWD/x $HOME" > ~/bin/shim; ln -s $PWD/source out/own; ln -s /etc out/outside; mkfifo out/fifo
    echo x > "out/$(printf '\\377')"; ln out/large out/twin; touch out/locked/a; chmod 555 out/locked
    echo two > source; rm -r gone swapped; mkdir swapped; chmod +x mode; touch -d @1000000 out/empty ~/bin/shim
    git config core.hooksPath .husky`;
  const describe = `find . ~ -mindepth 1 -name .git -prune -o ! -type p -printf '%P %y %m\\n' | sort; git status --porcelain
    cat source; git config core.hooksPath; stat -c %Y out/empty ~/bin/shim; readlink out/outside`;
  const first = await prepare(app, setup);
  const expected = first.run(describe);
  first.run('echo agent > source; echo agent > out/large; chmod 755 out/locked');

  for (const _ of [1, 2]) {
    const next = await prepare(app, setup);
    expect(next).toMatchObject({ runs: 0, codes: ['SETUP_CACHED'] });
    expect(next.run(describe)).toBe(expected);
    const { workspace, home } = next;
    expect(
      next.run('cat ~/bin/shim; readlink out/own; tail -c +300001 out/large; stat -c %h out/large'),
    ).toBe(`${workspace}/x ${home}\n${workspace}/source\n${workspace}\n1`);
    next.run('echo agent >> out/large; echo agent >> source; chmod 755 out/locked');
  }
  expect(errors).toEqual([]);
});

test('what was built is newer than its source until that is edited, and git sees no change', async () => {
  const [{ prepare }, app] = [await openCache(), origin()];
  const setup = 'cp source built; touch -d tomorrow future';
  await prepare(app, setup);
  const { run } = await prepare(app, setup);
  expect(run('find source -newer built; git diff-files --name-only; find future -newermt "1 hour"')).toBe('');
});

test('another tenant, repository, command, variable, secret or network is a miss, and a used clone is never kept', async () => {
  const [{ prepare }, app] = [await openCache(), origin()];
  await prepare(app, INSTALL, { isPristine: false });
  const changes = [
    {},
    { id: 'b' },
    { setup: ['x'] },
    { env: { A: '1' } },
    { secrets: { A: '1' } },
    { network: 'none' },
  ];
  for (const given of [...changes.map((environment) => ({ environment })), { tenant: 'other' }])
    expect((await prepare(app, INSTALL, given)).output).toBe('cold');
  expect((await prepare({ ...app, url: `${app.url}/.git` }, INSTALL)).output).toBe('cold');
});

test('at another commit setup runs again, on the dependencies alone, until a lock file changes', async () => {
  const { prepare } = await openCache();
  const app = origin('mkdir api; echo 1 > api/Cargo.lock; touch old.ts notes');
  const setup = `find . ~ -name .git -prune -o -type f -printf '%P\\n' | sort; cat notes; echo setup >> notes
    mkdir -p node_modules/.cache dist/node_modules api/env ~/.cargo/registry ~/bin; cp *.ts dist
    touch node_modules/a node_modules/.cache/b dist/node_modules/c api/env/pyvenv.cfg ~/.cargo/registry/d ~/bin/e x.tsbuildinfo`;
  await prepare(app, setup);
  app.commit('mv old.ts new.ts');
  const second = await prepare(app, setup);
  expect(second.output.split('\n').sort()).toEqual(
    ['.cargo/registry/d', 'api/Cargo.lock', 'api/env/pyvenv.cfg', 'new.ts', 'node_modules/a', 'notes'].sort(),
  );
  expect(second.codes).toEqual(['SETUP_DEPENDENCIES_REUSED']);
  expect((await prepare(app, setup)).run('ls dist node_modules/a')).toBe(
    'node_modules/a\n\ndist:\nnew.ts\nnode_modules',
  );
  app.commit('echo 2 > api/Cargo.lock');
  expect((await prepare(app, setup)).output).toBe('api/Cargo.lock\nnew.ts\nnotes');
});

test.each([
  ['nothing is pinned', 'touch package.json', INSTALL],
  ['a folder is installed as a copy', `echo '"lib@file:./lib":' > yarn.lock`, INSTALL],
  ['a file that pip is given has changed', 'touch a.lock', `: pip install -r source; ${INSTALL}`],
  [
    'pip copied the project',
    'touch uv.lock',
    `ls v 2>/dev/null || echo cold; mkdir -p v/a.dist-info; touch v/pyvenv.cfg; echo '{"dir_info": {}}' > v/a.dist-info/direct_url.json`,
  ],
])('no dependencies are reused when %s', async (_, files, setup) => {
  const [{ prepare }, app] = [await openCache(), origin(`${files}; touch source`)];
  await prepare(app, setup);
  app.commit('echo two > source');
  expect((await prepare(app, setup)).output).toBe('cold');
});

test('a branch that is not merged supplies no other', async () => {
  const [{ prepare }, app] = [await openCache(), origin()];
  app.commit('git checkout -qb stranger; touch hostile');
  await prepare(app, INSTALL, { ref: 'stranger' });
  app.commit('git checkout -q main; touch more');
  expect((await prepare(app, INSTALL)).output).toBe('cold');
});

test('a setup that fails on top of cached files gets a clean start, from then on', async () => {
  const [{ prepare }, app] = [await openCache(), origin()];
  const setup = 'mkdir out node_modules';
  await prepare(app, setup);
  app.commit('touch a');
  expect(await prepare(app, setup)).toMatchObject({
    runs: 2,
    codes: ['SETUP_DEPENDENCIES_REUSED', 'SETUP_RESTARTED'],
  });
  app.commit('touch b');
  expect(await prepare(app, setup)).toMatchObject({ runs: 1, codes: [] });
});

test('waiters go on when one of them is cancelled, and when the one that runs is cancelled or fails', async () => {
  const [{ start }, app] = [await openCache(), origin()];
  const first = start(app, INSTALL, { gate: never });
  await first.running;
  const failing = start(app, INSTALL, { gate: () => Promise.reject(new Error('failed')) });
  await failing.waiting;
  const [leaving, ...rest] = [1, 2, 3, 4].map(() => start(app, INSTALL));
  await Promise.all([leaving, ...rest].map(({ waiting }) => waiting));
  leaving.cancel();
  await expect(leaving.done).rejects.toThrow('cancelled');
  first.cancel();
  await Promise.all([
    expect(first.done).rejects.toThrow('cancelled'),
    expect(failing.done).rejects.toThrow('failed'),
  ]);
  const ended = await Promise.all(rest.map(({ done }) => done));
  expect(ended.map(({ runs }) => runs).sort()).toEqual([0, 0, 1]);
  for (const { run } of ended) expect(run('ls node_modules')).toBe('cached');
});

test('the least recently used goes when the tenant has no more room, and what is too large is not kept', async () => {
  const [{ prepare, onDisk }, app] = [await openCache({ room: () => 250_000 }), origin()];
  const runsOf = async (id) =>
    (await prepare(app, 'head -c 100000 /dev/zero > out', { environment: { id } })).runs;
  const runs = [];
  for (const id of 'abacab') runs.push(await runsOf(id));
  expect(runs).toEqual([1, 1, 0, 1, 0, 1]);
  expect((await prepare(app, 'truncate -s 1T sparse')).notices).toEqual([
    expect.stringContaining('larger than'),
  ]);
  expect(onDisk()).toHaveLength(2);
});

test.each([
  ['lies too deep', `for i in $(seq 16); do d=$(printf %0200d 0); mkdir $d; cd $d; done`],
  ['POETRY_VIRTUALENVS_IN_PROJECT', 'd=~/.cache/pypoetry/virtualenvs/a-1; mkdir -p $d; touch $d/pyvenv.cfg'],
])('a result that would not be whole is not kept: %s', async (reason, setup) => {
  const { prepare, onDisk } = await openCache();
  expect(await prepare(origin(), setup)).toMatchObject({
    runs: 1,
    notices: [expect.stringContaining(reason)],
  });
  expect(onDisk()).toEqual([]);
});

test('results go with their environment, and so does that of a setup under way', async () => {
  const [{ cache, prepare, onDisk }, app] = [await openCache(), origin()];
  await prepare(app, INSTALL);
  await prepare(app, 'touch other', { gate: () => cache.forget('acme', 'dev') });
  expect(onDisk()).toEqual([]);
  await prepare(app, INSTALL);
  expect(onDisk()).toHaveLength(1);
});

test('a result that is damaged or gone is made again, and a failing store fails nothing', async () => {
  const store = createMemoryStore();
  const [{ prepare, onDisk }, app] = [await openCache({ store }), origin()];
  await prepare(app, 'cp source out');
  for (const harm of [
    (at) => truncateSync(join(at, 'small-files')),
    (at) => rmSync(at, { recursive: true }),
  ]) {
    harm(onDisk()[0]);
    expect((await prepare(app, 'cp source out')).runs).toBe(1);
    expect((await prepare(app, 'cp source out')).run('cat out')).toBe('one');
  }
  vi.spyOn(store, 'updateDocument').mockRejectedValue(new Error('down'));
  expect(await prepare(app, 'touch a')).toMatchObject({ runs: 1, codes: ['SETUP_NOT_CACHED'] });
  vi.spyOn(store, 'getDocument').mockRejectedValue(new Error('down'));
  expect((await prepare(app, 'cp source out')).runs).toBe(1);
});

test('a sweep removes what a crash left, and what the tenant has no more room for', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  let room = 10_000;
  const { prepare, onDisk } = await openCache({ room: () => room });
  await prepare(origin(), INSTALL);
  const [whole] = onDisk();
  mkdirSync(`${whole}-half`);
  vi.advanceTimersToNextTimer();
  await expect.poll(onDisk, { timeout: 20_000 }).toEqual([whole]);
  room = 0;
  vi.advanceTimersToNextTimer();
  await expect.poll(onDisk, { timeout: 20_000 }).toEqual([]);
});

test('another node gets a result from the blob store, where it is encrypted', async () => {
  const shared = { store: sharedStore(), blobs: { directory: scratch() } };
  const one = await openCache(shared);
  const other = await openCache({ ...shared, dataDir: join(scratch(), 'longer') });
  const app = origin();
  const given = { environment: { secrets: { TOKEN: 'a-secret-value' } } };
  await one.prepare(app, 'echo $PWD > path', given);
  const second = await other.prepare(app, 'echo $PWD > path', given);
  expect([second.runs, second.run('cat path')]).toEqual([0, second.workspace]);
  const [blob] = filesUnder(join(shared.blobs.directory, 'setup-cache'));
  expect(readFileSync(blob).includes(Buffer.from([0x1f, 0x8b, 8, 0, 0]))).toBe(false);

  // A path in a binary file cannot grow.
  const binary = 'printf "\\0%s" $PWD > path';
  await one.prepare(app, binary);
  expect((await other.prepare(app, binary)).runs).toBe(1);
  await other.cache.forget('acme', 'dev');
  expect(filesUnder(join(shared.blobs.directory, 'setup-cache'))).toEqual([]);
});
