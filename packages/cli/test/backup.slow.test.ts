import { existsSync, mkdirSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { openSqliteStore } from '@harness-runtime/store-sql';
import { expect, test } from 'vitest';
import { newUser } from './support.ts';

const KEYS = ['admin.key', 'encryption.key'];

async function newDataDirectory(links) {
  const user = await newUser();
  const [dataDir, backups] = ['data', 'backups'].map((name) => join(user.root, name));
  for (const key of KEYS) await user.write(`data/${key}`, 'secret', 0o600);
  await (await openSqliteStore({ path: join(dataDir, 'harness.db') })).close();
  const workspace = join(dataDir, 'conversations/conv_1/workspace');
  for (const folder of [backups, workspace]) mkdirSync(folder, { recursive: true });
  for (let index = 0; index < links; index++) symlinkSync('file', join(workspace, String(index)));
  return { backups, backup: user.start(['backup', join(backups, 'monday'), '--data-dir', dataDir]) };
}

async function stoppedWhileCopying(signal) {
  const { backups, backup } = await newDataDirectory(3000);
  const isCopying = () =>
    readdirSync(backups).some((name) => existsSync(join(backups, name, 'conversations')));
  await expect.poll(isCopying, { interval: 1, timeout: 20_000 }).toBe(true);
  const { code } = await backup.stop(signal);
  return { code, backups };
}

test('a finished backup has the keys, for its owner alone', async () => {
  const { backups, backup } = await newDataDirectory(1);
  expect(await backup.ended).toMatchObject({ code: 0 });
  expect(readdirSync(backups)).toEqual(['monday']);
  for (const key of KEYS) expect(statSync(join(backups, 'monday', key)).mode & 0o777).toBe(0o600);
});

test('a backup that is told to stop leaves nothing', async () => {
  const { code, backups } = await stoppedWhileCopying('SIGTERM');
  expect([code, readdirSync(backups)]).toEqual([130, []]);
});

test('a backup that is killed leaves a folder in plain sight, with no key', async () => {
  const { backups } = await stoppedWhileCopying('SIGKILL');
  const [left] = readdirSync(backups);
  expect(left).toMatch(/^monday\.partial-/);
  expect(readdirSync(join(backups, left)).sort()).toEqual(['conversations', 'harness.db']);
});
