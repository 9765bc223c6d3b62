import type { Config, StartExecutionRequest } from '@harness-runtime/protocol';
import type { Profile } from '@harness-runtime/protocol/deployment';
import type { Client } from '@harness-runtime/sdk';
import { digest } from '@harness-runtime/util/internal';
import { found } from '../targets.ts';
import type { Journal } from './journal.ts';
import { type Candidate, type Suite, type Task, withoutPassword } from './suite.ts';

const DEFAULT_TIMEOUT_MS = 30 * 60_000;

/** One task, given once to one candidate. */
export interface Trial {
  /** Changes with whatever could change the result, and not with a name or a secret. */
  key: string;
  task: Task;
  candidate: Candidate;
  repeat: number;
  request: Omit<StartExecutionRequest, 'conversationId'>;
}

/** Round by round, so that an evaluation that is cut short has treated the candidates alike. */
export async function planTrials(client: Client, suite: Suite, journal: Journal): Promise<Trial[]> {
  const profiles = await readProfiles(client, suite);
  const environments = await describeEnvironments(client, suite);
  const twins = new Map<string, number>();
  const pairs = suite.tasks.flatMap((task) =>
    suite.candidates.map((candidate) => {
      const profile = profiles.get(candidate);
      const request = requestOf(task, candidate, profile);
      const { git } = task;
      const content = digest([
        request,
        git ? [withoutPassword(git.url), git.ref ?? null, git.submodules ?? false] : null,
        environments.get(task) ?? null,
        profile ? [profile.providerId, profile.config, profile.environmentId ?? null] : null,
      ]);
      // Two that differ in their names alone are still two.
      const twin = (twins.get(content) ?? 0) + 1;
      twins.set(content, twin);
      return { task, candidate, request, identity: [journal.restarts, content, twin] };
    }),
  );
  return Array.from({ length: suite.repeats }, (_, at) => at + 1).flatMap((repeat) =>
    pairs.map(({ identity, ...pair }) => ({ ...pair, repeat, key: digest([identity, repeat]).slice(0, 22) })),
  );
}

function requestOf(task: Task, candidate: Candidate, profile: Profile | undefined): Trial['request'] {
  const { check, limits, policy } = task.config;
  const config: Config = {
    ...candidate.config,
    check,
    limits: { timeoutMs: profile?.config.limits?.timeoutMs ?? DEFAULT_TIMEOUT_MS, ...limits },
    // Nobody is there to answer. The runtime itself refuses what asks, so that holds while this command is away too.
    policy: { ...(!profile && { default: 'allow' }), ...policy, timeoutMs: 1 },
  };
  return { providerId: candidate.providerId, profileId: candidate.profileId, input: task.prompt, config };
}

async function readProfiles(client: Client, { file, candidates }: Suite): Promise<Map<Candidate, Profile>> {
  const profiles = new Map<Candidate, Profile>();
  for (const candidate of candidates) {
    if (candidate.profileId === undefined) continue;
    const profile = await found(client.getProfile(candidate.profileId));
    profiles.set(candidate, profile ?? file.refuse([...candidate.keys, 'profile'], 'is not on the server'));
  }
  return profiles;
}

/** What each task's environment does, whether it is saved or written out. */
async function describeEnvironments(client: Client, { file, tasks }: Suite): Promise<Map<Task, unknown>> {
  const ids = new Set(
    tasks.flatMap(({ environment }) => (typeof environment === 'string' ? environment : [])),
  );
  const saved = new Map(
    await Promise.all([...ids].map(async (id) => [id, await found(client.getEnvironment(id))] as const)),
  );
  const described = new Map<Task, unknown>();
  for (const task of tasks) {
    const { environment: choice, keysOf } = task;
    if (choice === undefined) continue;
    const environment =
      typeof choice === 'string'
        ? (saved.get(choice) ?? file.refuse(keysOf('environment'), 'is not on the server'))
        : { ...choice, secretNames: Object.keys(choice.secrets ?? {}) };
    const { setup, env = {}, secretNames, network } = environment;
    described.set(task, { setup, env, network, secretNames: secretNames.toSorted() });
  }
  return described;
}
