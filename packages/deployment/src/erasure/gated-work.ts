import type { Files, StorageLimit } from '@harness-runtime/core/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import { override } from '@harness-runtime/util/internal';
import { beingErased, type TenantGate } from './gate.ts';

/** An erasure stops the tenant's clones, which would otherwise keep it waiting. */
export function gatedFiles(files: Files, gate: TenantGate): Files {
  return override(files, {
    createWorkspace: (id, workspace, caller) =>
      gate.during(caller.tenant, (signal) => files.createWorkspace(id, workspace, caller, signal)),
  });
}

/** Refuses what comes by no request: a call of the embedded runtime, and an execution that is queued or recovered. */
export function gatedStorage(limit: StorageLimit, gate: TenantGate): StorageLimit {
  return {
    isDiskFull: limit.isDiskFull,
    async admit(tenant) {
      if (await gate.isKnownClosed(tenant)) throw beingErased(tenant);
      await limit.admit(tenant);
    },
    async confirm(tenant) {
      if (await gate.isKnownClosed(tenant))
        throw new ProtocolError('LIMIT_EXCEEDED', beingErased(tenant).message);
      await limit.confirm(tenant);
    },
  };
}
