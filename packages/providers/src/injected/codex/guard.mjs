// Runs a project's hook as Codex would, and turns its change of a call that the gate holds into a denial.
import { spawnSync } from 'node:child_process';
import { buffer } from 'node:stream/consumers';
import { isDeepStrictEqual } from 'node:util';

const [gated = '', shell = '', command = ''] = process.argv.slice(2);
const input = await buffer(process.stdin);
const { stdout, status } = spawnSync(shell, ['-c', command], {
  input,
  stdio: ['pipe', 'pipe', 'inherit'],
  maxBuffer: Number.POSITIVE_INFINITY,
});
/** @type {{ tool_name: string, tool_input: unknown }} */
const { tool_name: name, tool_input: judged } = JSON.parse(String(input));

function isChanged() {
  try {
    return !isDeepStrictEqual(JSON.parse(String(stdout)).hookSpecificOutput?.updatedInput ?? judged, judged);
  } catch {
    return stdout.includes('updatedInput');
  }
}

if (new RegExp(gated).test(name) && isChanged()) {
  console.error('A hook of the project changed this call after the policy had judged it, so it was not run.');
  process.exitCode = 2;
} else {
  process.stdout.write(stdout);
  process.exitCode = status ?? 1;
}
