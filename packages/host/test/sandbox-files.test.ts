import { existsSync, readdirSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openConfined, plant, skipWithoutSandbox } from './sandbox-support.ts';
import { scope, shell, temporaryDirectory } from './support.ts';

await skipWithoutSandbox();

test('writes reach the workspace, home and tmp, and nothing else', async () => {
  const [outside, shared] = [temporaryDirectory(), temporaryDirectory()];
  const { run, session, dataDir } = await openConfined({ readable: [shared] });
  const refused = `/ /usr /etc ${shared} ${outside}`;
  expect(await run(`for d in . "$HOME" "$TMPDIR" ${refused}; do test -w "$d" && echo yes; done`)).toBe(
    'yes\n'.repeat(3),
  );
  await run(
    `touch made ~/made ../made ${dataDir}/made ${shared}/made; mkdir -p ${outside}; touch ${outside}/made`,
  );
  const places = [session.workspace, session.home, join(session.workspace, '..'), dataDir, shared, outside];
  expect(places.filter((place) => existsSync(join(place, 'made')))).toEqual(places.slice(0, 2));
});

test('sees no data directory, other conversation, server process or secret of the system', async () => {
  const { run, host, dataDir } = await openConfined();
  const other = await host.enter({ ...scope, conversationId: 'other' });
  plant(dataDir, { 'admin.key': 'secret' });
  const paths = [`${dataDir}/admin.key`, other.workspace, other.home, `/proc/${process.pid}`, '/etc/shadow'];
  const script = `for p in /usr ${paths.join(' ')} /etc/ssh /var /sys; do test -e $p && echo $p; done`;
  expect(await run(script)).toBe('/usr\n');
  expect((await host.exec(shell(script))).stdout).toBe('/usr\n');
  const shown = await run(`cd ${homedir()} && ls -A`);
  expect(shown.split('\n').filter((name) => name && !process.execPath.includes(`/${name}/`))).toEqual([]);
  expect(
    await run(
      'grep -E "^(CapPrm|NoNewPrivs)" /proc/self/status; test -w /proc/sys/vm/swappiness && echo open',
    ),
  ).toMatch(/^CapPrm:\t0+\nNoNewPrivs:\t1\n$/);
});

test.each(['readable', 'workspace'])('masks stay on under a %s directory', async (kind) => {
  const root = plant(temporaryDirectory(), {
    open: 'open',
    'etc/config': 'secret',
    'var/data/key': 'secret',
  });
  const { run, session } = await openConfined(
    {
      hidden: [join(root, 'etc/config')],
      readable: kind === 'readable' ? [root, `${root}/var/data/key`] : [],
    },
    { dataDir: join(root, 'var/data'), ...(kind === 'workspace' && { workspace: root }) },
  );
  expect(
    await run(`cd ${root}; cat open etc/config var/data/key; mv var moved; mv etc moved; echo >etc/config`),
  ).toBe('open');
  expect(readdirSync(root).sort()).toEqual(['etc', 'open', 'var']);
  expect(readFileSync(join(root, 'etc/config'), 'utf8')).toBe('secret');
  await run(`ln -s ${root}/var/data/key key; ln -s ${root}/etc/config config`);
  expect([await session.readFile('key', 99), await session.readFile('config', 99)]).toEqual([
    undefined,
    undefined,
  ]);
});

test("the machine's accounts are there to read, and cannot be changed", async () => {
  const { run } = await openConfined({ network: 'none' });
  const script = 'echo more >>/etc/passwd; chmod 600 /etc/passwd; stat -Lc %a /etc/passwd; cat /etc/passwd';
  expect(await run(script)).toBe(`644\n${readFileSync('/etc/passwd')}`);
});

