import { createClient } from '@harness-runtime/sdk';

const { HARNESS_URL = 'http://127.0.0.1:4310', HARNESS_ADMIN_KEY } = process.env;
const client = createClient({ baseUrl: HARNESS_URL, apiKey: HARNESS_ADMIN_KEY });
const execution = await client.run({
  providerId: process.argv[2] ?? 'claude-code', // or 'codex'
  input: 'Write hello.txt, then show it.',
  onApproval: ({ payload }) => payload.kind === 'edit' || payload.kind === 'execute',
});
console.log(execution.state, execution.error?.message ?? execution.finalOutput);
