import os from 'node:os';
import { isPrivateAddress } from '@harness-runtime/host/internal';
import { expect, onTestFinished, test, vi } from 'vitest';
import { publicOnly, resolvesToPrivate } from '../src/public-lookup.ts';
import { startNameServer } from './webhooks-support.ts';

const words = (text) => text.trim().split(/\s+/);

test('all that is not an ordinary public address counts as private, however it is written', () => {
  const addresses = words(`
    0.0.0.0 127.0.0.1 127.255.0.9 10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1 169.254.1.1 100.64.0.1 198.18.0.1
    192.0.0.8 224.0.0.1 255.255.255.255 127.1 2130706433 0x7f000001 0177.0.0.1
    :: ::1 fe80::1 fe80::1%eth0 fc00::1 fd12::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::ffff:a01:203 ::7f00:1 ::10.1.2.3
    ::ffff:0:a01:203 64:ff9b::a01:203 64:ff9b:1::1 2002:7f00:1:: 2001::1 2001:db8::1 nonsense
  `);
  expect(addresses.filter((address) => !isPrivateAddress(address))).toEqual([]);
});

test('public addresses pass, next to the private ranges and inside IPv6 too', () => {
  const addresses = words(`
    9.255.255.255 11.0.0.1 172.15.255.255 172.32.0.1 100.128.0.1 2600::1 ::ffff:11.0.0.1 64:ff9b::b00:1
  `);
  expect(addresses.filter(isPrivateAddress)).toEqual([]);
});

test("this machine's own public addresses count as private", async () => {
  const eth0 = [{ address: '11.0.0.7' }, { address: '2600::7' }];
  const interfaces = vi.spyOn(os, 'networkInterfaces').mockReturnValue({ eth0 });
  onTestFinished(() => interfaces.mockRestore());
  const own = words('11.0.0.7 ::ffff:11.0.0.7 64:ff9b::b00:7 2600:0::7');
  expect([...own, '11.0.0.8', '2600::8'].filter(isPrivateAddress)).toEqual(own);
  expect(await resolvesToPrivate('11.0.0.7')).toBe(true);
});

test('a host is judged by what it resolves to', async () => {
  const answers = await Promise.all(['localhost', '[::1]', '11.0.0.1', '[2600::1]'].map(resolvesToPrivate));
  expect(answers).toEqual([true, true, false, false]);
});

test('the lookup for a socket passes a public address on in both forms, and fails when there is none', async () => {
  const names = await startNameServer();
  const lookUp = (all) =>
    new Promise((resolve) => publicOnly('hooks.test')('hooks.test', { all }, (...given) => resolve(given)));
  expect((await lookUp(true))[0]).toMatchObject({ code: 'ENODATA' });
  names.address = '11.0.0.1';
  expect(await lookUp(false)).toEqual([null, '11.0.0.1', 4]);
  expect((await lookUp(true))[1]).toEqual([{ address: '11.0.0.1', family: 4 }]);
});
