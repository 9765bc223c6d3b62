import { GlobalWorkerOptions, getDocument } from 'pdfjs-dist/legacy/build/pdf.mjs';
import workerUrl from 'pdfjs-dist/legacy/build/pdf.worker.min.mjs?url';
import { messageOf } from '../shared/message-of.ts';

const LONGER_SIDE_PIXELS = 2000;

GlobalWorkerOptions.workerSrc = workerUrl;

interface DrawnPage {
  url: string;
  text: string;
  pages: number;
}

/** Gives a picture, so a document's scripts, forms and links do nothing. */
export async function drawPdfPage(blob: Blob, number: number): Promise<DrawnPage> {
  // The console's policy allows no WebAssembly.
  const task = getDocument({ data: await blob.arrayBuffer(), useWasm: false, verbosity: 0 });
  try {
    const pdf = await task.promise;
    const page = await pdf.getPage(number);
    const { width, height } = page.getViewport({ scale: 1 });
    const viewport = page.getViewport({ scale: LONGER_SIDE_PIXELS / Math.max(width, height) });
    const canvas = document.createElement('canvas');
    Object.assign(canvas, { width: viewport.width, height: viewport.height });
    await page.render({ canvas, viewport }).promise;
    const { items } = await page.getTextContent();
    const text = items.map((item) => ('str' in item ? item.str : '')).join(' ');
    return { url: canvas.toDataURL(), text, pages: pdf.numPages };
  } catch (cause) {
    const reason = messageOf(cause);
    throw new Error(`This PDF cannot be shown (${reason.replace(/\.$/, '')}). Download it instead.`, {
      cause,
    });
  } finally {
    await task.destroy();
  }
}
