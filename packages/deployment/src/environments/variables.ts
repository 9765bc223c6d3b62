import { ProtocolError } from '@harness-runtime/protocol';
import type { SaveEnvironmentRequest } from '@harness-runtime/protocol/deployment';

/** Linux gives a program 2 MiB for its variables and arguments together, and macOS 1 MiB. */
const MAX_BYTES = 512 * 1024;
const MAX_VALUE_BYTES = 127 * 1024;
const MAX_SECRETS = 200;

/** The sandbox sets these, or they would change how it starts a command. */
const OF_SANDBOX = [
  /^(HOME|TMPDIR|PWD|SHELL|ENV|BASH_ENV|ZDOTDIR|LD_PRELOAD|LD_AUDIT|DYLD_INSERT_LIBRARIES|HARNESS_RUNTIME_\w*)$/,
  /^((HTTPS?|ALL|NO|YARN_HTTPS)_PROXY|NODE_USE_ENV_PROXY)$/i,
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|CEILING_DIRECTORIES|CONFIG_(PARAMETERS|GLOBAL|SYSTEM))$/,
];

/** These would send a harness past the gateway, or load other settings or code into it. */
const OF_HARNESSES = [
  /^(ANTHROPIC|CLAUDE|CLINE|CODEX|COPILOT|DEEPSEEK|DSH|GEMINI|GOOGLE_GEMINI|GOOGLE_GENAI|KIMI|OPENAI|OPENCLAW|OPENCODE|QWEN)_/,
  /^(GOOSE_(?!DRIVER|DBSTRING|MIGRATION_DIR|TABLE)|HERMES_(?!ENABLED)|PI_(CODING_AGENT|PACKAGE_DIR|OFFLINE))/,
  /^(NODE_OPTIONS|BUN_OPTIONS|PYTHONHOME|XDG_(CONFIG|DATA|STATE|CACHE)_HOME)$/,
];

/** Throws VALIDATION_ERROR for a variable that could not be honoured. */
export function checkVariables({ env = {}, secrets = {} }: SaveEnvironmentRequest): void {
  const isAmong = (patterns: RegExp[], name: string): boolean => patterns.some((each) => each.test(name));
  let bytes = 0;
  for (const [field, variables] of Object.entries({ env, secrets }))
    for (const [name, value] of Object.entries(variables)) {
      const path = `${field}.${name}`;
      if (isAmong(OF_SANDBOX, name) || path === 'secrets.PATH')
        refuse(
          path,
          'cannot be set, since the sandbox depends on it. Set it inside the command that needs it',
        );
      if (field === 'env' && isAmong(OF_HARNESSES, name))
        refuse(path, 'cannot be set, since harnesses depend on it. Set it inside the command that needs it');
      if (field === 'env' && Object.hasOwn(secrets, name))
        refuse(path, 'is among the secrets too. Keep one of the two');
      if (Buffer.byteLength(value) > MAX_VALUE_BYTES) refuse(path, `has more than ${MAX_VALUE_BYTES} bytes`);
      bytes += name.length + Buffer.byteLength(value) + 2;
    }
  if (bytes > MAX_BYTES) refuse('env', `and secrets together have more than ${MAX_BYTES} bytes`);
  if (Object.keys(secrets).length > MAX_SECRETS) refuse('secrets', `has more than ${MAX_SECRETS} names`);
  if (env.PATH !== undefined && !/^((\$HOME|\$\{HOME\})?[^:$]+:)*(\$PATH|\$\{PATH\})$/.test(env.PATH))
    refuse('env.PATH', 'must be folders followed by $PATH, as in ".venv/bin:~/sdk/bin:$PATH"');
}

function refuse(path: string, problem: string): never {
  throw new ProtocolError('VALIDATION_ERROR', `${path} ${problem}.`, { details: { setting: path } });
}
