import { randomUUID } from 'node:crypto';
import { delimiter, join } from 'node:path';
import type { HostScope, SessionHost } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';
import { directoryName, ensurePrivateDirectory, removeDirectory } from './directories.ts';
import { directTo } from './environment.ts';
import { GitGuard } from './git/guard/guard.ts';
import { prepareHome } from './home.ts';
import type { HostContext } from './host-context.ts';
import { realpath } from './look-ups.ts';
import { Connections } from './network/connections.ts';
import { nameWithin } from './paths.ts';
import { ProcessScope } from './process-scope.ts';
import { sessionFiles } from './session-files.ts';
import { provide } from './setup/provision.ts';
import { SETUP_TMP_FOLDER, TOOLS_FOLDER } from './setup/tools.ts';
import { serveTools } from './tools/serve-tools.ts';
import { hiddenNotices, readUser } from './user/user.ts';

/** Gives one provider its folders, variables, limits and sandbox in a conversation. */
export async function enter(
  context: HostContext,
  {
    conversationId,
    providerId,
    gatewayUrl,
    tenant = '',
    isScratch,
    hasNoAgent,
    isReadOnly,
    pace,
    setup,
  }: HostScope,
): Promise<SessionHost> {
  const { options, dataDir, realDataDir, inherited, limiter, scopes } = context;
  const { conversationDirectory, workspaceOf, boundRepository } = context.workspaces;
  const directory = isScratch ? join(dataDir, 'exec', randomUUID()) : conversationDirectory(conversationId);
  const { path: workspace, bound } = isScratch
    ? { path: await ensurePrivateDirectory(join(directory, 'workspace')), bound: false }
    : await workspaceOf(conversationId);
  const isInPlace = nameWithin(await realDataDir(), workspace) === undefined;
  const user = options.asUser
    ? await readUser(isInPlace ? workspace : process.cwd(), options.env ?? process.env)
    : undefined;
  const usersRepository = isInPlace ? user?.repository : undefined;
  const repository = bound ? await boundRepository(conversationId) : usersRepository;
  const top = repository?.root ?? workspace;
  const own = (name: string, ofSetup: string): Promise<string> =>
    ensurePrivateDirectory(
      setup ? join(directory, ofSetup) : join(directory, name, directoryName(providerId)),
    );
  const [home, tmp] = await Promise.all([own('home', TOOLS_FOLDER), own('tmp', SETUP_TMP_FOLDER)]);
  const [realDirectory, provided] = await Promise.all([
    realpath(directory),
    provide(directory, { workspace, home }),
  ]);
  // Or git, in a private workspace, would find and change a repository that happens to hold the data directory.
  const ceiling = { GIT_CEILING_DIRECTORIES: realDirectory };
  const loginPath = options.sandbox
    ? undefined
    : [provided?.path, user && inherited.PATH].filter(Boolean).join(delimiter);
  const tools = await prepareHome(home, { top, isInPlace, author: options.git, isReadOnly, user, loginPath });
  const env = {
    ...inherited,
    ...directTo(gatewayUrl, inherited),
    ...tools,
    ...ceiling,
    HOME: home,
    TMPDIR: tmp,
  };
  const writable = [workspace, repository?.root ?? [], repository?.gitDirectory ?? []].flat();
  const limits = await limiter?.forSession({
    tenant,
    dataDir: await realDataDir(),
    directory: realDirectory,
    writable,
  });
  const containment = await context.containment();
  const confinement = await context.confine(
    {
      bounds: limits?.bounds,
      workspace,
      repository,
      home,
      tmp,
      provided,
      gatewayUrl,
      tenant,
      pace,
      hasNoAgent,
      isReadOnly,
      show: user?.show,
    },
    setup?.network,
  );
  const scope = new ProcessScope(containment, { cwd: workspace, env, provided }, confinement, limits);
  await scopes.add(scope, conversationId);
  if (!hasNoAgent) scope.prepare();
  const owns = (path: string): boolean => confinement?.owns(path) ?? true;
  // With no sandbox, the agent has no need of git to run what it likes.
  const guard =
    isInPlace && confinement
      ? new GitGuard(repository ?? { root: top, gitDirectory: join(top, '.git') }, {
          dataDir: await realDataDir(),
          directory,
          canWrite: owns,
          descendants: () => scope.descendants(),
        })
      : undefined;
  if (guard) scopes.addGuard(scope, guard);
  // Where the agent cannot write, every change is the user's. The guard then only tells what it found earlier.
  const activeGuard = isReadOnly ? undefined : guard;
  await activeGuard?.start();
  let hasTools = false;
  const takeRefusals = () => confinement?.bridge.takeNotices?.() ?? [];
  return {
    workspace,
    repositoryRoot: top === workspace ? undefined : top,
    home,
    notices: hiddenNotices([...(user?.lacks ?? []), ...(confinement?.hidden ?? [])]),
    ...sessionFiles({ workspace, top, home }, owns),
    refusalOf: confinement?.bridge.refusalOf,
    async serveTools(served) {
      hasTools = true;
      return serveTools(served, confinement?.bridge, scope.hold(new Connections(tenant, pace)));
    },
    async spawn(command) {
      confinement?.bridge.checkVariables?.(command.env ?? {});
      // A provider's own variables may name a proxy too.
      const direct = hasTools ? directTo(gatewayUrl, { ...env, ...command.env }) : {};
      const child = await scope.spawn({ ...command, env: { ...command.env, ...direct } });
      if (child) return child;
      throw new ProtocolError(
        'PROVIDER_UNAVAILABLE',
        `${JSON.stringify(command.command)} is not installed, or not executable. Install it, or give its full path.`,
      );
    },
    backgroundPrograms: () => scope.backgroundPrograms(),
    beginTurn: async () => activeGuard?.beginTurn(),
    endTurn: async () => [...((await guard?.endTurn()) ?? []), ...takeRefusals()],
    takeRefusals,
    limits: limits && { passed: limits.passed, check: () => limits.check() },
    async close() {
      await scopes.close(scope);
      if (isScratch) await removeDirectory(directory);
    },
  };
}
