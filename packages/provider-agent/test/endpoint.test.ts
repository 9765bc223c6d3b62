import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { chooseModel } from '../src/model/endpoint.ts';

async function chooseAfter(...statuses) {
  const server = createServer((_request, response) =>
    response.writeHead(statuses.shift() ?? 200).end('{"data": [{"id": "local", "meta": {"n_ctx": 4096}}]}'),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  return chooseModel({ api: 'openai-chat', url, apiKey: undefined }, {}, new AbortController().signal);
}

test('a server that is still loading its model is waited for, and one that cannot be reached is not', async () => {
  expect(await chooseAfter(503)).toEqual({ id: 'local', window: 4096 });
  await expect(chooseAfter(502)).rejects.toMatchObject({ code: 'MODEL_UNAVAILABLE' });
});
