import { expect, test } from 'vitest';
import { fakeEndpoint, metered } from './gateway-support.ts';

const PATHS = {
  anthropic: '/v1/messages',
  openai: '/v1/responses',
  'openai-chat': '/v1/chat/completions',
  gemini: '/v1beta/models/m:generateContent',
};
const said = (block) => [{ role: 'user', content: [block] }];
const document = { type: 'document', source: { type: 'file', file_id: 'f' } };
const named = { file_id: 'f', fileUri: 'f', container: 'c' };

test.each([
  ['anthropic', 400, { messages: said({ type: 'tool_result', content: [document] }) }],
  ['openai', 400, { input: said({ type: 'input_file', file_id: 'f' }) }],
  ['openai', 400, { tools: [{ type: 'file_search', vector_store_ids: ['v'] }] }],
  ['openai', 400, { tools: [{ type: 'code_interpreter', container: { type: 'auto', file_ids: ['f'] } }] }],
  ['openai-chat', 400, { messages: said({ type: 'file', file: { file_id: 'f' } }) }],
  ['gemini', 400, { contents: [{ parts: [{ file_data: { file_uri: 'files/f' } }] }] }],
  ['anthropic', 200, { messages: said({ type: 'tool_use', name: 't', input: named }) }],
  ['openai', 200, { input: said({ type: 'input_file', file_id: null, file_data: 'data:,' }) }],
  ['gemini', 200, { contents: [{ parts: [{ functionResponse: { name: 't', response: named } }] }] }],
])("no call reads a file of the key's account: %s answers %d to %j", async (api, status, body) => {
  const endpoint = await fakeEndpoint((response) => response.end('{}'));
  const { raw } = await metered(api, endpoint.url);
  const reply = await raw('POST', PATHS[api], {}, JSON.stringify({ model: 'm', ...body }));
  expect([reply.status, endpoint.seen.length]).toEqual([status, status === 200 ? 1 : 0]);
});
