import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findRelease, installRelease } from '../src/index.ts';
import { temporaryDirectory } from './support.ts';

const release = { npmPackage: 'tool', version: '1.0.0', executables: ['nothing/*', 'tool-*/run'] };

function pack(manifest: object) {
  const directory = temporaryDirectory();
  fs.mkdirSync(join(directory, 'package'));
  fs.writeFileSync(join(directory, 'package/package.json'), JSON.stringify(manifest));
  fs.writeFileSync(
    join(directory, 'package/run'),
    '#!/bin/sh\n[ -z "$OUT" ] || : > "$OUT" || exit\necho ran',
    { mode: 0o755 },
  );
  return execFileSync('tar', ['-czf', '-', '-C', directory, 'package']);
}

/** Points the real npm at a loopback registry, with the variables that a surrounding script would leave. */
async function useRegistry() {
  const manifests = [
    { name: 'tool', optionalDependencies: { 'tool-native': '1.0.0' }, scripts: { postinstall: 'exit 1' } },
    { name: 'tool-native' },
    { name: 'plugin', peerDependencies: { unpublished: '1.0.0' } },
  ].map((manifest) => ({ ...manifest, version: '1.0.0' }));
  const replies = new Map<string | undefined, string | Buffer>();
  const server = createServer(({ url }, response) => {
    if (url !== '/stalled') response.writeHead(replies.has(url) ? 200 : 404).end(replies.get(url) ?? '{}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const registry = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  for (const manifest of manifests) {
    const { name } = manifest;
    const versions = { '1.0.0': { ...manifest, dist: { tarball: `${registry}/${name}.tgz` } } };
    replies.set(`/${name}`, JSON.stringify({ name, versions })).set(`/${name}.tgz`, pack(manifest));
  }
  const [cacheDir, npmDir] = [temporaryDirectory(), temporaryDirectory()];
  for (const name of Object.keys(process.env)) if (/^npm_config_/i.test(name)) vi.stubEnv(name, undefined);
  const settings = { registry, cache: npmDir, userconfig: join(npmDir, 'npmrc'), noproxy: '127.0.0.1' };
  const context = { local_prefix: npmDir, global: 'true', omit: 'optional', workspace: 'elsewhere' };
  for (const [name, value] of Object.entries({ ...settings, ...context }))
    vi.stubEnv(`npm_config_${name}`, value);
  vi.stubEnv('HARNESS_CACHE_DIR', cacheDir);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close().closeAllConnections();
  });
  return { server, cached: () => fs.readdirSync(join(cacheDir, 'releases')) };
}

test('concurrent installs agree on one copy, which then needs no npm and is repaired if damaged', async () => {
  const { cached } = await useRegistry();
  expect(await findRelease(release)).toBeUndefined();
  const [path, twin] = await Promise.all([installRelease(release), installRelease(release)]);
  expect(twin).toBe(path);
  expect(execFileSync(path, { encoding: 'utf8' })).toBe('ran\n');

  fs.rmSync(path);
  expect(await installRelease(release)).toBe(path);
  expect(cached()).toEqual(['tool@1.0.0']);

  vi.stubEnv('PATH', temporaryDirectory());
  expect([await installRelease(release), await findRelease(release)]).toEqual([path, path]);
  await expect(installRelease({ ...release, version: '2.0.0' })).rejects.toThrow('npm could not be run');
});

test('a program unpacks itself beside its executable, or is not installed', async () => {
  const { cached } = await useRegistry();
  const failing = installRelease({ ...release, unpackEnv: { OUT: 'missing/unpacked' } });
  await expect(failing).rejects.toThrow('missing/unpacked');
  expect(cached()).toEqual([]);
  const path = await installRelease({ ...release, unpackEnv: { OUT: 'unpacked' } });
  expect(fs.readdirSync(join(path, '..'))).toContain('unpacked');
});

test('companions take the place of peers, in a copy of their own', async () => {
  await useRegistry();
  const pinned = { ...release, executables: ['plugin/run'], companions: { plugin: '1.0.0' } };
  const path = await installRelease(pinned);
  expect(await findRelease(pinned)).toBe(path);
  expect(await findRelease({ ...pinned, companions: { plugin: '1.0.1' } })).toBeUndefined();
});

test('a failure gives its reason and leaves nothing', async () => {
  const { cached } = await useRegistry();
  await expect(installRelease({ ...release, version: '9.9.9' })).rejects.toThrow('No matching version');
  await expect(installRelease({ ...release, executables: ['none'] })).rejects.toThrow(
    'no executable at none',
  );
  expect(cached()).toEqual([]);
});

test('an aborted install leaves nothing', async () => {
  const { server, cached } = await useRegistry();
  const controller = new AbortController();
  server.once('request', () => controller.abort(new Error('enough')));
  const installing = installRelease({ ...release, npmPackage: 'stalled' }, { signal: controller.signal });
  await expect(installing).rejects.toThrow('enough');
  expect(cached()).toEqual([]);
});

test.each([
  { npmPackage: '../tool' },
  { npmPackage: '--global' },
  { version: 'latest' },
  { companions: { plugin: '^1.0.0' } },
])('refuses %o', async (change) => {
  await useRegistry();
  await expect(installRelease({ ...release, ...change })).rejects.toMatchObject({
    code: 'VALIDATION_ERROR',
  });
});
