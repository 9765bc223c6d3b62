import { join } from 'node:path';
import { ProtocolError } from '@harness-runtime/protocol';
import { type Remote, RemoteError, refusalOfRemote, withConnection } from '../remote.ts';
import { GitError } from '../run.ts';
import { type OwnRepository, type Place, withOwnRepository } from './own-repository.ts';

const SILENCE_SECONDS = 120;
const CONFIG = {
  'http.lowSpeedLimit': '1',
  'http.lowSpeedTime': String(SILENCE_SECONDS),
  'advice.pushUpdateRejected': 'false',
};

/** The server's own copy of a workspace's repository, and a way from it to the remote. */
export interface Exchange {
  repository: OwnRepository;
  /** Puts the remote's address between the two lists, and gives the trimmed output. */
  talk(command: readonly string[], refs: readonly string[]): Promise<string>;
}

/** `verb` begins the message of a failure, as in `push to`. */
export function withExchange<Result>(
  { verb, remote, workspace, ...place }: Place & { verb: string; remote: Remote; workspace: string },
  work: (exchange: Exchange) => Promise<Result>,
): Promise<Result> {
  return withConnection(remote, ({ url, git }) =>
    withOwnRepository(join(workspace, '.git'), place, (repository) => {
      const options = { ...repository.options, config: { ...repository.options.config, ...CONFIG } };
      return work({
        repository,
        talk: (command, refs) => git(repository.directory, [...command, '--', url, ...refs], options),
      });
    }).catch((error) => {
      if (!(error instanceof GitError)) throw error;
      throw (
        (error instanceof RemoteError && refusalOfRemote(`${verb} ${url}`, error)) ||
        new ProtocolError(
          'INVALID_STATE',
          `Could not ${verb} ${url} with the workspace's repository: ${error.reason}`,
        )
      );
    }),
  );
}

export const FETCH = ['fetch', '--quiet', '--no-recurse-submodules', '--no-write-fetch-head', '--no-auto-gc'];
