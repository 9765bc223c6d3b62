import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createServer as createHttpServer, request as httpRequest } from 'node:http';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { openSqliteStore } from '@harness-runtime/store-sql';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { openBlobs } from '../src/blobs/open.ts';
import { rotateKey } from '../src/encryption/rotate.ts';
import { sealSecrets } from '../src/sealed-store.ts';
import { ENCRYPTION_KEY, filesUnder, scratch, serve, sh } from './files-support.ts';
import { openNode, sharedStore } from './moving-support.ts';
import { startS3, withoutS3 } from './s3-server.ts';

const s3 = withoutS3 ? undefined : startS3();
afterAll(async () => (await s3)?.stop());

async function twoNodes(blobs = { directory: scratch() }) {
  const options = { store: sharedStore(), blobs };
  const [one, other] = await Promise.all([openNode(options), openNode(options)]);
  const opened = await openBlobs({ ...options, dataDir: one.dataDir, encryptionKey: ENCRYPTION_KEY });
  return { ...options, one, other, keys: async () => (await opened.list('conversations')).sort() };
}

test('a node with another blob store or key is refused, and so is blobs on a single machine', async () => {
  const { store, blobs } = await twoNodes();
  await expect(openNode({ store })).rejects.toThrow('is not the blob store of this database');
  await expect(openNode({ store, blobs, encryptionKey: 'another' })).rejects.toThrow(
    'another encryption key',
  );
  await expect(serve({ blobs, store: {} })).rejects.toThrow('blobs is for nodes that share');
});

test('no blob shows what it holds, and a changed one is refused', async () => {
  const { one, other, blobs } = await twoNodes();
  await one.turn('echo secret > home/credentials');
  const [path] = filesUnder(blobs.directory).filter((each) => each.includes('/home-'));
  const bytes = readFileSync(path);
  expect(bytes.includes(Buffer.of(0x1f, 0x8b, 8, 0))).toBe(false);
  bytes[bytes.length - 1] ^= 1;
  writeFileSync(path, bytes);
  await expect(other.checkOut()).rejects.toThrow('is damaged');
  expect(existsSync(join(other.directory, 'home'))).toBe(false);
});

test('a blob store that is down is retryable, and a warm node does not need it to check out', async () => {
  const { one, other, blobs } = await twoNodes();
  await one.turn('echo one > workspace/file');
  const folder = join(blobs.directory, 'conversations');
  renameSync(folder, `${folder}.away`);
  writeFileSync(folder, '');
  one.letHarnessGo.mockClear();
  await one.checkOut();
  expect(one.letHarnessGo).not.toHaveBeenCalled();
  sh(one.directory, 'echo two > workspace/file');
  await expect(one.save()).rejects.toMatchObject({ code: 'STORE_UNAVAILABLE' });
  await expect(other.checkOut()).rejects.toMatchObject({ code: 'STORE_UNAVAILABLE' });
  rmSync(folder);
  renameSync(`${folder}.away`, folder);
  await one.save();
  expect(await other.turn('cat workspace/file')).toBe('two\n');
});

test('a blob directory that has lost its mount takes no save', async () => {
  const { one, other, blobs } = await twoNodes();
  await one.turn('echo one > workspace/file');
  const away = join(scratch(), 'away');
  renameSync(blobs.directory, away);
  await expect(one.turn('echo two > workspace/file')).rejects.toMatchObject({ code: 'STORE_UNAVAILABLE' });
  renameSync(away, blobs.directory);
  expect(await other.turn('cat workspace/file')).toBe('one\n');
});

test('clearing a data directory, between turns or during one, loses nothing that was saved', async () => {
  const { one } = await twoNodes();
  await one.turn('echo kept > workspace/file');
  rmSync(one.directory, { recursive: true });
  expect(await one.turn('cat workspace/file')).toBe('kept\n');
  await expect(one.turn('rm -r ./*')).rejects.toThrow('The last save is kept');
  expect(await one.turn('cat workspace/file')).toBe('kept\n');
});

