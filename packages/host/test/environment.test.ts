import { expect, test } from 'vitest';
import { directTo } from '../src/environment.ts';

test('calls to loopback bypass a proxy, with or without a gateway', () => {
  const proxy = { HTTPS_PROXY: 'http://proxy.test' };
  expect(directTo(undefined, { ...proxy, NO_PROXY: 'a.test' }).no_proxy).toBe(
    'a.test,127.0.0.1,localhost,::1',
  );
  expect(directTo('http://127.0.0.2:1', proxy).NO_PROXY).toBe('127.0.0.2,127.0.0.1,localhost,::1');
  expect([directTo(undefined, {}), directTo(undefined, { ...proxy, no_proxy: '*' })]).toEqual([{}, {}]);
});
