import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { filesUnder, scratch, serve, sh } from './files-support.ts';

const PNG = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');
const MULTIPART = { 'content-type': 'multipart/form-data; boundary=b' };
const part = (field, name) =>
  `--b\r\nContent-Disposition: form-data; name="${field}"; filename="${name}"\r\n\r\nbytes\r\n`;
const inline = (name, content, mediaType?) => ({
  type: 'file',
  name,
  mediaType,
  data: Buffer.from(content).toString('base64'),
});
const byId = ({ id }) => ({ type: 'file', fileId: id });
const uploadsIn = (dataDir) => filesUnder(dataDir).filter((path) => path.includes('/uploads/'));

test('uploads and inline parts land in the workspace, are named to the harness, and are no artifacts', async () => {
  const { upload, converse, run, turns } = await serve();
  const paper = await upload('論文 é.pdf', 'paper ');
  expect(paper).toMatchObject({ status: 201, name: '論文 é.pdf', mediaType: 'application/pdf', bytes: 6 });
  const id = await converse();
  const first = await run(id, 'cat *.pdf note.txt | tee out.txt', [byId(paper), inline('note.txt', 'note')]);
  expect(first).toMatchObject({ finalOutput: 'paper note', names: ['out.txt'] });
  expect(turns[0].prompt).toContain('論文 é.pdf');
  expect(first.input[2]).toEqual({ type: 'file', fileId: expect.any(String) });

  const again = await run(id, 'ls | wc -l', first.input.slice(1));
  expect(again.finalOutput.trim()).toBe('3');
});

test('input replaces no different file and writes through no link', async () => {
  const root = scratch();
  sh(
    root,
    'echo outside > secret; mkdir work; cd work; echo mine > a.txt; ln -s ../secret b.txt; ln -s ../new c; mkfifo d',
  );
  const long = `${'é'.repeat(125)}x.txt`;
  const { converse, run, turns } = await serve({ roots: [root] });
  const parts = [
    ...['a.txt', 'b.txt', 'c', 'd', long].map((name) => inline(name, '+')),
    inline(long, 'other'),
  ];
  const id = await converse({ path: join(root, 'work') });
  const { finalOutput } = await run(id, 'cat a.txt ../secret a-2.txt b-2.txt c-2 d-2 é*-2.txt', parts);
  expect(finalOutput).toBe('mine\noutside\n++++other');
  expect(turns[0].prompt).toContain('a-2.txt');
  expect(existsSync(join(root, 'new'))).toBe(false);
});

test('an image is known by its bytes, and goes natively only within the limit', async () => {
  const { upload, converse, run, turns, json } = await serve();
  const { limits } = await json('/v1/runtime');
  const large = await upload('large.png', Buffer.concat([PNG], limits.maxImageBytes + 1));
  const parts = [inline('shot.txt', PNG, 'text/plain'), inline('fake.png', 'text', 'image/png'), byId(large)];
  await run(await converse(), 'true', parts);
  expect(turns[0].images).toEqual([{ mediaType: 'image/png', data: PNG.toString('base64') }]);
  expect(turns[0].prompt).toContain('large.png');
});

test('a name that is not a plain file name is refused, and nothing of the request is kept', async () => {
  const { converse, start, upload, dataDir } = await serve();
  const id = await converse();
  for (const name of ['../up', '/abs', 'a\\b', '..', '.GIT', 'line\nbreak', 'nul\0', 'é'.repeat(128)]) {
    const reply = await start(id, 'true', [inline('fine.txt', 'x'), inline(name, 'x')]);
    expect([name, reply.code]).toEqual([name, 'VALIDATION_ERROR']);
  }
  expect(filesUnder(join(dataDir, 'conversations'))).toEqual([]);
  expect(await upload('../../up.txt', 'x')).toMatchObject({ status: 201, name: 'up.txt' });
  expect(await upload('.git', 'x')).toMatchObject({ status: 400 });
});

