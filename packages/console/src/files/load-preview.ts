import { type BundledPage, bundlePage } from './bundle-page.ts';
import { dataUrlOf, formatBytes, MIB, readHead } from './bytes.ts';
import type { PageSource } from './page-assets.ts';

export const MAX_TEXT_BYTES = MIB / 4;

const FORMATS = [
  { kind: 'html', pattern: /\.html?$/i, limit: 10 * MIB },
  { kind: 'image', pattern: /\.(png|jpe?g|gif|webp|avif|bmp|ico|svg)$/i, limit: 10 * MIB },
  { kind: 'pdf', pattern: /\.pdf$/i, limit: 25 * MIB },
] as const;

export type Preview =
  | { kind: 'text'; text: string; cut: boolean }
  | { kind: 'html'; page: BundledPage }
  | { kind: 'image'; url: string }
  | { kind: 'pdf'; blob: Blob }
  | { kind: 'none'; title: string; reason: string };

export function hasSource(path: string): boolean {
  return /\.(html?|svg)$/i.test(path);
}

export async function loadPreview(source: PageSource, asText: boolean): Promise<Preview> {
  const { path, listed, download } = source;
  const format = asText ? undefined : FORMATS.find(({ pattern }) => pattern.test(path));
  const tooLarge = (limit: number): Preview => ({
    kind: 'none',
    title: 'Too large to preview',
    reason: `The limit for this kind of file is ${formatBytes(limit)}. Download it instead.`,
  });
  if (format && (listed.get(path)?.bytes ?? 0) > format.limit) return tooLarge(format.limit);
  const { blob, cut } = await readHead(await download(path), format?.limit ?? MAX_TEXT_BYTES);
  if (blob.size === 0) return { kind: 'none', title: 'This file is empty', reason: '' };
  if (format && cut) return tooLarge(format.limit);
  if (format?.kind === 'pdf') return { kind: 'pdf', blob };
  if (format?.kind === 'image') return { kind: 'image', url: await dataUrlOf(blob) };
  const text = await blob.text();
  if (format) return { kind: 'html', page: await bundlePage(text, source) };
  if (text.includes('\0'))
    return { kind: 'none', title: 'No preview', reason: 'This is a binary file. Download it instead.' };
  return { kind: 'text', text, cut };
}
