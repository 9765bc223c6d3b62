import type { Host, Provider, ProviderSettings, Session, SessionContext } from '@harness-runtime/core';
import { findProgram } from '@harness-runtime/host/internal';
import type { Effort, Manifest, Readiness } from '@harness-runtime/protocol';
import { type Detected, detectOnce } from '../proof/known-versions.ts';
import type { Entry, Setup } from './entry.ts';
import { commandOf, type HarnessOptions, launchOf, optionsFor, searchPathOf } from './harness-options.ts';
import { authHint, credentialsFor, hasEndpoint, isSignedIn, loginRenewer } from './login.ts';
import { manifestOf } from './manifest.ts';
import { withServerLauncher } from './mcp-programs.ts';
import { withOmissions } from './omissions.ts';
import { placeholdersIn } from './template.ts';
import { reportUntrustedCode } from './workspace-code.ts';

/** The provider for an entry. `ofTransport` is what the transport gives every entry that does not say otherwise. */
export function entryProvider(
  entry: Entry<Setup>,
  options: HarnessOptions,
  ofTransport: Manifest['capabilities'],
  open: Provider['open'],
): Provider {
  const { id: _id, name: _name, installHint: _hint, ...templates } = entry;
  const used = new Set(placeholdersIn(templates));
  const takesModel = used.has('model') || entry.settings?.model !== undefined;
  const settings: ProviderSettings = {
    ...(used.has('instructions') && { instructions: true }),
    ...(entry.efforts && { efforts: Object.keys(entry.efforts) as Effort[] }),
    ...(entry.modelApis && { modelApis: entry.modelApis }),
    ...(entry.mcpTransports && { mcpTransports: entry.mcpTransports }),
    mcpCwd: true,
    ...(entry.login && { signIn: async () => (await credentialsFor(entry, options)) && entry.id }),
    ...(options.endpoint?.baseUrl && { modelUrl: options.endpoint.baseUrl }),
    ...entry.settings,
    ...(takesModel && { model: { default: options.model ?? entry.model, isBuiltIn: !options.model } }),
  };
  const capabilities: Manifest['capabilities'] = {
    ...ofTransport,
    ...(entry.skills && { 'extension.skills': 'native' }),
    ...(used.has('effort') && { 'model.effort': 'native' }),
    ...(used.has('mcpServers') && { 'extension.mcp': 'native' }),
    ...entry.capabilities,
  };
  return {
    manifest: manifestOf(options.id ?? entry.id, entry.name ?? entry.id, capabilities),
    settings,
    probe: async (host) => ({ readiness: await readinessOf(host, entry, options) }),
    open: (context) => openEntry(entry, options, context, open),
  };
}

/** Adds to a transport's session what every harness does alike. */
async function openEntry(
  entry: Entry<Setup>,
  options: HarnessOptions,
  given: SessionContext,
  open: Provider['open'],
): Promise<Session> {
  const omissions = withOmissions(given);
  const { context, allRunning } = await withServerLauncher(omissions.context);
  const session = await open(context);
  const withFreshLogin = loginRenewer(entry, context.host, optionsFor(context, options));
  const { name = entry.id, workspaceCode } = entry;
  let isFirstTurn = true;
  return {
    resumed: session.resumed ?? false,
    async run(turn) {
      const reported = workspaceCode && reportUntrustedCode(name, workspaceCode, context, turn);
      // Code may have been written since the start. The harness leaves that out too, so a later turn need not wait.
      if (isFirstTurn) await reported;
      const settled = reported?.catch(() => {});
      isFirstTurn = false;
      await omissions.report(turn);
      turn.signal.throwIfAborted();
      return (await withFreshLogin(async () => session.run(turn)).finally(() => settled)) ?? undefined;
    },
    isAlive: () => allRunning() && (session.isAlive?.() ?? true),
    close: () => session.close?.(),
  };
}

export async function readinessOf(
  host: Host,
  entry: Entry<Setup>,
  options: HarnessOptions,
): Promise<Readiness> {
  const { installed, version } = await detectOnce(await commandOf(options, entry), entry.release, () =>
    detect(host, entry, options),
  );
  const authenticated =
    !entry.modelApis?.length || hasEndpoint(options) || (await isSignedIn(entry, options.loginDirectory));
  // Installing would not help a provider that is told to run some other program.
  const isInstallable = typeof options.command !== 'string';
  const installHint = isInstallable && (entry.release ? `harness install ${entry.id}` : entry.installHint);
  return {
    installed,
    ...(version && { version }),
    authenticated,
    ...(!installed && installHint && { installHint }),
    ...(!authenticated && { authHint: authHint(entry, options) }),
  };
}

async function detect(host: Host, entry: Entry<Setup>, options: HarnessOptions): Promise<Detected> {
  if (!entry.versionArgs) {
    const { command } = await launchOf(options, entry, []);
    return { installed: (await findProgram(command, options.env?.PATH ?? process.env.PATH)) !== undefined };
  }
  const launch = await launchOf(options, entry, entry.versionArgs);
  const result = await host.exec({ ...launch, env: { ...searchPathOf(options), ...entry.versionEnv } });
  const version =
    result?.exitCode === 0 ? result.stdout.match(/\d+\.\d+\.\d+(?:[-+][\w.+-]*\w)?/)?.[0] : undefined;
  return { installed: result !== undefined, version };
}
