import { glob, readdir } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { ensurePrivateDirectory, removeDirectory, writePrivateLink } from '../directories.ts';
import { entryAt } from '../look-ups.ts';

/** In a conversation's directory: the home of setup, and its TMPDIR. */
export const TOOLS_FOLDER = 'tools';
export const SETUP_TMP_FOLDER = 'setup-tmp';

/** Harnesses keep their own state in these too, so what is in them is judged and linked one by one. */
const SHARED = new Set(['.local', '.local/share', '.cache', '.config']);

/** Hidden folders that hold tools or packages, though they have no `bin`. */
const KEPT = [
  /^\.(nvm|rustup|sdkman|asdf|m2|gradle|nuget|dotnet|gem|pub-cache|ivy2|mix|hex|virtualenvs|npm-global)$/,
  /^\.local\/(bin|lib|lib64|include|pipx)$/,
  /^\.local\/share\/(uv|pipx|pnpm|mise|fnm|gem|virtualenvs|mamba)$/,
  /^\.cache\/(ms-playwright|puppeteer|Cypress|node|pypoetry|pre-commit|huggingface|torch|prisma|deno)$/,
  /^\.config\/mise$/,
];

/** Where the tools that are kept store what they sign in with. */
const CREDENTIALS = [
  ...['.cargo/credentials', '.cargo/credentials.toml', '.gem/credentials', '.local/share/gem/credentials'],
  ...['.m2/settings.xml', '.m2/settings-security.xml', '.gradle/gradle.properties', '.gradle/daemon'],
  ...['.nuget/NuGet', '.hex/hex.config', '.ivy2/.credentials', '.local/share/uv/credentials'],
  ...['.cache/huggingface/token', '.cache/huggingface/stored_tokens', '.pulumi/credentials.json'],
  ...['.azure', '.fly/config.yml'],
];

const PROGRAM_FOLDERS = [
  ...['.local/bin', 'bin', '.cargo/bin', 'go/bin', '.bun/bin', '.deno/bin', '.volta/bin'],
  ...['.local/share/pnpm', '.local/share/mise/shims'],
];

/** Removes all but the tools from the home of a setup that has ended, and gives the folders that are left. */
export async function keepOnlyTools(tools: string): Promise<string[]> {
  const kept: string[] = [];
  async function sortOut(folder: string): Promise<void> {
    for (const entry of await readdir(join(tools, folder), { withFileTypes: true })) {
      const name = join(folder, entry.name);
      if (entry.isDirectory() && SHARED.has(name)) await sortOut(name);
      else if (entry.isDirectory() && (await holdsTools(tools, name))) kept.push(name);
      else await removeDirectory(join(tools, name));
    }
  }
  await ensurePrivateDirectory(tools);
  for (const name of CREDENTIALS)
    if (await isPlainFolder(tools, dirname(name))) await removeDirectory(join(tools, name));
  await sortOut('');
  return kept;
}

async function holdsTools(tools: string, name: string): Promise<boolean> {
  if (!name.startsWith('.') || KEPT.some((pattern) => pattern.test(name))) return true;
  return isPlainFolder(tools, join(name, 'bin'));
}

/** Setup may have left a link on the way, which must not lead a removal elsewhere. */
async function isPlainFolder(tools: string, name: string): Promise<boolean> {
  if (name === '.') return true;
  return (
    (await isPlainFolder(tools, dirname(name))) && (await entryAt(join(tools, name)))?.isDirectory() === true
  );
}

/** Puts the tools where programs look for them, wherever a provider's home has nothing of its own. */
export async function linkTools(tools: string, names: readonly string[], home: string): Promise<void> {
  for (const name of names) {
    if (await entryAt(join(home, name))) continue;
    // It is relative, since another node may keep the conversation at another path.
    const target = relative(dirname(join(home, name)), join(tools, name));
    // An agent that has made a link of a folder on the way goes without.
    await writePrivateLink(home, name, target).catch(() => {});
  }
}

/** The folders for PATH. Of the versions that nvm has, it is the newest. */
export async function programFolders(tools: string): Promise<string[]> {
  const nodes = await Array.fromAsync(glob('.nvm/versions/node/v*/bin', { cwd: tools }));
  const newest = nodes.sort((a, b) => b.localeCompare(a, 'en', { numeric: true })).slice(0, 1);
  return [...PROGRAM_FOLDERS, ...newest].map((name) => join(tools, name));
}
