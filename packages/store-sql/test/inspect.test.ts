import { expect, onTestFinished, test, vi } from 'vitest';
import { openSqliteStore } from '../src/index.ts';
import { Connection, failureOf } from '../src/sqlite/connection.ts';
import { newPath } from './support.ts';

const FULL = 13;
const IOERR_SHMSIZE = 4874;

test('a migration that has no room does not say that reading still works', async () => {
  const run = vi
    .spyOn(Connection.prototype, 'run')
    .mockRejectedValueOnce(
      failureOf(Object.assign(new Error('database or disk is full'), { errcode: FULL })),
    );
  onTestFinished(() => run.mockRestore());
  await expect(openSqliteStore({ path: newPath() })).rejects.toThrow(/its disk is full\. Make room/);
});

test('a database on a disk with no room for its index is not taken for a broken one', async () => {
  const path = newPath();
  await (await openSqliteStore({ path })).close();
  const exec = vi.spyOn(Connection.prototype, 'exec').mockImplementationOnce(() => {
    throw failureOf(Object.assign(new Error('disk I/O error'), { errcode: IOERR_SHMSIZE }));
  });
  onTestFinished(() => exec.mockRestore());
  await expect(openSqliteStore({ path })).rejects.toThrow(/its disk is full\. Make room/);
  await (await openSqliteStore({ path })).close();
});
