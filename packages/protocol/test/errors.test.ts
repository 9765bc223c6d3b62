import { expect, test } from 'vitest';
import { ProtocolError } from '../src/index.ts';

test('`instanceof ProtocolError` holds across two copies of the package, and for no other error', async () => {
  const { ProtocolError: Other } = await import('../src/errors.ts?copy');
  expect(Other).not.toBe(ProtocolError);
  expect(new Other('MODEL_AUTH', 'No key.') instanceof ProtocolError).toBe(true);
  expect(new ProtocolError('MODEL_AUTH', 'No key.') instanceof Other).toBe(true);
  expect(Object.assign(new Error('No key.'), { code: 'MODEL_AUTH' }) instanceof ProtocolError).toBe(false);
});

test('a subclass takes in only its own errors', () => {
  class Refusal extends ProtocolError {}
  expect(new Refusal('FORBIDDEN', 'No.') instanceof ProtocolError).toBe(true);
  expect(new Refusal('FORBIDDEN', 'No.') instanceof Refusal).toBe(true);
  expect(new ProtocolError('FORBIDDEN', 'No.') instanceof Refusal).toBe(false);
});
