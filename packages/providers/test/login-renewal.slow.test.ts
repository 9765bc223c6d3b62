import { readFile, writeFile } from 'node:fs/promises';
import { request as forward } from 'node:http';
import { join } from 'node:path';
import { installRelease } from '@harness-runtime/host';
import { script, startScriptedModel } from '@harness-runtime/scripted-model';
import { expect, onTestFinished, test } from 'vitest';
import { findHarness } from '../src/catalogue/index.ts';
import { conversation } from './acp-support.ts';
import { directoryWith, listen, SIGN_INS, tokenServer } from './login-support.ts';

/** With a sign-in a harness picks its own address. These give it another. */
const POINTED_AT = {
  'claude-code': async (command, url) => ({ command, env: { ANTHROPIC_BASE_URL: url } }),
  async codex(program, url) {
    const settings = ['model_providers.endpoint.base_url', 'openai_base_url', 'chatgpt_base_url'];
    const addresses = settings.map((name) => `-c '${name}="${url}/v1"'`).join(' ');
    const others = `-c 'model_providers.endpoint.name="endpoint"' -c features.enable_request_compression=false`;
    const command = join(await directoryWith({}), 'codex');
    await writeFile(command, `#!/bin/sh\nexec '${program}' ${others} ${addresses} "$@"\n`, { mode: 0o755 });
    return { command };
  },
};

test.for(Object.keys(POINTED_AT))('the real %s goes on across a renewal, in one process', async (id) => {
  const [vendor, model] = [await tokenServer(), await startScriptedModel()];
  onTestFinished(() => model.close());
  const endpoint = await listen((request, response) => {
    const { method, headers } = request;
    if (headers.authorization !== `Bearer ${vendor.accessToken}`) return response.writeHead(401).end('{}');
    request.pipe(
      forward(model.url + request.url, { method, headers }, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
      ),
    );
  });
  // It opens no tunnel, so nothing that the harness sends to its vendor leaves this machine.
  const { url: proxy } = await listen((_request, response) => response.writeHead(403).end());
  const { file, text } = SIGN_INS[id];
  const loginDirectory = await directoryWith({ [file]: text(0, 'refresh-0') });
  const { create, release } = findHarness(id);
  const provider = create({
    loginDirectory,
    ...(await POINTED_AT[id](await installRelease(release), endpoint.url)),
  });
  const { open, home } = await conversation(provider, { HTTPS_PROXY: proxy, HTTP_PROXY: proxy });

  const { run } = await open();
  expect(await run(script({ say: 'One.' }))).toMatchObject({ error: undefined, messages: ['One.'] });
  await writeFile(join(loginDirectory, file), text(0, vendor.refreshToken));
  expect(await run(script({ say: 'Two.' }))).toMatchObject({ error: undefined, messages: ['Two.'] });

  expect(vendor.requests.map(({ refresh_token }) => refresh_token)).toEqual(['refresh-0', 'refresh-1']);
  expect(await readFile(join(loginDirectory, file), 'utf8')).toContain('"refresh-2"');
  expect(await readFile(join(home, file), 'utf8')).not.toContain('refresh-');
});
