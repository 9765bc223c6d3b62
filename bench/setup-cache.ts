import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { figure, median, printTable, timed, verdict } from './report.ts';
import { buildCommand, mockTask, type Ours, startOurs } from './targets/ours.ts';
import { newDirectory } from './targets/target.ts';

const NPM_PACKAGES = {
  '@babel/core': '7.26.0',
  '@babel/preset-env': '7.26.0',
  'date-fns': '3.6.0',
  eslint: '8.57.1',
  express: '4.21.2',
  jest: '29.7.0',
  lodash: '4.17.21',
  react: '18.3.1',
  'react-dom': '18.3.1',
  rxjs: '7.8.1',
  typescript: '5.6.3',
  webpack: '5.97.1',
};
const PYTHON_PACKAGES = ['flask==3.0.3', 'numpy==2.1.3', 'pytest==8.3.4', 'requests==2.32.3'];

interface Project {
  name: string;
  /** The folder that setup makes. */
  installed: string;
  hasGoals: boolean;
  /** Writes the project's files, and gives its environment. */
  create(repository: string): Promise<object>;
  /** A command that only passes if the installed files work. */
  check: string;
}

const sh = async (cwd: string, script: string): Promise<string> =>
  (await promisify(execFile)('sh', ['-ec', script], { cwd })).stdout.trim();

/** Setup has a home of its own, so it is told what this machine's own tools are configured with. */
async function settingsOf(read: string, prefix: string, names: string[]): Promise<Record<string, string>> {
  const settings: Record<string, string> = {};
  for (const name of names) {
    const value = await sh('/', `${read}${name} || true`);
    if (value && value !== 'null') settings[`${prefix}${name.replace('-', '_')}`.toUpperCase()] = value;
  }
  return settings;
}

const PROJECTS: Project[] = [
  {
    name: 'npm ci',
    installed: 'node_modules',
    hasGoals: true,
    check: 'node_modules/.bin/tsc --version',
    async create(repository) {
      writeFileSync(join(repository, 'package.json'), JSON.stringify({ dependencies: NPM_PACKAGES }));
      await sh(repository, 'npm install --package-lock-only --no-audit');
      const env = await settingsOf('npm config get ', 'npm_config_', ['registry', 'cafile']);
      return { setup: ['npm ci --no-audit --no-fund'], env };
    },
  },
  {
    name: 'venv and pip',
    installed: '.venv',
    hasGoals: false,
    check: '.venv/bin/pytest --version && .venv/bin/python -c "import numpy"',
    async create(repository) {
      writeFileSync(join(repository, 'requirements.txt'), PYTHON_PACKAGES.join('\n'));
      const env = await settingsOf('python3 -m pip config get global.', 'pip_', ['index-url', 'cert']);
      return { setup: ['/usr/bin/python3 -m venv .venv', '.venv/bin/pip install -r requirements.txt'], env };
    },
  },
];

export async function setupCache(rounds: number): Promise<void> {
  const [root, home] = [newDirectory(), newDirectory()];
  const config = { workspaces: { roots: [root] }, sandbox: { mode: 'required', network: 'open' } };
  const ours = await startOurs(config, home, undefined, buildCommand());
  const rows = [];
  for (const project of PROJECTS) rows.push(await measure(ours, { root, home }, project, rounds));
  await ours.stop();
  printTable(['Setup cache, ms', 'First', 'Second', 'cp -a', 'Second / first', 'Second / cp -a'], rows);
}

async function measure(
  ours: Ours,
  { root, home }: { root: string; home: string },
  { name, installed, hasGoals, create, check }: Project,
  rounds: number,
): Promise<(string | number)[]> {
  const url = await sh(root, 'mktemp -d -p "$PWD"');
  const environmentId = name.replaceAll(' ', '-');
  await ours.http.json(`/v1/environments/${environmentId}`, await create(url), 'PUT');
  const commit = 'git -c user.name=Bench -c user.email=bench@example.com commit -qm Start';
  await sh(url, `echo ${installed} > .gitignore; git init -q; git add .; ${commit}`);

  /** From the request for the conversation, clone included, to the start of the agent's turn. */
  async function converse(isCached: boolean): Promise<{ ms: number; workspace: string }> {
    await sh(home, 'sync -f .');
    const began = performance.now();
    const { id } = await ours.http.json('/v1/conversations', { environmentId, workspace: { git: { url } } });
    let [ms, hasRun] = [Number.NaN, false];
    await ours.follow(
      await ours.submit({ ...mockTask({ text: 'Ready.' }), conversationId: id }),
      ({ type }) => {
        if (type === 'run.started') ms = performance.now() - began;
        hasRun ||= type === 'setup.started';
      },
    );
    if (hasRun === isCached) throw new Error(`Setup ${hasRun ? 'ran again' : 'did not run'}.`);
    return { ms, workspace: join(home, 'conversations', id, 'workspace') };
  }

  const first = await converse(false);
  const samples: [number[], number[]] = [[], []];
  for (let round = 0; round < rounds; round++) {
    const { ms, workspace } = await converse(true);
    samples[0].push(ms);
    await sh(workspace, `${check}; sync -f .`);
    samples[1].push(
      await timed(() => sh(first.workspace, `cp -a ${installed} '${home}/copy-${environmentId}-${round}'`)),
    );
  }
  const files = Number(await sh(first.workspace, `find ${installed} -type f | wc -l`));
  const [second, copy] = samples.map(median) as [number, number];
  const ratio = (value: number, atMost: number): string =>
    `${figure(value)}x${hasGoals ? ` (${verdict(value, { atMost })})` : ''}`;
  return [
    `${name}, ${figure(files)} files`,
    first.ms,
    second,
    copy,
    ratio(second / first.ms, 0.2),
    ratio(second / copy, 1.5),
  ];
}
