/** The start of a text, at most `length` code units long and never ending in half a surrogate pair. */
export function head(text: string, length: number): string {
  if (text.length <= length) return text;
  const last = text.charCodeAt(length - 1);
  return text.slice(0, last >= 0xd800 && last <= 0xdbff ? length - 1 : length);
}

/** The end of a text, at most `length` code units long and never beginning with half a surrogate pair. */
export function tail(text: string, length: number): string {
  if (text.length <= length) return text;
  const first = text.charCodeAt(text.length - length);
  return text.slice(text.length - length + (first >= 0xdc00 && first <= 0xdfff ? 1 : 0));
}

/** Like `head`, but shows that something was cut. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${head(text, length - 1)}…`;
}
