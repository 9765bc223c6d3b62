import { canLimitThreads } from './bounds.ts';
import type { Controller } from './hierarchies.ts';
import type { Mechanisms } from './mechanisms.ts';
import { type Limits, maxThreads } from './settings.ts';

export interface LimitReport {
  name: 'memory' | 'processes' | 'disk' | 'cpu';
  status: 'ok' | 'off' | 'failed';
  /** The setting, and what holds a conversation to it. */
  detail: string;
}

export function describeLimits(
  { memoryMb, processes, diskMb }: Limits,
  mechanisms: Mechanisms,
): LimitReport[] {
  const cgroupFor = (controller: Controller): string | undefined => {
    const version = mechanisms.cgroups?.versionOf(controller);
    return version && `a cgroup (v${version})`;
  };
  const report = (name: LimitReport['name'], detail: string | 0 | undefined): LimitReport =>
    detail
      ? { name, status: 'ok', detail }
      : { name, status: 'off', detail: 'Turned off in sandbox.limits.' };
  const backstop = cgroupFor('pids') ?? (mechanisms.prlimit && canLimitThreads() ? 'an rlimit' : undefined);
  const threads = backstop
    ? `, and ${maxThreads(processes ?? 0)} threads by ${backstop}`
    : ' alone: there is no cgroup for it';
  return [
    report(
      'memory',
      memoryMb && `${memoryMb} MB, by ${cgroupFor('memory') ?? 'watching: there is no cgroup for it'}`,
    ),
    report('processes', processes && `${processes}, by watching${threads}`),
    diskMb && !mechanisms.diskTools
      ? { name: 'disk', status: 'failed', detail: 'It cannot be measured. Install GNU findutils.' }
      : report('disk', diskMb && `${diskMb} MB, by watching`),
    report('cpu', `a fair share, by ${cgroupFor('cpu') ?? 'priorities: there is no cgroup for it'}`),
  ];
}
