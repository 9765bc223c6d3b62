import { openAsBlob } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { readSkill } from '@harness-runtime/deployment/read-skill';
import { createClient } from '@harness-runtime/sdk';

const [paper = join(import.meta.dirname, 'paper.pdf'), output = 'explained'] = process.argv.slice(2);
const { HARNESS_URL = 'http://127.0.0.1:4310', HARNESS_ADMIN_KEY } = process.env;
const client = createClient({ baseUrl: HARNESS_URL, apiKey: HARNESS_ADMIN_KEY });

const skill = await readSkill(join(import.meta.dirname, 'explain-paper'));
const profiles = await Promise.all(
  ['claude-code', 'codex'].map((providerId) =>
    client.saveProfile(`explainer-${providerId}`, { providerId, config: { skills: [skill] } }),
  ),
);
const upload = await client.uploadFile(await openAsBlob(paper), { name: basename(paper) });

const rows = await client.compare({
  candidates: profiles.map(({ id }) => ({ profileId: id })),
  input: [
    { type: 'text', text: `Explain this paper with the skill ${skill.name}.` },
    { type: 'file', fileId: upload.id },
  ],
  onApproval({ title }, { label }) {
    console.log(`${label}: approved ${JSON.stringify(title)}`);
    return true;
  },
});
await client.deleteFile(upload.id);

for (const { label, artifacts, error } of rows) {
  await mkdir(join(output, label), { recursive: true });
  for (const name of ['index.html', 'README.md']) {
    const artifact = artifacts.find((made) => made.name === name);
    if (!artifact) {
      console.error(`${label} made no ${name}. ${error?.message ?? ''}`);
      process.exitCode = 1;
      continue;
    }
    const response = await client.downloadArtifact(artifact);
    await writeFile(join(output, label, name), response.body ?? '');
    console.log(`${label}: saved ${join(output, label, name)} (${artifact.metadata.bytes} bytes)`);
  }
}
console.table(rows, [
  'label',
  'outcome',
  'durationMs',
  'outputTokens',
  'costUsd',
  'toolCalls',
  'changedFiles',
]);
