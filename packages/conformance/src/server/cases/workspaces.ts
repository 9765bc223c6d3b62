import type { ExecutionEvent } from '@harness-runtime/protocol';
import { check, checkEqual } from '../../check.ts';
import { dataOf, finish, startCommands } from '../executions.ts';
import { needsFeature, type Server, serverCase, unique } from '../server-case.ts';

function needsGiven(
  feature: string,
  name: keyof Server,
  what: string,
): (server: Server) => string | undefined {
  return (server) => needsFeature(feature)(server) ?? (server[name] ? undefined : `no ${what} was given`);
}

export const workspaceCases = [
  serverCase(
    'says what a conversation was cloned from',
    ['WRK-1'],
    async (api, { gitUrl: url = '', runtime }) => {
      const { id, git } = await api.call('createConversation', { body: { workspace: { git: { url } } } });
      checkEqual(git?.url, url.replace(/^(https?:\/\/)[^/]*@/, '$1'), 'the URL, without credentials,');
      check(git?.ref && /^[0-9a-f]{40,64}$/.test(git.baseCommit ?? ''), 'a ref and a baseCommit', git);
      checkEqual((await api.call('getConversation', { id })).git, git, 'the `git` that is kept');
      if (runtime.features.includes('fork'))
        checkEqual((await api.call('forkConversation', { id })).git, git, 'the `git` of a fork');
      checkEqual((await api.call('createConversation')).git, undefined, 'the `git` of one that is no clone');
    },
    needsGiven('workspaces', 'gitUrl', 'URL of a repository'),
  ),

  serverCase(
    'refuses an environment that it does not have',
    ['WRK-2'],
    async (api) => {
      await api.refuses('NOT_FOUND', 'createConversation', { body: { environmentId: unique() } });
    },
    needsFeature('environments'),
  ),

  serverCase(
    'sets a workspace up before the first turn, and not again',
    ['WRK-2', 'WRK-3', 'WRK-4'],
    async (api, { environmentId }) => {
      const { id, ...conversation } = await api.call('createConversation', { body: { environmentId } });
      checkEqual(conversation.environmentId, environmentId, "the conversation's environment");
      const { execution, events } = await finish(api, await startCommands(api, { conversationId: id }));
      checkEqual(execution.state, 'succeeded', 'the state');
      checkEqual(execution.effectiveConfig.environmentId, environmentId, "the execution's environment");
      checkSetup(events);
      const next = await finish(api, await startCommands(api, { conversationId: id }));
      checkEqual(dataOf(next.events, 'setup.started'), [], 'the setup of the second execution');
    },
    needsGiven('environments', 'environmentId', 'environment'),
  ),

  serverCase(
    'fails an execution whose setup fails, and tries again with the next',
    ['WRK-4', 'WRK-5'],
    async (api, { failingEnvironmentId: environmentId }) => {
      const { id: conversationId } = await api.call('createConversation', { body: { environmentId } });
      for (const which of ['first', 'second']) {
        const { execution, events } = await finish(api, await startCommands(api, { conversationId }));
        checkEqual(execution.error?.code, 'SETUP_FAILED', `the error of the ${which} execution`);
        checkEqual(execution.startedAt, undefined, 'the start of a turn after a failed setup');
        checkSetup(events);
        const exitCodes = dataOf(events, 'setup.completed').map(({ exitCode }) => exitCode);
        const failures = exitCodes.filter((exitCode) => exitCode !== 0).length;
        check(failures === 1 && exitCodes.at(-1) !== 0, 'setup to end with its first failure', exitCodes);
      }
    },
    needsGiven('environments', 'failingEnvironmentId', 'environment that fails'),
  ),
];

function checkSetup(events: ExecutionEvent[]): void {
  // The deltas of one command count once.
  const seen = events
    .filter(({ type }) => /^(setup\.|run\.start)/.test(type))
    .map(({ type, data }) => ('step' in data ? `${type} ${data.step}` : type))
    .filter((each, index, all) => !each.includes('.delta') || each !== all[index - 1]);
  const commands = dataOf(events, 'setup.started').flatMap((_, index) => {
    const [started, output, completed] = ['started', 'output.delta', 'completed'].map(
      (name) => `setup.${name} ${index + 1}`,
    );
    return seen.some((each) => each === output) ? [started, output, completed] : [started, completed];
  });
  const turn = seen.includes('run.started') ? ['run.started'] : [];
  checkEqual(seen, ['run.starting', ...commands, ...turn], 'the order of the events of setup');
}
