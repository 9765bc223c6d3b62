// A recording has one JSON object a line. The first is { version }, and each later one is one of these:
//   { turn }        a scenario begins
//   { request }     the provider asks for something. Only its kind and id are kept, so its arguments may change
//   { answer }      the provider answers the harness. A replay must give the very same answer
//   { output }      the harness prints a message
//   { file, text }  the harness has written a file that the provider reads
import { globSync } from 'node:fs';
import { basename, join } from 'node:path';

const FOLDER = join(import.meta.dirname, 'recordings');
const ANSWER_TYPES = ['control_response', 'extension_ui_response'];

export const recordingPath = (id) => join(FOLDER, `${id}.jsonl`);

export const recordedIds = () =>
  globSync('*.jsonl', { cwd: FOLDER })
    .map((name) => basename(name, '.jsonl'))
    .sort();

/** The entry for a line that a provider sends, in JSON-RPC or in the protocol of Claude Code or Pi. */
export function entryForSent(line) {
  const message = JSON.parse(line);
  const kind = message.method ?? message.request?.subtype ?? message.type;
  if (!kind || ANSWER_TYPES.includes(kind)) return { answer: message };
  return { request: { kind, id: message.id ?? message.request_id ?? message.uuid } };
}

/** Pairs of a path of this run and what stands for it in a recording. Some harnesses leave out the first slash. */
export const placesOf = ({ workspace, home }) => [
  [workspace.slice(1), 'recorded/workspace'],
  [home.slice(1), 'recorded/home'],
];

export const replaceEach = (text, pairs) =>
  pairs.reduce((result, [from, to]) => result.replaceAll(from, to), text);
