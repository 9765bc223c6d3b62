import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from './documents.ts';

const REDOCLY = join(ROOT, 'node_modules/@redocly/cli/bin/cli.js');
const env = { REDOCLY_TELEMETRY: 'off', REDOCLY_SUPPRESS_UPDATE_NOTICE: 'true' };

/** The documents tell clients to pass over the events and items that these unions gain. */
const OPEN_UNION =
  /^#\/components\/schemas\/(?:UnknownEvent\/properties\/type\/not\/enum|(?:Event|StreamEvent|OutputItem|FeedFrame\/properties\/event)\/\w+Of\/\d+)$/;

const lostValues = ({ property, base, revision }) =>
  property === 'enum' && base.value?.some((value) => revision.value && !revision.value.includes(value));

/**
 * Redocly judges by what travels. These do break a client too: its code may name an enum value, a schema or an event
 * that is gone, or call with no key where none was needed.
 */
function isBreaking(change) {
  const { kind, impact, typeName, path, verdicts } = change;
  if (lostValues(change)) return true;
  if (typeName === 'Schema' && (kind === 'removed' || change.property === 'key')) return true;
  if (kind === 'removed' && path.endsWith('/security')) return true;
  return impact === 'major' && !verdicts.every(({ location }) => OPEN_UNION.test(location.pointer));
}

/** What in `revision` would break a client of `base`, one line for each change. */
export async function breakingChanges(base, revision) {
  const args = [
    REDOCLY,
    'diff',
    base,
    revision,
    '--extends=diff-recommended',
    '--format=json',
    '--fail-on=none',
  ];
  const { stdout } = await promisify(execFile)(process.execPath, args, { env, maxBuffer: 2 ** 26 });
  return JSON.parse(stdout)
    .changes.filter(isBreaking)
    .map(({ kind, base, revision, verdicts }) =>
      [kind, (base ?? revision).pointer, ...verdicts.map(({ message }) => message)].join(' '),
    );
}
