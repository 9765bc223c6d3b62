export interface Limits {
  maxBodyBytes: number;
  maxJsonValues: number;
  maxUploadBytes: number;
}

/** Left for the fields around the large one. */
const ROOM = 2000;

export const listOf = <Item>(count: number, item: (at: number) => Item): Item[] =>
  Array.from({ length: Math.floor(count) }, (_, at) => item(at));

export const recordOf = (count: number, value: unknown): object =>
  Object.fromEntries(listOf(count, (at) => [`k${at}`, value]));

/** The largest values that the limits admit. */
export function bodiesWithin({ maxBodyBytes, maxJsonValues, maxUploadBytes }: Limits) {
  const [bytes, values] = [maxBodyBytes - 10 * ROOM, maxJsonValues - ROOM];
  let serial = 0;
  return {
    values,
    /** With a line end now and then, as text has. */
    text: `${'x'.repeat(78)}\n`.repeat(bytes / 80),
    base64: 'AAAA'.repeat(bytes / 4),
    /** At the limits of bytes and of values at once. */
    full: recordOf(values, 'x'.repeat(Math.floor(bytes / values) - 15)),
    /** Every line needs mending. No two are alike, so none is found in a cache. */
    slowSkills: () =>
      listOf(4, (at) => {
        const lines = listOf(495, (line) => `key${line}: "a": b`).join('\n');
        const content = `---\ndescription: d${serial++}\n${lines}\n---\n`;
        return { name: `s${at}`, files: [{ path: 'SKILL.md', content }] };
      }),
    /** All but the last byte of a boundary, over and over, which a parser must hold back each time. */
    upload: {
      headers: { 'content-type': 'multipart/form-data; boundary=boundary' },
      body: Buffer.concat([
        Buffer.from('--boundary\r\ncontent-disposition: form-data; name="file"; filename="large"\r\n\r\n'),
        Buffer.alloc(maxUploadBytes, '\r\n--boundar.'),
        Buffer.from('\r\n--boundary--\r\n'),
      ]),
    },
  };
}

export type Bodies = ReturnType<typeof bodiesWithin>;
