/** A program that keeps toolchains in one folder, which often holds credentials too. */
export interface Manager {
  /** The variable that names its folder. The agent gets it, since the agent's HOME is another. */
  variable: string;
  /** Where that folder is in the home when the variable is not set. */
  folder?: string;
  /** Patterns for the parts of the folder that its toolchains need. */
  parts: readonly string[];
}

export const MANAGERS: readonly Manager[] = [
  { variable: 'NVM_DIR', folder: '.nvm', parts: ['nvm.sh', 'nvm-exec', 'alias', 'versions/*/*'] },
  { variable: 'FNM_DIR', folder: '.local/share/fnm', parts: ['aliases', 'node-versions/*/installation'] },
  {
    variable: 'VOLTA_HOME',
    folder: '.volta',
    parts: ['bin', 'layout.*', 'tmp', 'tools/{user,shared,inventory}', 'tools/image/*/*'],
  },
  {
    variable: 'RUSTUP_HOME',
    folder: '.rustup',
    // It fails unless the last three are there, or can be made.
    parts: ['settings.toml', 'toolchains/*', 'update-hashes', 'downloads', 'tmp'],
  },
  { variable: 'SDKMAN_DIR', folder: '.sdkman', parts: ['candidates/java/*'] },
  { variable: 'UV_PYTHON_INSTALL_DIR', folder: '.local/share/uv/python', parts: ['*python-*', 'pypy-*'] },
  {
    variable: 'MISE_DATA_DIR',
    folder: '.local/share/mise',
    parts: ['shims', 'plugins', 'installs/*/{*,.mise*}'],
  },
  { variable: 'DOTNET_ROOT', parts: ['dotnet', 'host', 'sdk*', 'shared', 'packs', 'templates'] },
  {
    variable: 'ASDF_DATA_DIR',
    folder: '.asdf',
    parts: ['bin', 'lib', 'shims', 'plugins', 'installs/*/*', 'defaults', 'version.txt'],
  },
  ...['pyenv', 'rbenv', 'nodenv', 'goenv', 'jenv'].map((name) => ({
    variable: `${name.toUpperCase()}_ROOT`,
    folder: `.${name}`,
    parts: ['bin', 'libexec', 'shims', 'plugins', `${name}.d`, 'version', 'versions/*'],
  })),
];

/** Files that choose a toolchain's version for their folder and all below it. */
export const VERSION_FILES = [
  ...['.tool-versions', '.nvmrc', '.node-version', '.python-version', '.ruby-version', '.go-version'],
  ...['.java-version', 'rust-toolchain', 'rust-toolchain.toml'],
];

/** Variables that name the folder of one toolchain. */
export const INSTALL_VARIABLE = /^(GOROOT|JAVA_HOME|VIRTUAL_ENV|CONDA_PREFIX)$/;

/**
 * Variables that choose a version, a flag or a mirror. Those that name a cache are left out, since the agent must
 * write to its own. So are `LD_*`, which would also load code into the program that makes the sandbox.
 */
export const TOOL_VARIABLES = [
  /^((PY|RB|NOD|GO|J)ENV_VERSION|(ASDF|MISE)_\w+_VERSION|ASDF_DIR|NVM_(BIN|INC)|CONDA_DEFAULT_ENV)$/,
  /^(RUSTUP_(TOOLCHAIN|AUTO_INSTALL)|RUST(DOC)?FLAGS|RUST_BACKTRACE|CARGO_(BUILD_(JOBS|TARGET)|NET_OFFLINE))$/,
  /^(GO(FLAGS|TOOLCHAIN|PROXY|PRIVATE|NOPROXY|SUMDB|NOSUMDB|OS|ARCH|EXPERIMENT)|CGO_(ENABLED|\w+FLAGS))$/,
  /^(CI|CC|CXX|(C|CPP|CXX|LD)FLAGS|PKG_CONFIG_PATH|PYTHONUSERBASE)$/,
  /^(npm_config_(registry|ignore_scripts)|COREPACK_(NPM_REGISTRY|ENABLE_\w+))$/i,
  /^(PIP_((EXTRA_)?INDEX_URL|TRUSTED_HOST|CERT|DEFAULT_TIMEOUT)|UV_(DEFAULT_INDEX|INDEX_URL|PYTHON))$/,
];
