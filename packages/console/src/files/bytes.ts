export const MIB = 1024 * 1024;

interface Head {
  blob: Blob;
  /** More followed, and was not read. */
  cut: boolean;
}

/** A file may have grown since it was listed, and a patch has no stated size, so the limit is kept while reading. */
export async function readHead(response: Response, limit: number): Promise<Head> {
  const type = response.headers.get('content-type') ?? '';
  const reader = response.body?.getReader();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  while (reader && size <= limit) {
    const { done, value } = await reader.read();
    if (done) break;
    chunks.push(value as Uint8Array<ArrayBuffer>);
    size += value.length;
  }
  if (size > limit) await reader?.cancel();
  return { blob: new Blob(chunks).slice(0, limit, type), cut: size > limit };
}

/** Unlike a blob URL, a data URL has no origin, so an SVG that is opened in a tab gains no rights. */
export function dataUrlOf(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  const [value, unit] = bytes < MIB ? [bytes / 1024, 'KiB'] : [bytes / MIB, 'MiB'];
  return `${value.toLocaleString('en', { maximumFractionDigits: 1 })} ${unit}`;
}
