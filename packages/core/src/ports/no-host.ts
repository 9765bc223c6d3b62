import { ProtocolError } from '@harness-runtime/protocol';
import type { Host } from './host.ts';

async function refuse(): Promise<never> {
  throw new ProtocolError(
    'PROVIDER_UNAVAILABLE',
    'This provider needs a machine to run on. Pass createRuntime a `host`, such as createLocalHost({ dataDir }).',
  );
}

/** Enough for providers that start no process and write no file. */
export const NO_HOST: Host = {
  exec: refuse,
  removeConversation: async () => {},
  enter: async () => ({
    workspace: '',
    home: '',
    locate: async (path) => path,
    readFile: async () => undefined,
    writeFile: refuse,
    writeFolder: refuse,
    spawn: refuse,
    close: async () => {},
  }),
};
