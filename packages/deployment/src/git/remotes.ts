import { fileURLToPath } from 'node:url';
import type { Caller } from '@harness-runtime/core';
import {
  type Credentials,
  cloneRepository,
  type GitSandbox,
  parseSource,
  type Remote,
} from '@harness-runtime/host/internal';
import { type Conversation, ProtocolError, type Workspace } from '@harness-runtime/protocol';
import { admitRepository, type Boundaries, boundariesFor, usableRoots } from '../files/roots.ts';
import type { DeploymentOptions } from '../options.ts';
import { operatorCredentials } from './credentials.ts';
import { admitHost } from './hosts.ts';

interface Options extends Pick<DeploymentOptions, 'gitHosts' | 'gitCredentials' | 'grants'> {
  boundaries: Boundaries;
  sandbox: GitSandbox | undefined;
}

export interface AdmittedRemote extends Remote {
  /** The name of the operator's credentials, if it has those. */
  credentialsName?: string | undefined;
}

/** The one set of rules for the addresses of clones, submodules, pushes and fetches. */
export interface Remotes {
  /** The caller's own credentials come before the operator's. */
  admit(url: string, caller: Caller, credentials: Credentials | undefined): Promise<AdmittedRemote>;
  /** Judges the address, and gives the function that makes the clone. */
  clone(
    git: Extract<Workspace, { git: object }>['git'],
    caller: Caller,
  ): Promise<(destination: string, signal: AbortSignal | undefined) => Promise<Conversation['git']>>;
}

export function createRemotes(options: Options): Remotes {
  const { gitHosts = [], boundaries, sandbox } = options;
  const findCredentials = operatorCredentials(options);

  async function admit(url: string, caller: Caller, given: Credentials | undefined): Promise<AdmittedRemote> {
    const local = localPathOf(url);
    if (local !== undefined) {
      const own = boundariesFor(boundaries, caller);
      const path = await admitRepository(local, own);
      const within = sandbox && !caller.admin ? { sandbox, roots: await usableRoots(own) } : undefined;
      return { url: path, credentials: given, within, isTrusted: caller.admin };
    }
    const reach = caller.admin ? {} : await admitHost(url, gitHosts);
    const { credentials } = parseSource(url, given);
    const lent = credentials ? undefined : findCredentials(url, caller);
    return { url, ...reach, credentials: credentials ?? lent, credentialsName: lent?.name };
  }

  return {
    admit,
    async clone({ url, ref, submodules, credentials }, caller) {
      const remote = await admit(url, caller, credentials);
      const own = remote.credentialsName === undefined ? remote.credentials : undefined;
      const isSameHost = (other: string): boolean => URL.parse(other)?.origin === URL.parse(url)?.origin;
      const admitSubmodule = submodules
        ? (other: string): Promise<Remote> => admit(other, caller, isSameHost(other) ? own : undefined)
        : undefined;
      return (destination, signal) =>
        cloneRepository({ ...remote, ref }, destination, { signal, admitSubmodule });
    },
  };
}

function localPathOf(url: string): string | undefined {
  if (!/^file:/i.test(url)) return url.startsWith('/') ? url : undefined;
  try {
    return fileURLToPath(url);
  } catch (cause) {
    const message = `${JSON.stringify(url)} does not name a path on the server. Write it as file:///absolute/path.`;
    throw new ProtocolError('VALIDATION_ERROR', message, { cause });
  }
}
