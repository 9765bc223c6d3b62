import { createInterface } from 'node:readline/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Erasure, Tenant, TenantSettings, TenantStorage } from '@harness-runtime/protocol/deployment';
import type { Client } from '@harness-runtime/sdk';
import { hasCode } from '@harness-runtime/util/internal';
import { allOf, connect, print, type ServerOptions } from '../connect.ts';
import { UsageError } from '../exit.ts';
import { exactName, printable, table } from '../terminal/text.ts';

type Limits = NonNullable<TenantSettings['limits']>;
type Budget = NonNullable<TenantSettings['budget']>;

interface SetOptions extends ServerOptions, Limits, Omit<Budget, 'maxCostUsd'> {
  maxCost?: number;
  reset?: boolean;
}

interface EraseOptions extends ServerOptions {
  yes?: boolean;
  wait: boolean;
}

const POLL_MS = 500;
const MB = 2 ** 20;

/** The server lists the tenants that have settings. Those that have only a key or stored data are tenants too. */
export async function list(options: ServerOptions): Promise<void> {
  const client = await connect(options);
  const [saved, keys, storage] = await Promise.all([
    allOf(client.listTenants).then((pages) => pages.flatMap((page) => page.tenants)),
    allOf(client.listKeys).then((pages) => pages.flatMap((page) => page.keys)),
    storageOf(client),
  ]);
  const known = new Map(saved.map((tenant) => [tenant.id, tenant]));
  const ids = new Set([...known.keys(), ...[...keys, ...storage].map(({ tenant }) => tenant)]);
  const tenants: Tenant[] = [];
  for (const id of [...ids].sort()) tenants.push(known.get(id) ?? (await client.getTenant(id)));
  print(options, { tenants }, tableOf(tenants));
}

export async function show(id: string, options: ServerOptions): Promise<void> {
  const tenant = await (await connect(options)).getTenant(id);
  print(options, tenant, tableOf([tenant]));
}

export async function set(id: string, options: SetOptions): Promise<void> {
  const { concurrency, maxQueued, requestsPerMinute, storageMb, maxTokens, maxCost, period, reset } = options;
  const limits = given({ concurrency, maxQueued, requestsPerMinute, storageMb });
  const budget = given({ maxTokens, maxCostUsd: maxCost, period });
  if (!limits && !budget && !reset)
    throw new UsageError('Give a limit or a budget to set, such as --concurrency 4 or --max-cost 50.');
  const client = await connect(options);
  const tenant = await (reset ? client.saveTenant : client.updateTenant)(id, { limits, budget });
  print(options, tenant, tableOf([tenant]));
}

export async function erase(id: string, options: EraseOptions): Promise<void> {
  if (!options.yes && !process.stdin.isTTY)
    throw new UsageError('An erasure cannot be undone. Add --yes to confirm it without a terminal.');
  const client = await connect(options);
  if (!options.yes) await confirm(client, id);
  const accepted = await client.eraseTenant(id);
  const erasure = options.wait ? await untilErased(client, accepted) : accepted;
  const name = exactName(id);
  print(
    options,
    erasure,
    erasure.state === 'erased'
      ? `Erased the tenant ${name}.`
      : `The tenant ${name} is being erased. \`harness tenants erasures\` shows when ${erasure.id} is done.`,
  );
}

export async function erasures(options: ServerOptions): Promise<void> {
  const client = await connect(options);
  const all = (await allOf(client.listErasures)).flatMap((page) => page.erasures);
  const rows = all.map(({ id, tenant, state, requestedAt, caller, problem }) => [
    ...[id, tenant, state, requestedAt, caller?.id ?? '-'].map(exactName),
    printable(problem ?? ''),
  ]);
  print(
    options,
    { erasures: all },
    table([['ID', 'TENANT', 'STATE', 'REQUESTED', 'BY', 'PROBLEM'], ...rows]),
  );
}

/** Says what the tenant has, so that a misspelt name shows. */
async function confirm(client: Client, id: string): Promise<void> {
  const keys = (await allOf(client.listKeys))
    .flatMap((page) => page.keys)
    .filter(({ tenant }) => tenant === id);
  const [stored] = await storageOf(client, id);
  const size = stored ? ` Stored: ${(stored.usedBytes / MB).toFixed(1)} MB.` : '';
  console.error(
    `This erases all that the tenant ${exactName(id)} has, and cannot be undone. Keys: ${keys.length}.${size}`,
  );
  const reader = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await reader.question('Type its name to go on: ').catch(() => '');
  reader.close();
  if (answer.trim() !== id) throw new Error('That is not its name, so nothing was erased.');
}

async function untilErased(client: Client, accepted: Erasure): Promise<Erasure> {
  let erasure = accepted;
  let told: string | undefined;
  while (erasure.state !== 'erased') {
    const news = erasure.problem ?? 'It is under way, and goes on if you stop waiting.';
    if (news !== told) console.error(printable(news));
    told = news;
    await sleep(POLL_MS);
    erasure = await client.getErasure(erasure.id);
  }
  return erasure;
}

/** Nothing from a store that counts no storage. */
async function storageOf(client: Client, tenant?: string): Promise<TenantStorage[]> {
  try {
    return (await client.getStorage({ tenant })).tenants;
  } catch (error) {
    if (hasCode(error, 'CAPABILITY_UNSUPPORTED')) return [];
    throw error;
  }
}

function given<Values extends object>(values: Values): Values | undefined {
  const entries = Object.entries(values).filter(([, value]) => value !== undefined);
  return entries.length > 0 ? (Object.fromEntries(entries) as Values) : undefined;
}

function tableOf(tenants: Tenant[]): string {
  const rows = tenants.map(({ id, limits = {}, budget = {} }) => [
    exactName(id),
    ...[limits.concurrency, limits.maxQueued, limits.requestsPerMinute, limits.storageMb].map((value) =>
      String(value ?? '-'),
    ),
    budgetOf(budget),
  ]);
  return table([['TENANT', 'CONCURRENCY', 'QUEUED', 'REQUESTS/MIN', 'STORAGE MB', 'BUDGET'], ...rows]);
}

function budgetOf({ maxCostUsd, maxTokens, period = 'month' }: Budget): string {
  const caps = [
    maxCostUsd === undefined ? [] : `$${maxCostUsd}`,
    maxTokens === undefined ? [] : `${maxTokens} tokens`,
  ].flat();
  if (caps.length === 0) return '-';
  return `${caps.join(' and ')} ${period === 'total' ? 'in all' : `a ${period}`}`;
}