test('a file over the limit is refused whole, however it is sent', async () => {
  const { upload, json, start, converse, dataDir } = await serve({ maxUploadBytes: 100_000 });
  for (const bytes of [100_001, 5_000_000])
    expect(await upload('big', Buffer.alloc(bytes))).toMatchObject({
      status: 413,
      code: 'PAYLOAD_TOO_LARGE',
    });
  const body = ReadableStream.from([
    Buffer.from(part('file', 'big')),
    ...Array(40).fill(Buffer.alloc(65_536)),
  ]);
  expect((await json('/v1/files', { method: 'POST', headers: MULTIPART, body, duplex: 'half' })).status).toBe(
    413,
  );
  expect((await start(await converse(), 'true', [inline('big', Buffer.alloc(100_001))])).status).toBe(413);
  expect(uploadsIn(dataDir)).toEqual([]);
  for (const bytes of [0, 100_000])
    expect(await upload('fits', Buffer.alloc(bytes))).toMatchObject({ status: 201, bytes });
});

test('a malformed or abandoned upload leaves nothing', async () => {
  const { url, json, post, dataDir } = await serve();
  const whole = part('file', 'a');
  for (const body of [
    '',
    '--b--',
    whole,
    `${whole}--b\r\nbroken`,
    `${part('other', 'a')}--b--`,
    `${whole}${whole}--b--`,
  ]) {
    const reply = await json('/v1/files', { method: 'POST', headers: MULTIPART, body });
    expect([body, reply.code]).toEqual([body, 'VALIDATION_ERROR']);
  }
  expect((await post('/v1/files', {})).message).toContain('multipart/form-data');
  expect(uploadsIn(dataDir)).toEqual([]);

  const abandoned = request(`${url}/v1/files`, { method: 'POST', headers: MULTIPART });
  abandoned.write(whole);
  await vi.waitFor(() => expect(uploadsIn(dataDir)).toHaveLength(1), 10_000);
  await once(abandoned.destroy(), 'error');
  await vi.waitFor(() => expect(uploadsIn(dataDir)).toEqual([]), 10_000);
});

test('a queued execution keeps a file whose upload is deleted', async () => {
  const { upload, converse, start, firstOutput, finish, json, post, dataDir } = await serve();
  const [file, id] = [await upload('a.txt', 'kept'), await converse()];
  const blocker = await start(id, 'echo ready; sleep 600');
  await firstOutput(blocker.id);
  const queued = await start(id, 'cat a.txt', [byId(file)]);
  expect((await json(`/v1/files/${file.id}`, { method: 'DELETE' })).status).toBe(204);
  expect(uploadsIn(dataDir)).toEqual([]);
  expect((await start(id, 'true', [byId(file)])).code).toBe('NOT_FOUND');
  await post(`/v1/executions/${blocker.id}:cancel`, {});
  expect((await finish(queued.id)).finalOutput).toBe('kept');
});

test("another tenant's ids are not found", async () => {
  const { upload, converse, run, start, json, post } = await serve();
  const [file, id] = [await upload('a.txt', 'a'), await converse()];
  const { id: executionId, artifacts } = await run(id, 'echo b > b.txt');
  const headers = { 'x-tenant': 'other' };
  const workspace = ['files', 'files/b.txt', 'archive'].map((path) => `/v1/conversations/${id}/${path}`);
  for (const path of [artifacts[0].uri, `/v1/executions/${executionId}/patch`, ...workspace])
    expect([path, (await json(path, { headers })).status]).toEqual([path, 404]);
  expect((await json(`/v1/files/${file.id}`, { method: 'DELETE', headers })).status).toBe(404);
  expect((await post(`/v1/conversations/${id}:fork`, {}, headers)).status).toBe(404);
  const own = await post('/v1/conversations', {}, headers);
  expect((await start(own.id, 'true', [byId(file)], headers)).status).toBe(404);
  expect((await start(id, 'true', [byId(file)])).status).toBe(202);
});
