import type { Client } from '@harness-runtime/sdk';
import { loadSettings, type Settings } from '../config/settings.ts';
import { allOf } from '../connect.ts';
import { EXIT, interruption, messageOf } from '../exit.ts';
import { reportOn } from '../provider-report.ts';
import { printable, printableJson, table } from '../terminal/text.ts';
import { type Isolation, isolationOf, withLocalClient } from '../wiring.ts';

interface Check {
  name: string;
  /** `off` is what the user has turned off or not set up, which is no fault. */
  status: 'ok' | 'off' | 'failed';
  detail: string;
}

/** Tries each thing for real: it starts a process in the sandbox, runs each harness, and calls each endpoint. */
export async function doctor(options: { json?: boolean; config?: string }): Promise<void> {
  const settings = await loadSettings(options.config);
  const signal = interruption();
  const isolation = await isolationOf(settings).catch((error): Error => error);
  const sandbox = isolation instanceof Error ? undefined : isolation.sandbox;
  const others = await withLocalClient(settings, { sandbox }, (client) =>
    Promise.all([checkProviders(client, settings), checkEndpoints(client, signal)]),
  );
  signal.throwIfAborted();
  const checks = [checkSandbox(isolation, settings), ...others.flat()];
  const ok = checks.every(({ status }) => status !== 'failed');
  const rows = checks.map(({ name, status, detail }) => [
    name,
    status === 'failed' ? 'FAILED' : status,
    detail,
  ]);
  console.log(options.json ? printableJson({ ok, checks }, 2) : printable(table(rows)));
  if (!ok) process.exitCode = EXIT.failure;
}

function checkSandbox(isolation: Isolation | Error, { sandbox = {} }: Settings): Check {
  const name = 'sandbox';
  if (isolation instanceof Error) return { name, status: 'failed', detail: isolation.message };
  if (isolation.sandbox)
    return { name, status: 'ok', detail: `bubblewrap, with the network ${sandbox.network ?? 'open'}` };
  return {
    name,
    status: sandbox.mode === 'off' ? 'off' : 'failed',
    detail: `Agents are not confined: ${isolation.reason}`,
  };
}

function checkProviders(client: Client, { providers, deployment }: Settings): Promise<Check[]> {
  const checks = providers.map(async (configured): Promise<Check> => {
    const { id, readiness, testedVersion, todo } = await reportOn(client, configured);
    const name = `provider ${id}`;
    const isSetUp = configured.command !== undefined || deployment?.bindings?.[id] !== undefined;
    if (todo.length > 0) return { name, status: isSetUp ? 'failed' : 'off', detail: todo.join(' ') };
    const bound = deployment?.endpoints?.[deployment.bindings?.[id] ?? ''];
    const spoken = configured.provider.settings?.modelApis ?? [];
    if (bound && !spoken.includes(bound.api))
      return {
        name,
        status: 'failed',
        detail: `Its endpoint's api is ${bound.api}, but it speaks only ${spoken.join(', ')}.`,
      };
    const { version = 'ready' } = readiness;
    const isUntested = testedVersion !== undefined && version !== testedVersion;
    return {
      name,
      status: 'ok',
      detail: isUntested ? `${version}, not the tested ${testedVersion}` : version,
    };
  });
  return Promise.all(checks);
}

async function checkEndpoints(client: Client, signal: AbortSignal): Promise<Check[]> {
  const pages = await allOf((query) => client.listEndpoints(query));
  const checks = pages
    .flatMap(({ endpoints }) => endpoints)
    .map(({ id }) =>
      client.listEndpointModels(id, { signal }).then(
        ({ models }): Check => ({
          name: `endpoint ${id}`,
          status: 'ok',
          detail: `lists ${models.length} model(s)`,
        }),
        (error): Check => ({ name: `endpoint ${id}`, status: 'failed', detail: messageOf(error) }),
      ),
    );
  return Promise.all(checks);
}
