import { join, resolve } from 'node:path';
import { NotCacheable, removeDirectory } from '@harness-runtime/host/internal';
import { openBlobs } from '../../blobs/open.ts';
import type { Erasable } from '../../erasure/steps.ts';
import type { DeploymentOptions } from '../../options.ts';
import type { TenantLimit } from '../../storage/limit.ts';
import { type Catalogue, openCatalogue, type Result, type TenantResults } from './catalogue.ts';
import { FOLDER, ResultFiles } from './result-files.ts';

const MAX_TENANT_BYTES = 20 * 2 ** 30;

export type ResultsOptions = Pick<
  DeploymentOptions,
  'store' | 'dataDir' | 'encryptionKey' | 'newEncryptionKey' | 'blobs' | 'logger'
> & {
  limit: Pick<TenantLimit, 'roomOf'>;
};

export interface NewResult {
  /** What the tenant had when setup began. */
  began: TenantResults;
  /** Fills the folder, and describes it. */
  write(folder: string, maxBytes: number): Promise<Omit<Result, 'id'>>;
  replaces(other: Result): boolean;
  signal: AbortSignal;
}

/** Keeps the catalogue and the files in step, and both within their bounds. */
export interface Results extends Pick<Catalogue, 'of'>, Erasable {
  add(result: NewResult): Promise<void>;
  /** `undefined` if its files are gone. It is then dropped, as it is if `work` fails. */
  use<Value>(
    tenant: string,
    id: string,
    signal: AbortSignal,
    work: (folder: string) => Promise<Value>,
  ): Promise<Value | undefined>;
  forget(tenant: string, environmentId: string): Promise<void>;
  sweep(): Promise<void>;
}

export async function openResults(options: ResultsOptions): Promise<Results> {
  const { store, limit, logger } = options;
  const dataDir = resolve(options.dataDir);
  const report = (err: unknown): void => logger?.error({ err }, 'could not tidy the setup cache');
  const catalogue = openCatalogue(store);
  const files = new ResultFiles(dataDir, store.cluster && (await openBlobs(options)));
  // A node's copies are not flushed, so after a power loss they may be hollow.
  if (store.cluster) await removeDirectory(join(dataDir, FOLDER)).catch(report);

  /** The cache is not counted against the tenant. It only has the room that the tenant leaves free. */
  const roomOf = async (tenant: string): Promise<number> =>
    Math.max(0, Math.min(MAX_TENANT_BYTES, await limit.roomOf(tenant)));

  async function update(tenant: string, change?: (current: TenantResults) => TenantResults): Promise<void> {
    await files.remove(await catalogue.update(tenant, await roomOf(tenant), change)).catch(report);
  }

  async function listAll(): Promise<Map<string, Result>> {
    const all = new Map<string, Result>();
    for await (const { results } of catalogue.all()) for (const result of results) all.set(result.id, result);
    return all;
  }

  return {
    of: catalogue.of,
    async add({ began, write, replaces, signal }) {
      const { tenant } = began;
      const maxBytes = Math.min(await roomOf(tenant), files.room());
      async function name(id: string, result: Omit<Result, 'id'>): Promise<void> {
        const forgottenAt = ({ forgotten }: TenantResults): number | undefined =>
          forgotten.findLast(({ environmentId }) => environmentId === result.environmentId)?.at;
        await update(tenant, (current) => {
          const at = forgottenAt(current);
          if (at !== undefined && at !== forgottenAt(began)) return current;
          return {
            ...current,
            results: [{ id, ...result }, ...current.results.filter((each) => !replaces(each))],
          };
        });
        if (!(await catalogue.of(tenant)).results.some((each) => each.id === id))
          throw new NotCacheable('the environment has changed meanwhile, or the tenant has no room for it');
      }
      await files.create((folder) => write(folder, maxBytes), name, signal);
      await files.sweepDisk(listAll).catch(report);
    },
    async use(tenant, id, signal, work) {
      const arrange = (order: (own: Result[], others: Result[]) => Result[]): Promise<void> =>
        update(tenant, ({ results, ...rest }) => {
          const [own, others] = [
            results.filter((each) => each.id === id),
            results.filter((each) => each.id !== id),
          ];
          return { ...rest, results: order(own, others) };
        }).catch(report);
      const drop = (): Promise<void> => arrange((_, others) => others);
      const value = await files.use(id, signal, work).catch(async (error) => {
        if (!signal.aborted) await drop();
        throw error;
      });
      await (value === undefined ? drop() : arrange((own, others) => [...own, ...others]));
      return value;
    },
    forget: (tenant, environmentId) =>
      update(tenant, ({ results, forgotten }) => ({
        tenant,
        results: results.filter((each) => each.environmentId !== environmentId),
        forgotten: [
          ...forgotten.filter((each) => each.environmentId !== environmentId),
          { environmentId, at: Date.now() },
        ],
      })),
    async erase(tenant) {
      // The files first, since only the catalogue says whose they are.
      await files.remove(await catalogue.idsOf(tenant));
      await catalogue.update(tenant, 0, () => ({ tenant, results: [], forgotten: [] }));
    },
    clear: () => files.sweepDisk(listAll),
    async sweep() {
      for await (const { tenant } of catalogue.all()) await update(tenant);
      await files.sweepDisk(listAll);
      if (store.cluster) await files.sweepBlobs(await listAll());
    },
  };
}
