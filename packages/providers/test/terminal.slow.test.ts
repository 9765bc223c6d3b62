import { existsSync } from 'node:fs';
import { providerSuite, registerSuite } from '@harness-runtime/conformance';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { terminal } from '../src/terminal/index.ts';
import { Screen } from '../src/terminal/screen.ts';
import { chatWith, hostForFile, serve } from './transport-support.ts';

const host = await hostForFile({ sandboxed: true });
const print = (text) => `printf %s '${text.replaceAll("'", "'\\''")}'`;
const exitCodeOf = ({ all }) => all('provider.event')[0].payload.exitCode;

const driver = {
  say: (text) => ({ input: print(text) }),
  hang: (text) => ({ input: `${print(text)}; sleep 600` }),
  run: (input) => ({ input }),
};
registerSuite(providerSuite({ host, provider: terminal(), driver }), { describe, test, afterAll });

// `script` relays to a second terminal, as `docker exec -it` and `ssh -t` do.
describe.for([
  ['bash', {}],
  ['sh', { command: 'sh' }],
  ['a launch prefix', { command: 'script', args: ['-qec', 'env -i TERM=xterm bash --norc', '/dev/null'] }],
])('through %s', ([, options]) => {
  test('state lasts, and each command ends its turn with its output and exit code', async ({ skip }) => {
    skip(options.command === 'script' && !existsSync('/usr/bin/script'), 'There is no /usr/bin/script.');
    const { send } = await chatWith(terminal(options), host);
    const long = 'é!\t'.repeat(2000);
    for (const [input, output, exitCode] of [
      ['mkdir sub && cd sub; word=kept; PS1=mine; test -t 0 && test -t 1', undefined, 0],
      ['echo "$word in $(basename "$PWD")"; (exit 4)', 'kept in sub\n', 4],
      ['echo $? # a comment', '4\n', 0],
      [`cat <<'END'\n${long}\nEND`, `${long}\n`, 0],
      ['echo "unclosed', expect.stringMatching(/unexpected EOF|Unterminated/), 2],
      ['--help', expect.stringContaining('not found'), 127],
      ['exec >log 2>&1; echo hidden', undefined, 0],
      ['cat log >/dev/tty', 'hidden\n', 0],
    ]) {
      const turn = await send(input);
      expect([turn.state, turn.finalOutput, exitCodeOf(turn)]).toEqual(['succeeded', output, exitCode]);
    }
  });
});

test('the turn after the shell has ended is told that its shell is new', async () => {
  const { send } = await chatWith(terminal(), host);
  expect(exitCodeOf(await send('word=kept; exit 5'))).toBe(5);
  expect(await send('echo "[$word]"')).toMatchObject({ finalOutput: '[]\n', notices: ['SHELL_RESTARTED'] });
});

test('the output of a call is marked where it is cut', async () => {
  const { send } = await chatWith(terminal(), host);
  const { finalOutput, all } = await send('printf %020000d 1');
  expect([finalOutput.length, all('tool.completed')[0].output]).toEqual([
    20_000,
    `…${finalOutput.slice(-16_383)}`,
  ]);
});

test('cancel interrupts the command before anything is killed', async () => {
  const { send, client, workspace } = await chatWith(terminal(), host);
  const { state } = await send(
    `sh -c 'trap "touch interrupted; exit" INT; echo ready; while :; do sleep 0.1; done'`,
    {},
    ({ type, executionId }) => type === 'output.text.delta' && client.cancelExecution(executionId),
  );
  expect([state, existsSync(`${workspace}/interrupted`)]).toEqual(['cancelled', true]);
});

test('a rule that allows a command does not once the shell has left the workspace', async () => {
  const { send } = await chatWith(terminal(), host);
  const policy = { default: 'deny', rules: [{ match: 'cd *', decision: 'allow' }] };
  const statusOf = async (input) => (await send(input, { policy })).all('tool.completed')[0].status;
  expect(await statusOf('cd .\ntouch late')).toBe('denied');
  expect(await statusOf('cd /usr')).toBe('succeeded');
  expect(await statusOf('cd bin')).toBe('denied');
});

test('input that cannot be typed is refused', async () => {
  const { send } = await chatWith(terminal(), host);
  expect((await send('ec\0ho')).error.message).toContain('NUL');
  expect((await send('x'.repeat(65_537))).error.details.limit).toBe('commandBytes');
});

test('a launch prefix that fails is reported with what it printed, and a missing one in readiness', async () => {
  const { send } = await chatWith(
    terminal({ command: 'sh', args: ['-c', 'echo No such box; exit 1'] }),
    host,
  );
  expect((await send('true')).error).toMatchObject({
    code: 'PROVIDER_UNAVAILABLE',
    message: expect.stringContaining('No such box'),
  });
  const { client } = await serve([terminal({ command: '/no/such/shell' })], host);
  expect((await client.getProvider('terminal')).readiness.installed).toBe(false);
});

test('marks and line breaks are found however the output is cut', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 60, maxLength: 60 }), (sizes) => {
      const screen = new Screen();
      const rest = [...`a\r\n\x1eb${screen.format('12').replace('\\036', '\x1e')}c\rd\r\n`];
      const shown = sizes.flatMap((size) => screen.read(rest.splice(0, size).join('')));
      expect(shown.map(({ text, mark }) => text ?? `<${mark}>`).join('')).toBe('a\n\x1eb<12>c\rd\n');
    }),
    { seed: 6, numRuns: 50 },
  );
});
