import type { ServerResponse } from 'node:http';
import {
  type CallTerms,
  encodeEvent,
  type ReplyPart,
  type ServedApi,
} from '@harness-runtime/translation/internal/served';
import { drained, sendJson } from '../delivery.ts';

/** Well below the time after which any harness gives up on a silent stream. */
const KEEP_ALIVE_MS = 5000;

export interface ReplyWriter {
  /** Resolves when the harness can take more. */
  write(part: ReplyPart): Promise<void> | undefined;
  /** The endpoint has sent something, which may yield no part yet. */
  keepAlive(): void;
  /** Takes the `finish` or the `fault`. */
  end(part: ReplyPart): void;
}

export function replyWriter(served: ServedApi, terms: CallTerms, response: ServerResponse): ReplyWriter {
  return (terms.isStreamed ? streamWriter : wholeWriter)(served, terms, response);
}

/** The head waits for the first part, so that a fault before that has its own status. */
function streamWriter(served: ServedApi, terms: CallTerms, response: ServerResponse): ReplyWriter {
  const eventsOf = served.streamWriter(terms);
  let writtenAt = performance.now();
  function send(part: ReplyPart): boolean {
    const text = eventsOf(part).map(encodeEvent).join('');
    if (!text || response.destroyed || response.writableEnded) return true;
    if (!response.headersSent)
      response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' });
    writtenAt = performance.now();
    return response.write(text);
  }
  return {
    write: (part) => (send(part) ? undefined : drained(response)),
    keepAlive() {
      if (performance.now() - writtenAt > KEEP_ALIVE_MS) send({ type: 'progress' });
    },
    end(part) {
      if (part.type === 'fault' && !response.headersSent && !served.failsInStream(part.fault))
        return sendJson(response, served.writeFault(part.fault));
      send(part);
      response.end();
    },
  };
}

function wholeWriter(served: ServedApi, terms: CallTerms, response: ServerResponse): ReplyWriter {
  const parts: ReplyPart[] = [];
  return {
    write: (part) => void parts.push(part),
    keepAlive() {},
    end: (part) =>
      sendJson(
        response,
        part.type === 'fault'
          ? served.writeFault(part.fault)
          : { body: served.writeReply([...parts, part], terms) },
      ),
  };
}
