import { expect, test } from 'vitest';
import { DSH_DIALECT } from '../src/acp/entries/dsh-dialect.ts';
import { JsonRpcError } from '../src/shared/json-rpc.ts';

test.each([
  ['read', { file_path: 'secret', path: 'public', command: 'ls' }, { path: 'secret' }],
  ['grep', { pattern: 'a', file_path: 'public' }, { pattern: 'a', path: '.' }],
  ['bash', { command: 'ls', args: ['public'], cwd: 'public', workdir: '/' }, { command: 'ls', cwd: '/' }],
])('%s is judged only on the arguments that it uses', (name, rawInput, judged) => {
  expect(DSH_DIALECT.restateCall?.({ toolCallId: '1', name, rawInput })?.rawInput).toEqual(judged);
});

test.each([
  [{ code: 'AUTH', status: 401 }, 'MODEL_AUTH'],
  [{ code: 'TRANSPORT' }, 'MODEL_UNAVAILABLE'],
  [{ code: 'MISSING_CREDENTIAL' }, undefined],
])('the failure %j has the code %s', (failure, code) => {
  const error = new JsonRpcError(-32603, 'Failed.', { ...failure, message: 'Failed.' });
  expect(DSH_DIALECT.readError?.(error)?.code).toBe(code);
});
