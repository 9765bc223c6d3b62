import { homedir, hostname, release } from 'node:os';
import { basename, resolve } from 'node:path';
import { readJsonLines } from '@harness-runtime/host';
import { API_KEY } from './conversation.ts';
import { entryForSent, placesOf, replaceEach } from './recording.ts';

const CHECKOUT = resolve(import.meta.dirname, '../../../..');
/** Nothing that a scenario says is this long. A vendor's prompt or a tool's description is. */
const MAX_TEXT_LENGTH = 400;
/** Under these keys the vendor describes its own skills and commands. A scenario's descriptions are shorter. */
const DESCRIBING = /description|defaultPrompt|argumentHint/i;
const MAX_DESCRIPTION_LENGTH = 30;
/** Catalogues of the vendor's own, which no translator reads. */
const CATALOGUES = ['availableCommands', 'availableModels', 'slash_commands'];

/** Passes everything between the provider and the real harness, and notes it down. */
export function startRecorder(host, dataDir) {
  const entries = [];

  async function* outputOf(child) {
    for await (const lines of readJsonLines(child.stdout)) {
      for (const line of lines) {
        if ('invalid' in line)
          throw new Error(`The harness printed a line that is not JSON: ${line.invalid}`);
        entries.push({ output: line.value });
        yield Buffer.from(`${JSON.stringify(line.value)}\n`);
      }
    }
  }

  return {
    beginTurn: (turn) => entries.push({ turn }),
    async spawn(command) {
      const child = await host.spawn(command);
      return {
        exited: child.exited,
        kill: () => child.kill(),
        endInput: () => child.endInput(),
        stdout: outputOf(child),
        write(line) {
          entries.push(entryForSent(line));
          child.write(line);
        },
      };
    },
    async readFile(path, maxBytes) {
      const found = await host.readFile(path, maxBytes);
      // The harness may have written it at any time since it last heard from the provider.
      const heard = entries.findLastIndex((entry) => entry.request || entry.answer);
      if (found && entries.some((entry) => entry.turn)) {
        entries.splice(heard + 1, 0, { file: resolve(host.workspace, path), text: found.text });
      }
      return found;
    },
    /** The recording, with nothing of this machine in it. */
    text(version) {
      const lines = [{ version }, ...entries].map((entry) => JSON.stringify(entry, entry.output && shorten));
      const text = replaceEach(`${lines.join('\n')}\n`, [
        ...placesOf(host),
        [dataDir, '/recorded/data'],
        [basename(dataDir), 'recorded'],
        [process.execPath, '/recorded/node'],
        [CHECKOUT, '/recorded/checkout'],
        [`${homedir()}/`, '/recorded/user/'],
        [`"${hostname()}"`, '"recorded"'],
        [release(), 'recorded'],
        [API_KEY, 'recorded'],
      ]);
      return text.replace(/127\.0\.0\.1:\d+/g, '127.0.0.1:1');
    },
  };
}

function shorten(key, value) {
  if (CATALOGUES.includes(key)) return [];
  if (value?.role === 'system') return { role: 'system', content: '(left out)' };
  const limit = DESCRIBING.test(key) ? MAX_DESCRIPTION_LENGTH : MAX_TEXT_LENGTH;
  return typeof value === 'string' && value.length > limit ? '(left out)' : value;
}
