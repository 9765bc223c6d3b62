import { mock } from '@harness-runtime/provider-mock';
import { expect, test } from 'vitest';
import { complete, formOf, playing, refusalOf, runScript, sessionPathOf, shell } from './sessions-support.ts';
import { serve } from './support.ts';

const pathOf = ({ container_id, id }) => `/v1/containers/${container_id}/files/${id}`;

test('an upload is counted exactly and reaches a task, and a bad one is refused', async () => {
  const { ok, json, send } = await serve({ maxUploadBytes: 100 });
  const file = await ok('POST', '/v1/files', formOf('notes.txt', 'crème'));
  expect(file).toMatchObject({ object: 'file', filename: 'notes.txt', bytes: 6 });
  const content = [
    { type: 'input_text', text: 'Read it.' },
    { type: 'input_file', file_id: file.id },
  ];
  const { metadata } = await ok('POST', '/v1/responses', {
    input: [{ role: 'user', content }],
    metadata: { harness_id: 'mock' },
  });
  const archive = await send('GET', `/v1/sessions/${metadata.session_id}/files/archive`);
  expect(archive.headers.get('content-type')).toBe('application/zip');
  expect(await archive.text()).toMatch(/^PK.*notes\.txt.*crème/s);

  const large = await json('POST', '/v1/files', formOf('large.bin', 'x'.repeat(101)));
  expect(large).toMatchObject({
    status: 413,
    body: { error: { code: 'file_too_large', detail: { max_bytes: 100 } } },
  });
  expect(refusalOf(await json('POST', '/v1/files', { file: 'text' }))).toEqual([400, 'invalid_input']);
});

test('the files of every turn are listed, and each downloads as its turn left it', async () => {
  const server = await serve({ providers: [mock(), shell] });
  const first = await runScript(server, 'mkdir site; printf one > site/index.html');
  const { conversationId } = first;
  await runScript(server, 'printf second > site/index.html', first);
  await complete(server, {
    conversationId,
    ...playing({ artifact: { name: 'a', mediaType: 'text/plain' } }),
  });

  const { files } = await server.ok('GET', `${sessionPathOf(first)}/files`);
  expect(files).toMatchObject([6, 3].map((bytes) => ({ filename: 'site/index.html', bytes })));
  const downloads = await Promise.all(files.map((file) => server.send('GET', `${pathOf(file)}/content`)));
  expect(await Promise.all(downloads.map((reply) => reply.text()))).toEqual(['second', 'one']);
  expect(Object.fromEntries(downloads[0].headers)).toMatchObject({
    'content-type': expect.stringContaining('text/html'),
    'content-disposition': expect.stringMatching(/^attachment.*index\.html/),
    'x-content-type-options': 'nosniff',
    'x-frame-options': 'DENY',
    'uhp-version': expect.any(String),
  });

  const [file] = files;
  const content = `${pathOf(file)}/content`;
  expect(await (await server.send('GET', content, undefined, { range: 'bytes=3-' })).text()).toBe('ond');
  const pastTheEnd = await server.json('GET', content, undefined, { range: 'bytes=9-' });
  expect(refusalOf(pastTheEnd)).toEqual([416, 'invalid_input']);
  expect(refusalOf(await server.json('GET', `${pathOf(file)}/pdf`))).toEqual([501, 'preview_unavailable']);

  const elsewhere = (await complete(server)).conversationId.replace('conv_', 'cntr_');
  const misses = [{ container_id: elsewhere }, { id: `${file.id}0` }, { id: '..%2f..%2fsecret' }];
  for (const path of misses.map((change) => pathOf({ ...file, ...change }))) {
    for (const tail of ['content', 'pdf'])
      expect(refusalOf(await server.json('GET', `${path}/${tail}`))).toEqual([404, 'file_not_found']);
  }
  const stranger = await server.asTenant('stranger');
  expect(refusalOf(await stranger.json('GET', content))).toEqual([404, 'file_not_found']);
});
