/** Up to here, chunks are simply kept. */
const SMALL_BYTES = 256 * 2 ** 10;

/**
 * The bytes of a body as they arrive. Many go into one buffer that grows in place and is freed by hand. As garbage,
 * they would soon cause a full collection, which every tenant waits for.
 */
export class GatheredBytes {
  size = 0;
  readonly #maxBytes: number;
  readonly #chunks: Uint8Array[] = [];
  #whole: ArrayBuffer | undefined;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  add(chunk: Uint8Array): void {
    this.#chunks.push(chunk);
    this.size += chunk.byteLength;
    if (this.size <= SMALL_BYTES) return;
    this.#whole ??= new ArrayBuffer(0, { maxByteLength: this.#maxBytes });
    for (const each of this.#chunks.splice(0)) {
      const at = this.#whole.byteLength;
      this.#whole.resize(at + each.byteLength);
      new Uint8Array(this.#whole).set(each, at);
    }
  }

  /** Throws unless they are UTF-8. */
  text(): string {
    const bytes = this.#whole ? new Uint8Array(this.#whole, 0, this.size) : Buffer.concat(this.#chunks);
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  }

  free(): void {
    this.#whole?.resize(0);
  }
}