test.for(['', 'HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\nhalf'])(
  'an S3 server that falls silent is given up: %j',
  async (reply) => {
    const server = createServer((socket) => {
      onTestFinished(() => void socket.destroy());
      socket.once('data', () => socket.write(reply));
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const { store } = await twoNodes();
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void [vi.useRealTimers(), server.close()]);
    const endpoint = `http://127.0.0.1:${server.address().port}`;
    const blobs = { s3: { bucket: 'blobs', endpoint, accessKeyId: 'id', secretAccessKey: 'secret' } };
    const opening = openNode({ store, blobs }).catch((error) => error);
    await once(server, 'connection');
    const clock = setInterval(() => vi.advanceTimersByTime(1000), 5);
    const error = await opening.finally(() => clearInterval(clock));
    expect(error).toMatchObject({ code: 'STORE_UNAVAILABLE', message: expect.stringContaining('ETIMEDOUT') });
  },
);

test('what a run did after its last save is discarded, once the harness has gone', async () => {
  const { one } = await twoNodes();
  await one.turn('echo saved > workspace/file', { isLast: false });
  sh(one.directory, 'echo later > workspace/file; touch home/extra');
  const seen = [];
  one.letHarnessGo.mockImplementation(async () => void seen.push(sh(one.directory, 'cat workspace/file')));
  expect(await one.turn('cat workspace/file; ls home')).toBe('saved\n');
  expect(seen).toEqual(['later\n']);
});

test('a first run that never saved leaves nothing, also after a restart', async () => {
  const { one, store, blobs } = await twoNodes();
  await expect(one.turn('touch workspace/file', { lease: 'lapsed' })).rejects.toThrow('no longer holds');
  expect(await one.turn('ls workspace')).toBe('');
  await one.close();
  sh(join(one.dataDir, 'conversations/conv_single/workspace'), 'touch only-here');
  await openNode({ store, blobs, dataDir: one.dataDir });
  await vi.waitUntil(() => !existsSync(one.directory), 30_000);
  expect(filesUnder(one.dataDir)).toEqual([expect.stringContaining('only-here')]);
});

test('a reader whose blobs are superseded goes on with the new ones', async () => {
  const { one, other } = await twoNodes();
  await one.turn('echo old > workspace/file');
  other.letHarnessGo.mockImplementationOnce(async () => void (await one.turn('echo new > workspace/file')));
  expect(await other.turn('cat workspace/file')).toBe('new\n');
});

test('an unused copy is dropped after an hour, and one that is checked out is not', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const { one, other } = await twoNodes();
  await one.turn('echo kept > workspace/file');
  await other.checkOut();
  const gone = new Promise((resolve) => one.letHarnessGo.mockImplementation(async () => resolve()));
  vi.advanceTimersByTime(61 * 60 * 1000);
  await gone;
  await Promise.all([one.close(), other.close()]);
  expect([existsSync(one.directory), existsSync(other.directory)]).toEqual([false, true]);
});

describe.for(['directory', 's3'])('in a %s', (kind) => {
  async function setUp({ skip }) {
    if (kind === 'directory') return twoNodes();
    skip(withoutS3 !== undefined, withoutS3);
    return twoNodes({ s3: { ...(await s3).s3, prefix: randomUUID() } });
  }

  test('everything in a workspace and a home moves, and no link is followed', async (context) => {
    const { one, other } = await setUp(context);
    const outside = scratch();
    const checkIn = await one.checkOut();
    sh(
      join(one.directory, 'workspace'),
      `git init -q; mkdir -p empty node_modules/a sealed ../home/tool; echo 1 > node_modules/a/b; echo 2 > sealed/file
      printf 3 > "$(printf 'caf\\351\\n-"x')"; echo 4 > run; chmod 751 run; touch -d 2001-02-03 run; : > nothing
      head -c 18000000 /dev/urandom > large; echo private > ${outside}/file; ln -s ${outside} out; ln -s nowhere broken
      mkfifo pipe; echo 5 > ../home/tool/session; chmod 555 sealed`,
    );
    const socket = createServer().listen(join(one.directory, 'workspace/s'));
    onTestFinished(() => void socket.close());
    await one.save();
    checkIn();
    const describeAll = `export LC_ALL=C; find workspace home ! -type p ! -type s -printf '%p %y %m %l %Ts\\0' | sort -z | cat -v
      find workspace home -type f -print0 | sort -z | xargs -0 cksum | cat -v; chmod 755 workspace/sealed`;
    const moved = await other.turn(describeAll);
    expect(moved).toContain('cafM-i');
    expect(moved).toBe(sh(one.directory, describeAll));
    expect(filesUnder(outside)).toHaveLength(1);
  });

  test('only a part that changed is uploaded, and the blob that it replaces goes', async (context) => {
    const { one, other, keys } = await setUp(context);
    await one.turn('echo 1 > workspace/file; echo 1 > home/file');
    const [home, workspace] = await keys();
    await other.turn('true');
    expect(await keys()).toEqual([home, workspace]);
    await other.turn('echo 2 > home/file');
    expect(await keys()).toEqual([expect.not.stringContaining(home), workspace]);
    expect(await one.turn('cat home/file')).toBe('2\n');
  });

  test('a lapsed lease replaces nothing and leaves nothing', async (context) => {
    const { one, other, keys } = await setUp(context);
    await one.turn('echo kept > workspace/file');
    const before = await keys();
    await expect(one.turn('echo late > workspace/file', { lease: 'lapsed' })).rejects.toThrow(
      'no longer holds',
    );
    expect(await keys()).toEqual(before);
    for (const node of [one, other]) expect(await node.turn('cat workspace/file')).toBe('kept\n');
  });

  test('a deletion reaches every node, and a late save brings nothing back', async (context) => {
    const { one, other, keys } = await setUp(context);
    await one.turn('echo 1 > workspace/file');
    await one.checkOut();
    one.letHarnessGo.mockClear();
    sh(one.directory, 'echo 2 > workspace/file');
    await Promise.all([one.save(), other.files.removeConversation('conv_a')]);
    await vi.waitUntil(() => !existsSync(one.directory), 30_000);
    await one.save();
    expect(one.letHarnessGo).toHaveBeenCalledOnce();
    expect([await keys(), filesUnder(one.dataDir)]).toEqual([[], []]);
  });
});

