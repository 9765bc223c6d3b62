import type { SavedProfile } from '@harness-runtime/deployment/internal';
import { parseFrontMatterAhead } from '@harness-runtime/formats/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import type { Call, RouteHandler } from '@harness-runtime/server';
import type { UhpContext } from '../context.ts';
import { notFound, UhpError } from '../errors.ts';
import { answer, type UhpCall } from '../route.ts';
import { acceptWrite, withWriteNames } from './accept-write.ts';
import {
  assertSupported,
  installedBases,
  mayRun,
  modelRefusal,
  modelsOf,
  readyBases,
  statusOf,
} from './bases.ts';
import { describeHarness } from './describe.ts';
import { DISCOVERY } from './discovery.ts';
import { exportPlugin } from './export-plugin.ts';
import { findHarness, type HarnessRecord, recordOfProfile, recordOfProvider } from './harness-record.ts';
import { assertKnownFields } from './known-fields.ts';
import { toPack } from './pack-files.ts';
import { HARNESS_ROUTES as ROUTES } from './routes.ts';
import { adminsProgramsOf, saveHarness } from './save.ts';
import type { Harness } from './schemas.ts';
import { settingsOf } from './settings.ts';

const STRICT_SINCE = '2026-10-19';

export function harnessRoutes({ profiles }: UhpContext): RouteHandler[] {
  const named = (call: Call): Promise<HarnessRecord> => findHarness(profiles, call, call.parameters.id ?? '');

  async function write(
    call: UhpCall<Pick<typeof ROUTES.createHarness, 'body'>>,
    before?: SavedProfile,
  ): Promise<Harness> {
    const {
      runtime,
      caller: { tenant, admin },
      version,
    } = call;
    if (!admin && adminsProgramsOf(before).length > 0) {
      const message =
        "This harness has an admin's stdio MCP server, so only an admin key can change it. Create another harness.";
      throw new UhpError('insufficient_scope', message);
    }
    const body = withWriteNames(call.body);
    const { base } = body;
    const isStrict = version >= STRICT_SINCE;
    if (isStrict) assertKnownFields(body);
    if (!before) await assertSupported(runtime, base);
    else if (base !== before.profile.providerId) {
      const message = `The base of this harness is ${before.profile.providerId}, and cannot change. Create another harness.`;
      throw new UhpError('invalid_input', message, { param: 'base' });
    }
    const earlier = settingsOf(before);
    const settings = await acceptWrite(body, earlier, (id) => profiles.find(tenant, id), call);
    const model = settings.defaultModel;
    if (isStrict && model && model !== earlier.defaultModel) {
      const status = await statusOf(runtime, base);
      if (status && !mayRun(runtime, status, model)) throw modelRefusal('model_not_available', status, model);
    }
    const { providers } = await runtime.getCapabilities();
    const name = body.name || providers.find(({ id }) => id === base)?.name;
    const saved = await saveHarness(profiles, { tenant, name, base, settings, before });
    return describeHarness(recordOfProfile(saved, providers), runtime.share);
  }

  /** A write keeps what the protocol cannot say, such as the policy, so it must build on the newest save. */
  async function replace(call: Parameters<typeof write>[0]): Promise<Harness> {
    for (;;) {
      try {
        return await write(call, changeable(await named(call)));
      } catch (error) {
        if (!(error instanceof ProtocolError) || error.code !== 'PRECONDITION_FAILED') throw error;
      }
    }
  }

  async function readFolder(call: Call, kind: 'skills' | 'plugins'): Promise<unknown> {
    const { name = '' } = call.parameters;
    const folder = settingsOf((await named(call)).saved)[kind].find((each) => each.name === name);
    if (folder) return { files: folder.files.map(toPack) };
    if (kind === 'plugins') throw notFound('plugin', name);
    throw new UhpError(
      'file_not_found',
      `The harness has no skill ${JSON.stringify(name.slice(0, 64))} of its own.`,
    );
  }

  return [
    answer(ROUTES.getDiscovery, async () => DISCOVERY),
    answer(ROUTES.listHarnesses, async ({ runtime, caller }) => {
      const { providers } = await runtime.getCapabilities();
      const harnesses: Harness[] = [];
      for await (const saved of profiles.list(caller.tenant)) {
        harnesses.push(await describeHarness(recordOfProfile(saved, providers), runtime.share));
        await runtime.share.waitForTurn('underWay', Number.POSITIVE_INFINITY);
      }
      for (const base of await readyBases(runtime))
        harnesses.push(await describeHarness(recordOfProvider(base), runtime.share));
      return { harnesses };
    }),
    answer(ROUTES.getHarness, async (call) => describeHarness(await named(call), call.runtime.share)),
    answer(ROUTES.createHarness, (call) => write(call)),
    answer(ROUTES.replaceHarness, (call) => replace(call)),
    answer(ROUTES.deleteHarness, async (call) => {
      const record = await named(call);
      await profiles.remove(call.caller.tenant, changeable(record).profile.id);
      return { id: record.id, deleted: true, sessions: 'kept' };
    }),
    answer(ROUTES.getSkillFiles, (call) => readFolder(call, 'skills')),
    answer(ROUTES.getPluginFiles, (call) => readFolder(call, 'plugins')),
    answer(ROUTES.exportHarness, async (call) => {
      const record = await named(call);
      await parseFrontMatterAhead(settingsOf(record.saved).skills, call.runtime.share);
      return exportPlugin(record);
    }),
    answer(ROUTES.listModels, async ({ runtime }) => {
      const bases = await installedBases(runtime);
      const lists = bases.map((base) => [base.id, modelsOf(runtime, profiles, recordOfProvider(base), base)]);
      return { backends: Object.fromEntries(lists) };
    }),
    answer(ROUTES.listHarnessModels, async (call) => {
      const record = await named(call);
      const list = modelsOf(call.runtime, profiles, record, await statusOf(call.runtime, record.base));
      return { harness_id: record.id, backend: record.base, ...list, fallback: list.default };
    }),
  ];
}

function changeable({ saved, base }: HarnessRecord): SavedProfile {
  if (saved) return saved;
  const message = `This harness is the provider ${base} itself, and has no settings. Create a harness with that base.`;
  throw new UhpError('invalid_input', message);
}
