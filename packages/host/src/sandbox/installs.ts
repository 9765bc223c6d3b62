import { open } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join } from 'node:path';
import type { Command } from '@harness-runtime/core';
import { CA_VARIABLE, type Environment, findProgram } from '../environment.ts';
import { stat } from '../look-ups.ts';
import { followLinks } from '../paths.ts';
import type { View } from './view.ts';

const NODE_MODULES = /^.*?\/node_modules(?=\/)/;
const SCRIPT = /\.[cm]?[jt]s$/;

/** Shows a path and the links that lead to it. Gives its real path, or nothing if it was not shown. */
export async function showPath(view: View, path: string): Promise<string | undefined> {
  const real = await trace(view, path);
  if (real === undefined || view.isMasked(real)) return undefined;
  view.show(real);
  return real;
}

export async function showCertificates(view: View, env: Environment): Promise<void> {
  const paths = Object.entries(env).flatMap(([name, value = '']) =>
    CA_VARIABLE.test(name) ? value.split(':') : [],
  );
  await Promise.all([...new Set(paths)].filter(isAbsolute).map((path) => showPath(view, path)));
}

/** Shows a program, its interpreter and the files that its arguments name, but not the folders around them. */
export async function showInstall(view: View, { command, args = [] }: Command, path?: string): Promise<void> {
  const found = await findProgram(command, path);
  const program = found && (await trace(view, found));
  if (program) {
    await showWithLibraries(view, program);
    await showVirtualEnvironment(view, found);
    for (const interpreter of await interpretersOf(program, path)) {
      const real = await trace(view, interpreter);
      if (real) await showWithLibraries(view, real);
      await showVirtualEnvironment(view, interpreter);
    }
  }
  for (const argument of args.filter((each) => isAbsolute(each))) {
    if (!(await stat(argument).catch(() => undefined))?.isFile()) continue;
    const file = await trace(view, argument);
    if (file && (!view.isMasked(file) || NODE_MODULES.test(file))) await showWithLibraries(view, file);
  }
}

async function showWithLibraries(view: View, file: string): Promise<void> {
  view.show(NODE_MODULES.exec(file)?.[0] ?? file);
  if (NODE_MODULES.test(file) || !SCRIPT.test(file)) return;
  for (let folder = dirname(file); folder !== '/'; folder = dirname(folder))
    await Promise.all(['node_modules', 'package.json'].map((name) => showPath(view, join(folder, name))));
}

async function showVirtualEnvironment(view: View, program: string): Promise<void> {
  const root = dirname(dirname(program));
  if (await stat(join(root, 'pyvenv.cfg')).catch(() => undefined)) await showPath(view, root);
}

export async function interpretersOf(program: string, path?: string): Promise<string[]> {
  const file = await open(program).catch(() => undefined);
  if (!file) return [];
  const { buffer, bytesRead } = await file.read(Buffer.alloc(256)).finally(() => file.close());
  const line = /^#!\s*(\/.*)/.exec(buffer.toString('utf8', 0, bytesRead))?.[1];
  if (!line) return [];
  const [first = '', ...words] = line.trim().split(/\s+/);
  const name = basename(first) === 'env' && words.find((word) => !/^-|=/.test(word));
  const second = name && (await findProgram(name, path));
  return second ? [first, second] : [first];
}

/** The real path. Nothing that an agent can write has a say in what is shown, so such a path gives none. */
export async function trace(view: View, path: string): Promise<string | undefined> {
  const links = new Map<string, string>();
  const real = await followLinks(path, '/', { onLink: (link, target) => links.set(link, target) });
  const steps = [...links.keys(), real];
  const isAgents = (step: string): boolean => ['write', 'guarded'].includes(view.accessTo(step) ?? '');
  if (steps.some((step) => isAgents(step) || /^\/(proc|dev)(\/|$)/.test(step))) return undefined;
  if (!(await stat(real).catch(() => undefined))) return undefined;
  for (const [link, target] of links) view.link(link, target);
  return real;
}
