import { PassThrough } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { SERVED } from '@harness-runtime/translation/internal/served';
import { expect, test, vi } from 'vitest';
import { replyWriter } from '../src/gateway/translation/reply-writer.ts';

function streamTo(highWaterMark) {
  const response = Object.assign(new PassThrough({ highWaterMark, encoding: 'utf8' }), { writeHead() {} });
  return {
    response,
    writer: replyWriter(SERVED.anthropic, { model: 'm', isStreamed: true, tools: [] }, response),
  };
}

test.each(['resume', 'destroy'])(
  'a harness that does not read holds the reply back until its %s',
  async (release) => {
    const { response, writer } = streamTo(1);
    const written = writer.write({ type: 'text', text: 'Hello' });
    expect(await Promise.race([written, nextTurn('held')])).toBe('held');
    response[release]();
    await written;
  },
);

test('a harness hears from an endpoint that has long been at work on a tool call', () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  const { response, writer } = streamTo(2 ** 16);
  writer.keepAlive();
  expect(response.read()).toBeNull();
  vi.advanceTimersByTime(6000);
  writer.keepAlive();
  expect(response.read()).toContain('event: ping');
});