test('an upload goes through though S3 fails each of its requests once', async ({ skip }) => {
  skip(withoutS3 !== undefined, withoutS3);
  const { s3: real } = await s3;
  const failed = new Set();
  const proxy = createHttpServer((request, response) => {
    const { method, url, headers } = request;
    if (['PUT', 'POST'].includes(method) && !failed.has(url)) {
      failed.add(url);
      request.resume().on('end', () => response.writeHead(503).end('<Error><Code>SlowDown</Code></Error>'));
      return;
    }
    const relay = (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    request.pipe(httpRequest(real.endpoint + url, { method, headers }, relay));
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  onTestFinished(() => void proxy.close());
  const endpoint = `http://127.0.0.1:${proxy.address().port}`;
  const { one, other } = await twoNodes({ s3: { ...real, endpoint, prefix: randomUUID() } });
  const sum = await one.turn('head -c 9000000 /dev/urandom | tee workspace/large | cksum');
  expect(await other.turn('cksum < workspace/large')).toBe(sum);
  expect([...failed].join()).toContain('partNumber=2');
});

test('a save on S3 opens under the new key after a rotation', async ({ skip }) => {
  skip(withoutS3 !== undefined, withoutS3);
  const store = { ...(await openSqliteStore({ path: join(scratch(), 'test.db') })), cluster: {} };
  onTestFinished(() => store.close());
  await sealSecrets(store, ENCRYPTION_KEY);
  const options = { store, blobs: { s3: { ...(await s3).s3, prefix: randomUUID() } }, dataDir: scratch() };
  const one = await openNode(options);
  const sum = await one.turn('head -c 9000000 /dev/urandom | tee workspace/large | cksum');
  const newEncryptionKey = 'n'.repeat(32);
  await rotateKey({ ...options, encryptionKey: ENCRYPTION_KEY, newEncryptionKey });
  const other = await openNode({ ...options, dataDir: scratch(), encryptionKey: newEncryptionKey });
  expect(await other.turn('cksum < workspace/large')).toBe(sum);
});

test('a refusal by S3 is named, and quotes no key', async ({ skip }) => {
  skip(withoutS3 !== undefined, withoutS3);
  const open = async (given) =>
    openNode({ store: sharedStore(), blobs: { s3: { ...(await s3).s3, ...given } } });
  const error = await open({ secretAccessKey: 'mistaken' }).catch((thrown) => thrown);
  expect(error).toMatchObject({
    code: 'STORE_UNAVAILABLE',
    message: expect.stringContaining('SignatureDoesNotMatch'),
  });
  expect(error.message).not.toMatch(/mistaken|test-access-key/);
  await expect(open({ bucket: 'b' })).rejects.toThrow('InvalidBucketName');
  await expect(open({ secretAccessKey: undefined })).rejects.toThrow('needs an access key and its secret');
});
