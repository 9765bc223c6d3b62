import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readJsonLines } from '../src/index.ts';
import { MAX_LINE_BYTES } from '../src/json-lines.ts';

async function* chunked(content: string | Uint8Array, sizes = [65536]) {
  const bytes = Buffer.from(content);
  for (let start = 0, turn = 0; start < bytes.length; turn++) {
    const end = start + (sizes[turn % sizes.length] ?? 1);
    yield bytes.subarray(start, end);
    start = end;
  }
}

const read = async (...args: Parameters<typeof chunked>) =>
  (await Array.fromAsync(readJsonLines(chunked(...args)))).flat();
const chunkSizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });
const seeded = { seed: 7, numRuns: 300 };

test('gives one batch per chunk, and takes CRLF, blank lines, U+2028 and an unfinished last line', async () => {
  const batches = await Array.fromAsync(readJsonLines(chunked('null\r\n\n \r\n"a\u2028b"\nbanner\n[1]')));
  expect(batches).toEqual([
    [{ value: null }, { value: 'a\u2028b' }, { invalid: 'banner' }],
    [{ value: [1] }],
  ]);
});

test('replaces bad UTF-8, and quotes an invalid line briefly and printably', async () => {
  expect(await read(Uint8Array.of(0x22, 0xff, 0x22))).toEqual([{ value: '\uFFFD' }]);
  expect(await read(`\x1b${'x'.repeat(999)}`)).toEqual([{ invalid: `\uFFFD${'x'.repeat(199)}…` }]);
});

test('any values survive any chunking', async () => {
  const values = fc.array(fc.json({ stringUnit: 'binary' }));
  const property = fc.asyncProperty(
    values,
    chunkSizes,
    fc.constantFrom('\n', '\r\n'),
    async (lines, sizes, end) => {
      expect(await read(lines.join(end), sizes)).toEqual(lines.map((line) => ({ value: JSON.parse(line) })));
    },
  );
  await fc.assert(property, seeded);
});

test('any bytes read the same in any chunking', async () => {
  const bytes = fc.array(fc.oneof(fc.nat(255), fc.constantFrom(10, 13, 34, 49)), { size: 'medium' });
  const property = fc.asyncProperty(bytes, chunkSizes, async (content, sizes) => {
    expect(await read(Uint8Array.from(content), sizes)).toEqual(await read(Uint8Array.from(content)));
  });
  await fc.assert(property, seeded);
});

test('delivers a line of exactly the limit', async () => {
  const value = 'x'.repeat(MAX_LINE_BYTES - 2);
  const [line] = await read(`"${value}"\n`, [4096]);
  expect(line && 'value' in line && line.value === value).toBe(true);
});

test.each([1, 100])('delivers what came before an overlong line, then names the limit (%i)', async (size) => {
  const lines = readJsonLines(chunked('1\n123456789\n2\n', [size]), { maxLineBytes: 8 });
  expect((await lines.next()).value).toEqual([{ value: 1 }]);
  await expect(lines.next()).rejects.toMatchObject({
    code: 'LIMIT_EXCEEDED',
    message: expect.stringContaining('8 bytes'),
    details: { limit: 'lineBytes' },
  });
});

test('stops reading an endless line at the limit', async () => {
  let mebibytes = 0;
  async function* endless() {
    while (++mebibytes) yield new Uint8Array(1024 * 1024);
  }
  await expect(readJsonLines(endless()).next()).rejects.toThrow(`${MAX_LINE_BYTES} bytes`);
  expect(mebibytes).toBe(33);
});
