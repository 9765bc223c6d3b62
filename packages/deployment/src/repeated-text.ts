import type { Json } from '@harness-runtime/protocol';

const MIN_LENGTH = 256;

/** Each repeat is an empty string in `value`. `repeats` pairs its number among the strings with that of the first. */
export type Repeats = { value: Json; repeats: [repeat: number, first: number][] };

/** Nothing for a value that has no long text twice. A profile that was saved through UHP has each file up to thrice. */
export function withoutRepeats(given: Json): Repeats | undefined {
  const firsts = new Map<string, number>();
  const repeats: Repeats['repeats'] = [];
  const value = mapStrings(given, (text, at) => {
    if (text.length < MIN_LENGTH) return text;
    const first = firsts.get(text);
    if (first === undefined) firsts.set(text, at);
    else repeats.push([at, first]);
    return first === undefined ? text : '';
  });
  return repeats.length > 0 ? { value, repeats } : undefined;
}

export function withRepeats({ value, repeats }: Repeats): Json {
  const firsts = new Map(repeats);
  const texts: string[] = [];
  return mapStrings(value, (text, at) => {
    texts.push(text);
    return texts[firsts.get(at) ?? at] ?? text;
  });
}

function mapStrings(whole: Json, change: (text: string, at: number) => string): Json {
  let count = 0;
  const map = (value: Json): Json => {
    if (typeof value === 'string') return change(value, count++);
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map(map);
    return Object.fromEntries(Object.keys(value).map((key) => [key, map(value[key] as Json)]));
  };
  return map(whole);
}
