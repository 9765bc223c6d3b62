import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Step, startScriptedModel } from '@harness-runtime/scripted-model';
import { interruption } from '../exit.ts';
import type { Harness } from '../harnesses.ts';
import { localFiles } from '../local-files.ts';
import { PERFORMERS, scriptedEnvironment, scriptedHarness } from '../scripted-harness.ts';
import { approvalRequest } from '../terminal/tool-call.ts';
import { Viewer } from '../terminal/viewer.ts';
import { isolationOf, onOwnNetwork, withLocalClient, withTemporaryDirectory } from '../wiring.ts';

const TASK = 'Write a shell script that prints a greeting, run it, and keep its output in greeting.txt.';
const GREETING = 'Hello from a real harness';

const STEPS: Step[] = [
  { say: 'I will write the script first.', write: { path: 'greet.sh', content: `echo "${GREETING}"\n` } },
  { say: 'Now I will run it.', run: 'sh greet.sh | tee greeting.txt' },
  { say: 'I wrote greet.sh and ran it. Its output is in greeting.txt.' },
];

export async function demo({ json }: { json?: boolean }): Promise<void> {
  const narrate = json ? console.error : console.log;
  const signal = interruption();
  narrate(
    [
      'The harnesses in this demo are real, and so are their files and commands.',
      "The model is scripted: its replies are fixed, so no key is needed and no model's skill is shown.",
      `\nTask: ${TASK}`,
    ].join('\n'),
  );
  const model = await startScriptedModel({ defaultScript: STEPS });
  try {
    for (const harness of PERFORMERS) await perform(harness, model.url, signal, json);
  } finally {
    await model.close();
  }
  narrate('\nEach harness did the task through the same calls. Only the provider id changed.');
  narrate('To try them yourself in the browser, run `harness demo --serve`.');
  narrate('To use a real model, see `harness providers`, then `harness run "your task"`.');
}

async function perform(
  harness: Harness,
  modelUrl: string,
  signal: AbortSignal,
  json?: boolean,
): Promise<void> {
  const narrate = json ? console.error : console.log;
  narrate(`\n== ${harness.id} ${harness.release?.version}, on the scripted model ==`);
  const provider = await scriptedHarness(harness, modelUrl, signal);
  const viewer = new Viewer({ json, stdinIsFree: true });
  await withTemporaryDirectory(async (workspace) => {
    const settings = { providers: [{ provider }] };
    const { sandbox } = await isolationOf(onOwnNetwork(settings));
    const place = { workspace, sandbox, files: await localFiles(workspace, []), env: scriptedEnvironment() };
    const { error } = await withLocalClient(settings, place, (client) =>
      client.run({
        providerId: harness.id,
        input: TASK,
        config: { policy: { default: 'ask', rules: [{ kind: 'edit', decision: 'allow' }] } },
        signal,
        onEvent: (event) => viewer.show(event),
        onApproval({ payload }) {
          console.error(`${approvalRequest(payload)}\nApproved by the demo.`);
          return true;
        },
      }),
    ).finally(() => viewer.finish());
    signal.throwIfAborted();
    if (error) throw new Error(`${harness.id} failed: ${error.message} (${error.code})`);
    const written = await readFile(join(workspace, 'greeting.txt'), 'utf8').catch(() => undefined);
    if (written?.trim() !== GREETING) {
      throw new Error(
        `${harness.id} finished, but greeting.txt ${written === undefined ? 'does not exist' : 'does not hold the greeting'}.`,
      );
    }
    narrate(`Checked on disk: greeting.txt holds "${GREETING}".`);
  });
}
