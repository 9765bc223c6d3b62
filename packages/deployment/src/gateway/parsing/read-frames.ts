import type { ModelApi } from '@harness-runtime/core';
import { outputBytes } from '../estimate.ts';
import { isBody, type Reading } from '../formats/format.ts';
import { FORMATS } from '../formats/index.ts';
import { type FrameSummary, summarizeFrame } from '../frame-summary.ts';

/** One event of a stream, or a whole reply. */
export interface RawFrames {
  /** A buffer is resizable, and is emptied once it has been read. */
  json: string | ArrayBuffer;
  api: ModelApi;
}

/** All that the gateway needs of a frame. It is small, however large the frame was. */
export interface ReadFrame extends Omit<Reading, 'output'> {
  writtenBytes: number;
  hasFailed: boolean;
  summary: FrameSummary;
}

/** Nothing for text that is not JSON. */
export function readFrames({ json, api }: RawFrames): ReadFrame[] | undefined {
  let parsed: unknown;
  try {
    parsed = JSON.parse(typeof json === 'string' ? json : takeText(json));
  } catch {
    return undefined;
  }
  return [parsed]
    .flat()
    .filter(isBody)
    .map((frame) => {
      const { output, ...reading } = FORMATS[api].read(frame);
      const hasFailed = Boolean(frame.error) || frame.type === 'error' || frame.type === 'response.failed';
      return {
        ...reading,
        writtenBytes: outputBytes(output),
        hasFailed,
        summary: summarizeFrame(frame, api),
      };
    });
}

/** Without a byte order mark. */
function takeText(bytes: ArrayBuffer): string {
  const text = Buffer.from(bytes).toString();
  bytes.resize(0);
  return text.startsWith('\uFEFF') ? text.slice(1) : text;
}
