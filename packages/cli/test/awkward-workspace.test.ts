import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { openSqliteStore } from '@harness-runtime/store-sql';
import { expect, test } from 'vitest';
import { newUser } from './support.ts';

// Root may read everything unless it gives up the capabilities for that.
const UNPRIVILEGED =
  process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search'] : [];

const AWKWARD = `mkdir -p closed/inner; touch fine unreadable closed/inner/file; mkfifo pipe; truncate -s 2G hollow
  name=$(printf %0200d 0); mkdir -p "$(for _ in $(seq 25); do printf $name/; done)"
  chmod 000 unreadable closed/inner closed`;

test('deep folders, modes of 000 and FIFOs break neither a backup nor a delete', async () => {
  const user = await newUser();
  const [dataDir, backup] = [join(user.root, 'data'), join(user.root, 'backup')];
  const workspace = 'conversations/conv_1/workspace';
  await (await openSqliteStore({ path: join(dataDir, 'harness.db') })).close();
  execFileSync('sh', ['-ec', `mkdir -p ${workspace}; cd ${workspace}; ${AWKWARD}`], { cwd: dataDir });
  const backedUp = await user.harness(['backup', backup, '--data-dir', dataDir, '--json'], {
    under: UNPRIVILEGED,
  });

  const conversation = join(dataDir, 'conversations/conv_1');
  const remove = 'await (await import(process.argv[1])).removeDirectory(process.argv[2])';
  const module = join(import.meta.dirname, '../../host/src/directories.ts');
  const [program, ...args] = [...UNPRIVILEGED, process.execPath, '-e', remove, module, conversation];
  execFileSync(program, args);
  expect(existsSync(conversation)).toBe(false);

  expect(backedUp).toMatchObject({ code: 0, stderr: expect.stringContaining('lacks 4') });
  const omitted = JSON.parse(backedUp.stdout).omitted.map((path) => path.split('/')[3].slice(0, 10));
  expect(omitted).toEqual(['0000000000', 'closed', 'hollow', 'unreadable']);
  expect(readdirSync(join(backup, workspace))).toEqual(['0'.repeat(200), 'closed', 'fine']);
});