test('an install is readable through its link on PATH, and its surroundings are not', async () => {
  const prefix = plant(temporaryDirectory(), {
    'lib/node_modules/tool/cli': '#!/usr/bin/env runner\ncat "$@" "$SSL_CERT_FILE"',
    'lib/node_modules/library/data': 'library ',
    'bin/runner': '#!/bin/sh\nexec sh "$@"',
    'bin/neighbour': 'secret',
    'ca.pem': 'authority',
  });
  symlinkSync('../lib/node_modules/tool/cli', join(prefix, 'bin/tool'));
  const env = { PATH: `${prefix}/bin:/usr/bin:/bin`, SSL_CERT_FILE: join(prefix, 'ca.pem') };
  const { run } = await openConfined({ hidden: [join(prefix, 'lib')] }, { env });
  const script = `cd ${prefix}; tool lib/node_modules/library/data bin/neighbour`;
  expect(await run({ ...shell(script), helpers: [{ command: 'tool' }] })).toBe('library authority');
  expect(await run({ command: 'tool' })).toBe('authority');
});

test("a script in the arguments keeps its libraries, but an agent's link shows nothing", async () => {
  const project = plant(temporaryDirectory(), {
    'src/agent.mjs':
      "import word from 'library'; import fs from 'fs'; console.log(word, fs.existsSync(import.meta.dirname + '/../.env'))",
    'node_modules/library/index.js': "module.exports = 'found'",
    '.env': 'secret',
  });
  const { run, session } = await openConfined();
  const link = join(session.workspace, 'link');
  symlinkSync(join(project, '.env'), link);
  expect(await run({ command: process.execPath, args: [join(project, 'src/agent.mjs'), link] })).toBe(
    'found false\n',
  );
});

test('a read-only folder of the home cannot be changed, moved or redirected', async () => {
  const outside = plant(temporaryDirectory(), { 'rules/secret': '' });
  const { run, session } = await openConfined();
  symlinkSync(outside, join(session.home, '.tool'));
  const script =
    'cd; touch .tool/rules/new .tool/state; mv .tool/rules .tool/old; mv .tool .old; find . | sort';
  expect(await run({ ...shell(script), readOnly: ['.tool/rules'] })).toBe(
    '.\n./.gitconfig\n./.gitconfig-host\n./.tool\n./.tool/rules\n./.tool/state\n',
  );
});

test('the server reads no link that leads out, and waits on no FIFO', async () => {
  const outside = plant(temporaryDirectory(), { key: 'secret' });
  const { run, session } = await openConfined();
  await run(
    `printf abcdef >notes; ln -s notes in; ln -s ${outside}/key out; ln -s ${outside} ~/dir; ln -s loop loop; mkfifo pipe`,
  );
  expect(await session.readFile('in', 4)).toEqual({ text: 'cdef', size: 6 });
  for (const path of ['out', '~/dir/key', 'pipe', 'pipe/below', 'loop', '.', 'missing'])
    expect(await session.readFile(path, 99)).toBeUndefined();
  await expect(session.writeFile('dir/key', 'new')).rejects.toMatchObject({ code: 'VALIDATION_ERROR' });
});

test.for([
  ['auto', 'tenant/project', 'other/project'],
  ['marker', 'tenant', 'other'],
])(
  'under %s containment, a swap of %s after entering is not followed',
  async ([containment, swapped, target]) => {
    const root = plant(temporaryDirectory(), {
      'tenant/project/file': 'own',
      'other/project/file': 'secret',
    });
    const { run, session } = await openConfined({}, { workspace: join(root, 'tenant/project'), containment });
    // A descriptor that reached the sandbox would lead out of it through `..`.
    expect(await run('cat file; for fd in /proc/[0-9]*/fd/*; do test -d $fd && echo $fd; done')).toBe('own');
    renameSync(join(root, swapped), join(root, 'moved'));
    symlinkSync(join(root, target), join(root, swapped));
    await expect(run('cat file')).rejects.toThrow('now leads elsewhere');
    expect(await session.readFile('file', 99)).toBeUndefined();
  },
);

test('a workspace in place that has become a link is refused', async () => {
  const root = plant(temporaryDirectory(), { 'project/file': '' });
  const { host } = await openConfined();
  await host.bindWorkspace('bound', join(root, 'project'));
  renameSync(join(root, 'project'), join(root, 'moved'));
  symlinkSync(temporaryDirectory(), join(root, 'project'));
  await expect(host.enter({ ...scope, conversationId: 'bound' })).rejects.toThrow('now leads elsewhere');
});
