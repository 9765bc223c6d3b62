import type { ModelApi } from '@harness-runtime/core';
import { outputBytes } from '../estimate.ts';
import { isBody, type Reading } from '../formats/format.ts';
import { FORMATS } from '../formats/index.ts';
import { type Signs, signsIn } from '../reply-signs.ts';

/** One event of a stream, or a whole reply. */
export interface RawFrames {
  json: string;
  api: ModelApi;
}

/** All that the gateway needs of a frame. It is small, however large the frame was. */
export interface ReadFrame extends Omit<Reading, 'output'> {
  writtenBytes: number;
  hasFailed: boolean;
  signs: Signs;
}

/** Nothing for text that is not JSON. */
export function readFrames({ json, api }: RawFrames): ReadFrame[] | undefined {
  let parsed: unknown;
  try {
    parsed = JSON.parse(json);
  } catch {
    return undefined;
  }
  return [parsed]
    .flat()
    .filter(isBody)
    .map((frame) => {
      const { output, ...reading } = FORMATS[api].read(frame);
      const hasFailed = Boolean(frame.error) || frame.type === 'error' || frame.type === 'response.failed';
      return { ...reading, writtenBytes: outputBytes(output), hasFailed, signs: signsIn(frame, api) };
    });
}
