import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { homedir, tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { S3Client } from '@bradenmacdonald/s3-lite-client';

const searched = [
  ...(process.env.PATH ?? '').split(delimiter),
  join(homedir(), '.cache/harness-runtime/seaweedfs/bin'),
];
const weed = searched.map((directory) => join(directory, 'weed')).find((path) => existsSync(path));

/** Why tests that need an S3 server skip, if they do. */
export const withoutS3 = weed ? undefined : 'SeaweedFS is not installed (conda-forge has it as seaweedfs)';

const PARTS = ['s3', 'master', 'volume', 'filer'];
const KEYS = { accessKeyId: 'test-access-key', secretAccessKey: 'test-secret-key' };

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => new Promise((resolve) => server.close(resolve))));
  return ports;
}

/** A throwaway SeaweedFS on free loopback ports, with one bucket. `s3` is the value of `blobs.s3`. */
export async function startS3() {
  const directory = mkdtempSync(join(tmpdir(), 's3-'));
  const credentials = [{ accessKey: KEYS.accessKeyId, secretKey: KEYS.secretAccessKey }];
  const identities = [{ name: 'test', credentials, actions: ['Admin', 'Read', 'Write', 'List'] }];
  writeFileSync(join(directory, 's3.json'), JSON.stringify({ identities }));
  const names = PARTS.flatMap((part) => [`${part}.port`, `${part}.port.grpc`]);
  const ports = await freePorts(names.length);
  const settings = {
    ...Object.fromEntries(names.map((name, index) => [name, ports[index]])),
    dir: directory,
    ip: '127.0.0.1',
    'ip.bind': '127.0.0.1',
    'master.telemetry': false,
    'master.peers': 'none',
    'master.volumeSizeLimitMB': 256,
    'volume.max': 32,
    'volume.minFreeSpace': '10MiB',
    'filer.localSocket': join(directory, 'filer.sock'),
    s3: true,
    's3.config': join(directory, 's3.json'),
    's3.localSocket': join(directory, 's3.sock'),
    's3.port.iceberg': 0,
  };
  const args = ['server', ...Object.entries(settings).map(([name, value]) => `-${name}=${value}`)];
  const env = { HOME: directory, TMPDIR: directory };
  const server = spawn(weed, args, { cwd: directory, env, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(server, 'exit');
  let log = '';
  server.stderr.on('data', (chunk) => {
    log = (log + chunk).slice(-4000);
  });

  const endpoint = `http://127.0.0.1:${ports[0]}`;
  const keys = { accessKey: KEYS.accessKeyId, secretKey: KEYS.secretAccessKey };
  const client = new S3Client({ endPoint: endpoint, region: 'us-east-1', bucket: 'blobs', ...keys });
  async function canStore() {
    if (!(await client.bucketExists('blobs'))) await client.makeBucket('blobs');
    return client.putObject('ready', 'ready');
  }
  // It listens before it can store anything, and no line of its log says when it can.
  while (!(await canStore().catch(() => false))) {
    if (server.exitCode !== null) throw new Error(`SeaweedFS exited: ${log}`);
    await delay(50);
  }
  return {
    s3: { bucket: 'blobs', endpoint, forcePathStyle: true, ...KEYS },
    async stop() {
      server.kill('SIGKILL');
      await exited;
      rmSync(directory, { recursive: true, force: true });
      // No flag moves these.
      for (const part of PARTS)
        rmSync(`/tmp/seaweedfs-${part}-grpc-${settings[`${part}.port.grpc`]}.sock`, { force: true });
    },
  };
}
