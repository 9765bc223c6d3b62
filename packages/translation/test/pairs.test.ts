// What is said in one API arrives in every other.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { type Call, type ReplyPart, SERVED, type Tool } from '../src/served/index.ts';
import { readReply, type Target, writeCall } from '../src/vendors/index.ts';
import { APIS, type Api, HEAR, piecesOf, responseOf } from './served/clients.ts';

const RUNS = { seed: 20, numRuns: 10 };
const NAMES = ['read', 'mcp__sums__add'];
const tools: Tool[] = NAMES.map((name) => ({ type: 'function', name, inputSchema: { type: 'object' } }));

const awkward = fc.constantFrom(
  '"',
  '\\',
  '\n\n',
  '\r',
  '\u2028',
  '\u0000',
  'data: ',
  '[DONE]',
  '😀',
  'é',
  ' ',
);
const anyText = fc.string({
  unit: fc.oneof(awkward, fc.string({ unit: 'binary', minLength: 1, maxLength: 1 })),
});
/** Vendors refuse blank text. */
const words = anyText.map((text) => `<${text}>`);
const value = fc.oneof(
  anyText,
  fc.integer(),
  fc.boolean(),
  fc.constant(null),
  fc.array(anyText, { maxLength: 2 }),
);
const input = fc.dictionary(fc.constantFrom('path', 'input', 'type', 'x'), value, { noNullPrototype: true });
const calls = fc.array(fc.record({ name: fc.constantFrom(...NAMES), input, output: words }), {
  maxLength: 3,
});
const rounds = fc.array(fc.record({ asked: words, said: words, calls }), { minLength: 1, maxLength: 3 });
const count = fc.nat(1_000_000);
const sizes = fc.array(fc.integer({ min: 1, max: 200 }), { minLength: 1, maxLength: 5 });

function targetOf(api: Api): Target {
  return { api, baseUrl: 'http://model.invalid' };
}

/** The call as a server of this API reads it from the wire. */
async function through(api: Api, call: Call): Promise<Call> {
  const { body, path } = await writeCall(call, targetOf(api));
  return SERVED[api].readCall(JSON.parse(JSON.stringify(body)), path);
}

/** Ids may change on the way, so a result names its call by its place. */
function linesOf({ prompt }: Call): unknown[] {
  const ids: string[] = [];
  return prompt.flatMap(({ role, content }) => {
    if (role === 'system') return [[role, content]];
    return content.map((part) => {
      if (part.type === 'tool-call') return [ids.push(part.toolCallId) - 1, part.toolName, part.input];
      if (part.type === 'tool-result') return [ids.indexOf(part.toolCallId), part.toolName, part.output];
      return [role, part.text];
    });
  });
}

function cut(pieces: string[], lengths: number[]): Uint8Array[] {
  const bytes = Buffer.from(pieces.join(''));
  const chunks: Uint8Array[] = [];
  for (let at = 0; at < bytes.length; at += chunks.at(-1).length)
    chunks.push(bytes.subarray(at, at + lengths[chunks.length % lengths.length]));
  return chunks;
}

describe.each(APIS.flatMap((harness) => APIS.map((endpoint) => [harness, endpoint])))(
  'a harness of %s on an endpoint of %s',
  (harness, endpoint) => {
    test('text, calls and results reach the endpoint', async () => {
      const property = fc.asyncProperty(words, rounds, async (system, given) => {
        const prompt: Call['prompt'] = [{ role: 'system', content: system }];
        for (const [round, { asked, said, calls }] of given.entries()) {
          const named = calls.map((call, index) => ({
            toolCallId: `call_${round}_${index}`,
            toolName: call.name,
          }));
          const made = calls.map(({ input }, index) => ({ type: 'tool-call', ...named[index], input }));
          const results = calls.map(({ output: value }, index) => ({
            type: 'tool-result',
            ...named[index],
            output: { type: 'text', value },
          }));
          prompt.push({ role: 'user', content: [{ type: 'text', text: asked }] });
          prompt.push({ role: 'assistant', content: [{ type: 'text', text: said }, ...made] });
          if (results.length > 0) prompt.push({ role: 'tool', content: results });
        }
        prompt.push({ role: 'user', content: [{ type: 'text', text: 'Go on' }] });
        const call: Call = { model: 'm', isStreamed: true, isCount: false, prompt, tools, omitted: [] };
        const arrived = await through(endpoint, await through(harness, call));
        expect(linesOf(arrived)).toEqual(linesOf(call));
        expect(arrived).toMatchObject({ tools: NAMES.map((name) => ({ name })), omitted: [] });
      });
      await fc.assert(property, RUNS);
    });

    test("text, calls and usage reach the harness's client, wherever the bytes are cut", async () => {
      const reply = fc.record({
        texts: fc.array(words, { minLength: 1, maxLength: 3 }),
        calls,
        counts: fc.tuple(count, count, count, count),
        isStreamed: fc.boolean(),
        sizes,
      });
      const property = fc.asyncProperty(reply, async ({ texts, calls, counts, isStreamed, sizes }) => {
        const [fresh, cacheReadTokens, shown, reasoningTokens] = counts;
        const usage = {
          inputTokens: fresh + cacheReadTokens,
          cacheReadTokens,
          outputTokens: shown + reasoningTokens,
        };
        const parts: ReplyPart[] = [
          { type: 'reasoning', text: 'Hmm' },
          { type: 'reasoning-end', signature: 'c2lnbmVk' },
          ...texts.map((text) => ({ type: 'text', text })),
          ...calls.map(({ name, input }, at) => ({
            type: 'call',
            id: `c${at}`,
            name,
            input: JSON.stringify(input),
          })),
          { type: 'finish', reason: 'end', usage: { ...usage, reasoningTokens } },
        ];
        const terms = { model: 'm', isStreamed, tools };
        const body = ReadableStream.from(cut(piecesOf(endpoint, parts, terms), sizes));
        const read = await Array.fromAsync(
          readReply(terms, targetOf(endpoint), { status: 200, headers: {}, body }),
        );
        const heard = await HEAR[harness](responseOf(piecesOf(harness, read, terms), isStreamed), isStreamed);
        expect([heard.text, heard.usage]).toEqual([texts.join(''), usage]);
        expect(heard.calls.map(({ name, input }) => [name, input])).toEqual(
          calls.map(({ name, input }) => [name, input]),
        );
      });
      await fc.assert(property, RUNS);
    });
  },
);
