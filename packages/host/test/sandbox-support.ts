import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeEach, onTestFinished } from 'vitest';
import { createLocalHost, openSandbox } from '../src/index.ts';
import { scope, shell, temporaryDirectory } from './support.ts';

export async function skipWithoutSandbox() {
  const { reason } = await openSandbox();
  beforeEach(({ skip }) => skip(reason !== undefined, `no sandbox: ${reason}`));
}

export async function openConfined(rules = {}, { gatewayUrl, ...options } = {}) {
  const { sandbox } = await openSandbox({ mode: 'required', ...rules });
  const dataDir = options.dataDir ?? temporaryDirectory();
  const host = createLocalHost({ env: { PATH: process.env.PATH }, ...options, dataDir, sandbox });
  onTestFinished(() => host.close());
  const session = await host.enter({ ...scope, gatewayUrl });
  const run = async (command) => {
    const child = await session.spawn(typeof command === 'string' ? shell(command) : command);
    child.endInput();
    return text(child.stdout);
  };
  return { host, dataDir, session, run };
}

export function plant(root, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content, { mode: 0o755 });
  }
  return root;
}
