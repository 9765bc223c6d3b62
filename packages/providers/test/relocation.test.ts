import { mkdir, readFile, rename, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { acp } from '../src/acp/index.ts';
import { conversation } from './acp-support.ts';

const REPLIES = {
  initialize: { result: { protocolVersion: 1, agentCapabilities: { loadSession: true } } },
  'session/load': { replay: 'Earlier.', result: {} },
};

/** Runs a turn, has `plant` leave a history, and gives the session that opens in another directory. */
async function move(relocation, plant = async (_old) => {}) {
  const args = [join(import.meta.dirname, 'acp-fake-agent.ts'), JSON.stringify(REPLIES)];
  const provider = acp({ id: 'fake', command: process.execPath, args, ...(relocation && { relocation }) });
  const old = await conversation(provider);
  await (await old.open()).run('[]');
  await old.kill();
  await plant(old);
  const { localHost } = old;
  await rename(localHost.conversationDirectory('one'), localHost.conversationDirectory('two'));
  const scope = { conversationId: 'two', providerId: 'fake' };
  const host = await localHost.enter(scope);
  const { signal } = new AbortController();
  const resumeToken = `${old.workspace}\nsession`;
  const { resumed } = await provider.open({ ...scope, config: {}, host, resumeToken, signal });
  return { resumed, old, now: host };
}

test('an agent that is not known to follow a move gets a new session', async () => {
  expect((await move(undefined)).resumed).toBe(false);
});

test('a move restates whole paths in files, a database and a folder name, and leaves prose alone', async () => {
  const folder = (workspace) => `by-place/${workspace.replaceAll('/', '-')}`;
  const record = ({ workspace, home }, spoken) => ({
    cwd: workspace,
    log: join(home, 'log'),
    thought: `I am in "${spoken}" now`,
  });
  const relocation = { files: ['by-place/*/*.json'], database: 'state.db', folder };
  const { resumed, old, now } = await move(relocation, async (place) => {
    const { workspace, home } = place;
    await mkdir(join(home, folder(workspace)), { recursive: true });
    await writeFile(join(home, folder(workspace), 'a.json'), JSON.stringify(record(place, workspace)));
    const database = new DatabaseSync(join(home, 'state.db'));
    database.exec('CREATE TABLE "odd ""name" (cwd, log, thought)');
    database.prepare('INSERT INTO "odd ""name" VALUES (:cwd, :log, :thought)').run(record(place, workspace));
    database.close();
  });
  expect(resumed).toBe(true);
  const text = await readFile(join(now.home, folder(now.workspace), 'a.json'), 'utf8');
  expect(JSON.parse(text)).toEqual(record(now, old.workspace));
  const database = new DatabaseSync(join(now.home, 'state.db'));
  expect(database.prepare('SELECT * FROM "odd ""name"').all()).toEqual([record(now, old.workspace)]);
  database.close();
});

test.for([
  ['linked/a.json', ''],
  ['a.json', 'a.json'],
])('a history behind a link is left alone, and the session is new: %s', async ([file, target]) => {
  const outside = ({ home }) => join(home, '../../../../outside');
  const { resumed, old } = await move({ files: [file] }, async (place) => {
    await mkdir(outside(place));
    await writeFile(join(outside(place), 'a.json'), JSON.stringify(place.workspace));
    await symlink(join(outside(place), target), join(place.home, target || dirname(file)));
  });
  expect(resumed).toBe(false);
  expect(await readFile(join(outside(old), 'a.json'), 'utf8')).toBe(JSON.stringify(old.workspace));
});
