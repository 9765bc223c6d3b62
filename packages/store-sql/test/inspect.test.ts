import { expect, onTestFinished, test, vi } from 'vitest';
import { openSqliteStore } from '../src/index.ts';
import { Connection, failureOf } from '../src/sqlite/connection.ts';
import { newPath } from './support.ts';

const IOERR_SHMSIZE = 4874;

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
