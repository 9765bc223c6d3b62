import { expect, test } from 'vitest';
import { mayUse, parseRule } from '../src/network/rule.ts';
import { setupRule } from '../src/network/setup-rule.ts';

const within = (most) => ({ rule: parseRule(most), setting: 'sandbox.network' });

test.each([
  ['open', 'public', 'open'],
  ['public', ['example.com'], 'public'],
  [['10.0.0.5:80'], 'public', '10.0.0.5:80'],
  [['127.0.0.1:8080'], 'public', '127.0.0.1:8080'],
  [['example.com'], ['example.com:443'], 'example.com'],
  [['*.example.com'], ['a.example.com'], '*.example.com'],
])('refuses %j to setup where the operator allows %j', (wanted, most, excess) => {
  expect(() => setupRule(wanted, within(most))).toThrow(`cannot have ${excess}, which sandbox.network`);
});

test("a name that an environment lists leads to a private address only if the operator's list lets it", () => {
  const reaches = (most, address) =>
    mayUse(
      setupRule(['*.corp.example', 'a.corp.example'], within(most)),
      { host: 'a.corp.example', port: 443 },
      address,
    );
  expect(reaches('public', '93.184.216.34')).toBe(true);
  expect(reaches('public', '10.0.0.5')).toBe(false);
  expect(reaches(['*.corp.example', 'a.corp.example'], '10.0.0.5')).toBe(true);
});
