import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const GIT_ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Reviewer',
  GIT_AUTHOR_EMAIL: 'reviewer@example.com',
  GIT_COMMITTER_NAME: 'Reviewer',
  GIT_COMMITTER_EMAIL: 'reviewer@example.com',
};

type Files = Record<string, string>;

export interface ServedRepository {
  url: string;
  /** The bare repository. */
  path: string;
  /** Runs git in it, and gives the trimmed output. */
  git(...args: string[]): string;
  /** Commits as somebody else would. A new branch starts from `main`. Gives the commit. */
  commit(files: Files, options?: { branch?: string; message?: string }): string;
}

export interface GitServer {
  url: string;
  credentials: { username: string; password: string };
  requests: { method: string; url: string; authorization: string | undefined }[];
  /** Sees each request first, and gives true if it has answered it. */
  intercept?:
    | ((request: IncomingMessage, response: ServerResponse) => boolean | Promise<boolean>)
    | undefined;
  /** Its default branch is `main`. With no files it is empty. */
  create(name: string, files?: Files): ServedRepository;
  close(): Promise<void>;
}

/** Serves real repositories on loopback through `git http-backend`, to those who have the password. */
export async function startGitServer({
  username = 'bot',
  password = 'the-password-of-the-remote',
} = {}): Promise<GitServer> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'git-server-')));
  const server = createServer(async (request, response) => {
    const { method = '', url = '', headers } = request;
    served.requests.push({ method, url, authorization: headers.authorization });
    if (await served.intercept?.(request, response)) return;
    if (headers.authorization === `Basic ${btoa(`${username}:${password}`)}`)
      return runBackend(root, request, response);
    response.writeHead(401, { 'www-authenticate': 'Basic realm="git"', 'content-type': 'text/plain' });
    response.end('Invalid username or password.\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const served: GitServer = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    credentials: { username, password },
    requests: [],
    create(name, files) {
      const repository = { url: `${served.url}/${name}.git`, ...createBare(join(root, `${name}.git`)) };
      if (files) repository.commit(files, { message: 'Begin' });
      return repository;
    },
    async close() {
      server.closeAllConnections();
      await new Promise((closed) => server.close(closed));
      rmSync(root, { recursive: true, force: true });
    },
  };
  return served;
}

function createBare(path: string): Omit<ServedRepository, 'url'> {
  const run = (args: string[], env = {}): string =>
    execFileSync('git', args, {
      cwd: path,
      env: { ...GIT_ENV, ...env },
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  const git = (...args: string[]): string => run(args);
  mkdirSync(path, { recursive: true });
  git('init', '--quiet', '--bare', '--template=', '--initial-branch=main');
  return {
    path,
    git,
    commit(files, { branch = 'main', message = 'Change' } = {}) {
      const work = mkdtempSync(`${path}-work-`);
      const env = { GIT_DIR: path, GIT_WORK_TREE: work, GIT_INDEX_FILE: `${work}.index` };
      const tipOf = (name: string): string =>
        git('for-each-ref', '--format=%(objectname)', `refs/heads/${name}`);
      const parent = tipOf(branch) || tipOf('main');
      for (const [name, content] of Object.entries(files)) {
        mkdirSync(dirname(join(work, name)), { recursive: true });
        writeFileSync(join(work, name), content);
      }
      if (parent) run(['read-tree', parent], env);
      run(['add', '--force', '--ignore-removal', '.'], env);
      const commit = git(
        'commit-tree',
        '-m',
        message,
        ...(parent ? ['-p', parent] : []),
        run(['write-tree'], env),
      );
      git('update-ref', `refs/heads/${branch}`, commit);
      return commit;
    },
  };
}

async function runBackend(root: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { pathname, search } = new URL(request.url ?? '', 'http://localhost');
  const header = (name: string): string => String(request.headers[name] ?? '');
  const backend = spawn('git', ['http-backend'], {
    stdio: ['pipe', 'pipe', 'ignore'],
    env: {
      ...GIT_ENV,
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: header('git-protocol'),
      REMOTE_USER: 'user',
      REQUEST_METHOD: request.method,
      PATH_INFO: decodeURIComponent(pathname),
      QUERY_STRING: search.slice(1),
      CONTENT_TYPE: header('content-type'),
      HTTP_CONTENT_ENCODING: header('content-encoding'),
    },
  });
  // The backend may answer before it has read the whole request.
  request.pipe(backend.stdin).on('error', () => {});
  const output = Buffer.concat(await backend.stdout.toArray());
  const end = output.indexOf('\r\n\r\n');
  const lines = output.toString('latin1', 0, end).split('\r\n');
  const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')));
  response.writeHead(Number.parseInt(Status, 10), headers).end(output.subarray(end + 4));
}
