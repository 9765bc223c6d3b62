import { MessageChannel } from 'node:worker_threads';
import { createFairQueue } from '@harness-runtime/util/internal';
import { runFind } from '../find.ts';
import { ENTRY_FORMAT, type Measure } from './count-entries.ts';
import { countOnThread } from './threads.ts';

export interface MeasureJob {
  tenant: string;
  /** GNU find. */
  find: string;
  bubblewrap: string | undefined;
  folders: string[];
  /** A folder that is passed over. */
  except?: string | undefined;
  /** Times, in milliseconds. For each, the answer says how much is older. */
  times: number[];
  /** Dates a large file by its birth, so that a change to one that was there does not make all of it new. */
  byBirth: boolean;
  shouldStop(): boolean;
}

/** One fewer than the pool has threads, so that a sample never waits for a walk. */
const walks = createFairQueue(3);

/** How much of the disk these folders take. A tenant has one walk at a time. */
export function measure(job: MeasureJob): Promise<Measure> {
  return walks(job.tenant, () => measureNow(job));
}

async function measureNow(job: MeasureJob): Promise<Measure> {
  const { find, bubblewrap, folders, except, byBirth } = job;
  const args = [
    ...folders,
    ...(except ? ['-samefile', except, '-prune', '-o'] : []),
    ...(byBirth ? ['-size', '+1M', '-printf', `${ENTRY_FORMAT}%p\\0`, '-o'] : []),
    ...['-printf', `${ENTRY_FORMAT}\\0`],
  ];
  const plain = await walk(find, args, job);
  if (!plain.wasDenied || !bubblewrap) return plain;
  // In a user namespace, a user can read its own folders whatever their mode.
  const privilege = ['--unshare-user', '--cap-add', 'CAP_DAC_READ_SEARCH', '--die-with-parent'];
  const whole = await walk(bubblewrap, [...privilege, '--dev-bind', '/', '/', find, ...args], job);
  return whole.bytes > plain.bytes ? whole : plain;
}

/** The search starts from here, since a fork by any thread of this process would block its event loop too. */
async function walk(
  program: string,
  args: string[],
  { tenant, times, shouldStop }: MeasureJob,
): Promise<Measure & { wasDenied: boolean }> {
  const { port1: sender, port2: entries } = new MessageChannel();
  const counting = countOnThread(tenant, { kind: 'count', entries, times });
  // If the thread fails, that is reported once the search has ended.
  counting.catch(() => {});
  const onRecords = (records: string): void => sender.postMessage(records);
  const { wasDenied } = await runFind(program, args, { onRecords, shouldStop }).finally(() => sender.close());
  return { ...(await counting), wasDenied };
}
