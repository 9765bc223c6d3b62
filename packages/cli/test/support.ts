import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, realpath, rm, symlink, writeFile } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { installRelease } from '@harness-runtime/host';
import { startScriptedModel } from '@harness-runtime/scripted-model';
import { inject, onTestFinished } from 'vitest';
import { findHarness } from '../src/harnesses.ts';

const SOURCE = join(import.meta.dirname, '../src');
const COMMAND = join(inject('commandFolder'), 'dist/main.js');
const COMPILE_CACHE = join(inject('commandFolder'), 'compiled');
const TOOLS = [
  'sh',
  'bash',
  'env',
  'cat',
  'tee',
  'sleep',
  'touch',
  'ps',
  'unshare',
  'setpriv',
  'setsid',
  'nsenter',
  'true',
  'git',
  'bwrap',
  'rm',
];

/** Those that the tests of the whole server run. HARNESSES=qwen,goose runs others in their place. */
export const REAL_HARNESSES = process.env.HARNESSES?.split(',') ?? [
  'claude-code',
  'codex',
  'gemini',
  'opencode',
];

export const CACHE_DIR =
  process.env.HARNESS_CACHE_DIR ||
  join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'harness-runtime');

/** A user with a fresh HOME, an empty project and a PATH that holds a few tools and no harness. */
export async function newUser() {
  const root = await realpath(await mkdtemp(join(tmpdir(), 'cli-test-')));
  const [home, project, temp, bin] = ['home', 'project', 'temp', 'bin'].map((name) => join(root, name));
  await Promise.all([home, project, temp, bin].map((path) => mkdir(path)));
  for (const tool of TOOLS) {
    const found = ['/usr/bin', '/bin'].map((directory) => join(directory, tool)).find(existsSync);
    if (found) await symlink(found, join(bin, tool));
  }
  const env = { HOME: home, TMPDIR: temp, PATH: bin, NODE_COMPILE_CACHE: COMPILE_CACHE };
  const running = [];
  onTestFinished(async () => {
    await Promise.all(running.map((command) => command.stop('SIGTERM')));
    await rm(root, { recursive: true, force: true });
  });

  function launch(program, args, extraEnv) {
    const command = watch(spawn(program, args, { cwd: project, env: { ...env, ...extraEnv } }));
    running.push(command);
    return command;
  }
  /** Starts the built command, or else `entry`, a path from the command's source. */
  function start(args, { env, entry, under = [] } = {}) {
    const [program, ...rest] = [...under, process.execPath, entry ? join(SOURCE, entry) : COMMAND, ...args];
    return launch(program, rest, env);
  }

  return {
    root,
    home,
    project,
    env,
    start,
    leftInTemp: () => readdir(temp),
    harness(args, { input = '', ...options } = {}) {
      const command = start(args, options);
      command.stdin.end(input);
      return command.ended;
    },
    /** Runs a shell line on a real terminal, with `harness` as a function. */
    onTerminal(line) {
      const define = `harness() { "$NODE" "$MAIN" "$@"; }`;
      const variables = {
        NODE: process.execPath,
        MAIN: COMMAND,
        TERM: 'xterm-256color',
        SHELL: '/bin/sh',
      };
      return launch('/usr/bin/script', ['-qec', `${define}; ${line}`, '/dev/null'], variables);
    },
    async serve(args = [], options = {}) {
      const server = start([...(options.entry ? [] : ['serve']), '--port', '0', ...args], options);
      const [, url] = await server.printed(/Listening on (\S+)\n/);
      return { ...server, url };
    },
    async write(name, content, mode = 0o644) {
      const path = join(root, name);
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, content, { mode });
      return path;
    },
    /** Gives the user the tested harnesses, and a scripted model through the vendors' variables. */
    async withHarnesses(modelOptions = {}) {
      await Promise.all(
        REAL_HARNESSES.map((id) => findHarness(id).release).map(
          (release) => release && installRelease(release, { cacheDir: CACHE_DIR }),
        ),
      );
      env.HARNESS_CACHE_DIR = CACHE_DIR;
      const model = await startScriptedModel(modelOptions);
      onTestFinished(() => model.close());
      return {
        model,
        anthropic: { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: 'anthropic-test-key' },
        openai: { OPENAI_BASE_URL: `${model.url}/v1`, OPENAI_API_KEY: 'openai-test-key' },
      };
    },
  };
}

function watch(child) {
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
      child.emit('printed');
    });
  }
  child.stdin.on('error', () => {});
  const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
  return {
    pid: child.pid,
    stdin: child.stdin,
    stdout: child.stdout,
    ended,
    async printed(pattern) {
      for (let over = false; ; ) {
        const match = pattern.exec(output.stdout + output.stderr);
        if (match) return match;
        if (over) throw new Error(`It ended without printing ${pattern}:\n${output.stdout}${output.stderr}`);
        over = await Promise.race([once(child, 'printed').then(() => false), ended.then(() => true)]);
      }
    },
    stop(signal) {
      child.kill(signal);
      return ended;
    },
  };
}
