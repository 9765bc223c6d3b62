// The hosts of the lab. They listen on every address of its network namespace, which has no way out.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, request } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect, createServer as createTcpServer } from 'node:net';
import { join } from 'node:path';
import ipaddr from 'ipaddr.js';

export const PUBLIC = '11.0.0.5';
export const PROXY_USER = 'corp:s3cr@t-quince';

const NAMES = {
  'public.test': [PUBLIC],
  'six.test': ['2a00:1::5'],
  'both.test': ['10.0.0.5', PUBLIC],
  'private.test': ['10.0.0.5'],
  'a.corp.test': ['10.0.0.6'],
  'loop.test': ['127.0.0.1'],
  'own.test': ['12.0.0.1'],
  'mapped.test': ['::ffff:10.0.0.5'],
  'nat64.test': ['64:ff9b::a00:5'],
  'unique.test': ['fd00:1::5'],
};

async function startDns() {
  const server = createSocket('udp4').on('message', (query, from) => {
    const labels = [];
    let at = 12;
    for (; query[at]; at += query[at] + 1) labels.push(query.toString('latin1', at + 1, at + 1 + query[at]));
    const type = query[at + 2];
    const known = NAMES[labels.join('.').toLowerCase()];
    const answers = (known ?? [])
      .map((address) => ipaddr.parse(address).toByteArray())
      .filter(({ length }) => length === (type === 1 ? 4 : 16))
      .map((bytes) => [0xc0, 12, 0, type, 0, 1, 0, 0, 0, 0, 0, bytes.length, ...bytes]);
    const head = [query[0], query[1], 0x81, known ? 0x80 : 0x83, 0, 1, 0, answers.length, 0, 0, 0, 0];
    server.send(
      Buffer.from([...head, ...query.subarray(12, at + 5), ...answers.flat()]),
      from.port,
      from.address,
    );
  });
  await once(server.bind(53, '127.0.0.1'), 'listening');
}

/** `/` gives the address that was called, and any other path a file. */
async function startWeb(directory) {
  async function answer({ url, socket }, response) {
    const path = url.replace(/\?.*/, '');
    if (path === '/') return response.end(socket.localAddress.replace('::ffff:', ''));
    const isPage = path.endsWith('/');
    const content = await readFile(join(directory, 'www', path, isPage ? 'index.html' : '')).catch(() => {});
    response
      .writeHead(content ? 200 : 404, isPage ? { 'content-type': 'text/html' } : {})
      .end(content ?? 'absent');
  }
  const [key, cert] = await Promise.all(
    ['key.pem', 'cert.pem'].map((name) => readFile(join(directory, name))),
  );
  await once(createServer(answer).listen(80), 'listening');
  await once(createSecureServer({ key, cert }, answer).listen(443), 'listening');
}

function lead(client, port, greeting) {
  const far = connect(port, PUBLIC, () => client.write(greeting, () => client.pipe(far).pipe(client)));
  for (const socket of [client, far]) socket.on('error', () => {});
}

/** The operator's proxies lead every name to the public host. Like some real ones, they quote a failed request. */
async function startProxies(seen) {
  const isKnown = ({ headers }) => headers['proxy-authorization'] === `Basic ${btoa(PROXY_USER)}`;
  const http = createServer((incoming, response) => {
    const { host, pathname } = new URL(incoming.url);
    seen.add(host);
    if (!isKnown(incoming) || host === 'down.test')
      return response
        .writeHead(isKnown(incoming) ? 503 : 407)
        .end(encodeURIComponent(incoming.rawHeaders.join()));
    request({ host: PUBLIC, path: pathname }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode)),
    ).end();
  }).on('connect', (incoming, client) => {
    seen.add(incoming.url);
    if (isKnown(incoming)) lead(client, Number(incoming.url.split(':').at(-1)), 'HTTP/1.1 200 OK\r\n\r\n');
    else client.end(`HTTP/1.1 407 ${incoming.headers['proxy-authorization']}\r\n\r\n`);
  });
  const socks = createTcpServer(async (client) => {
    const ask = async (...bytes) => (await once(client.write(Buffer.from(bytes)) && client, 'data'))[0];
    await once(client, 'data');
    if (!String(await ask(5, 2)).endsWith(PROXY_USER.split(':')[1])) return client.end();
    const wanted = await ask(1, 0);
    seen.add(`socks ${wanted.subarray(5, -2)}`);
    lead(client, wanted.readUInt16BE(wanted.length - 2), Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
  });
  await Promise.all([once(http.listen(3128), 'listening'), once(socks.listen(1080), 'listening')]);
}

export async function startHosts(directory, seenByProxy) {
  await Promise.all([startDns(), startWeb(directory), startProxies(seenByProxy)]);
}
