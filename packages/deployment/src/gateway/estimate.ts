const BYTES_PER_TOKEN = 4;
/** An image costs about 1,600 tokens, however long its base64 is. */
const MAX_MEDIA_BYTES = 1600 * BYTES_PER_TOKEN;
const MEDIA_TYPE_KEYS = ['media_type', 'mimeType', 'mime_type', 'format'];
const NOT_WRITTEN_BY_THE_MODEL =
  /^(type|role|id|call_id|status|stop_reason|encrypted_content|(thoughtS|s)ignature)$/;

export function tokensIn(bytes: number): number {
  return Math.ceil(bytes / BYTES_PER_TOKEN);
}

/** The bytes of a request that its images and documents take beyond what they cost. */
export function surplusMediaBytes(part: unknown): number {
  if (typeof part !== 'object' || part === null) return 0;
  let bytes = 0;
  for (const key of Object.keys(part)) {
    const value: unknown = Reflect.get(part, key);
    if (typeof value !== 'string') bytes += surplusMediaBytes(value);
    else if (value.length > MAX_MEDIA_BYTES && isMedia(part, key, value))
      bytes += value.length - MAX_MEDIA_BYTES;
  }
  return bytes;
}

/** Judged by where it stands, so that a prompt cannot be made cheap by how it begins. */
function isMedia(part: object, key: string, text: string): boolean {
  if (key === 'data')
    return MEDIA_TYPE_KEYS.some((name) => name in part && Reflect.get(part, name) !== 'text/plain');
  return /^(image_url|url|file_data)$/.test(key) && /^data:[\w/+.-]+;base64,/.test(text);
}

/** The bytes of text, reasoning and tool arguments in a piece of a reply. */
export function outputBytes(output: unknown): number {
  let bytes = 0;
  const pending: [string, unknown][] = [['', output]];
  for (const [key, value] of pending) {
    if (NOT_WRITTEN_BY_THE_MODEL.test(key)) continue;
    if (typeof value === 'string') {
      bytes += Math.min(Buffer.byteLength(value), key === 'data' ? MAX_MEDIA_BYTES : Infinity);
    } else if (typeof value === 'object' && value !== null) {
      for (const entry of Object.entries(value)) pending.push(entry);
    }
  }
  return bytes;
}
