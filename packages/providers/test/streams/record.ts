// Records the real harnesses against the scripted model: pnpm record-streams [id...]
// With no id, it renews every recording that exists.
import { writeFile } from 'node:fs/promises';
import { installRelease } from '@harness-runtime/host';
import { startScriptedModel } from '@harness-runtime/scripted-model';
import { findHarness, HARNESSES } from '../../src/catalogue/index.ts';
import { runScenarios } from './conversation.ts';
import { startRecorder } from './recorder.ts';
import { recordedIds, recordingPath } from './recording.ts';

const ids = process.argv.length > 2 ? process.argv.slice(2) : recordedIds();
const unknown = ids.find((id) => !findHarness(id)?.release);
if (unknown) {
  const choices = HARNESSES.filter(({ release }) => release).map(({ id }) => id);
  console.error(`"${unknown}" cannot be recorded. The choices are: ${choices.join(', ')}.`);
  process.exit(2);
}

const model = await startScriptedModel();
try {
  for (const id of ids) await record(id);
} finally {
  await model.close();
}
console.log('Check the recordings with: pnpm test recorded-streams');

async function record(id) {
  const { release } = findHarness(id);
  let recorder: ReturnType<typeof startRecorder>;
  const turns = await runScenarios(id, {
    command: await installRelease(release, { onProgress: console.error }),
    modelUrl: model.url,
    intercept(host, dataDir) {
      recorder = startRecorder(host, dataDir);
      return recorder;
    },
  });
  const text = recorder.text(release.version);
  await writeFile(recordingPath(id), text);
  console.log(
    `${id} ${release.version}: ${Object.keys(turns).length} turns, ${Math.ceil(text.length / 1024)} KiB`,
  );
  for (const [name, { error }] of Object.entries(turns))
    if (error) console.log(`  ${name}: ${error.message}`);
}
