import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { findBreaks } from '../public-types/breaks.ts';
import { describeTypes } from '../public-types/describe.ts';

const LIBRARY = `
export const VERSION = '1';
export type Json = string | Json[] | { [key: string]: Json };
export interface Options { url: string; retries?: number; onEvent?(event: Event): void }
export type Event = { type: 'started'; at: string } | { type: 'ended'; result?: Json };
export interface Runtime { stop(reason: string | number): Promise<{ code: number }>;
  /** @internal */ queue: string }
export interface Store { get(id: string): string }
export interface Unused { size: number }
export class Failure extends Error { #secret = 1; code = this.#secret }
export declare function start(options: Options, store?: Store): Runtime;
export declare function serve(runtime: Runtime): void;
`;

const BREAKING = [
  ['a removed export', 'export const VERSION', 'const VERSION', 'VERSION is no longer exported'],
  ['a removed type', 'export interface Store', 'interface Store', 'type Store is no longer exported'],
  ['a removed member', '; at: string', '', '.at is gone'],
  ['a removed optional member', 'retries?: number;', '', '.retries is gone'],
  ['a removed member of a class', 'code = this', '#code = this', '.code is gone'],
  ['a new required option', 'url: string;', 'url: string; key: string;', '.key is now required'],
  ['an option made required', 'retries?:', 'retries:', '.retries is now required'],
  ['a new method to implement', 'get(id', 'put(): void; get(id', '.put is now required'],
  ['a new member of a type that no value mentions', 'size:', 'name: string; size:', '.name is now required'],
  ['a narrowed parameter of a method', 'string | number', 'string', 'parameter 0 no longer accepts number'],
  ['an option narrowed to a literal', 'url: string', "url: 'a'", '.url no longer accepts string'],
  ['a parameter made required', 'store?:', 'store:', 'parameter 1 is now required'],
  ['a widened result', 'code: number', 'code: number | null', '.code may now be null'],
  ['a result made optional', 'code: number', 'code?: number', '.code may now be absent'],
  ['a result made asynchronous', '): Runtime;', '): Promise<Runtime>;', '.stop is gone'],
  ['a renamed case', "'ended'", "'over'", "is no longer 'ended'"],
  ['a change inside a recursive type', 'Json = string', 'Json = number', 'may now be number'],
];

const COMPATIBLE = [
  ['a new export', 'export const', 'export const ADDED = 1; export const'],
  ['a new value of a constant', "'1'", "'2'"],
  ['a new optional option', 'url: string;', 'url: string; key?: string;'],
  ['a new optional parameter', 'runtime: Runtime', 'runtime: Runtime, port?: number'],
  ['a widened parameter', 'string | number', 'string | number | Error'],
  ['a new member of a result', 'code: number', 'code: number; signal: string'],
  ['a new case', 'Event = ', "Event = { type: 'paused' } | "],
  ['a new method of a sealed type', 'stop(', 'pause(): void; stop('],
  ['a removed internal member', '/** @internal */ queue: string', ''],
];

let breaksAfter: (name: string) => string[];

beforeAll(() => {
  const directory = mkdtempSync(join(tmpdir(), 'public-types-'));
  const changes = [['before', '', ''], ...BREAKING, ...COMPATIBLE];
  const entries = changes.map(([name, from, to], index) => {
    expect(LIBRARY).toContain(from);
    writeFileSync(join(directory, `${index}.mts`), LIBRARY.replace(from, to));
    return [name, join(directory, `${index}.mts`)];
  });
  const tsconfig = join(directory, 'tsconfig.json');
  writeFileSync(tsconfig, JSON.stringify({ compilerOptions: { strict: true, lib: ['es2024'], types: [] } }));
  const { exports, shapes } = describeTypes(tsconfig, Object.fromEntries(entries));
  const version = (name) => ({ exports: { library: exports[name] }, shapes });
  breaksAfter = (name) => findBreaks(version('before'), version(name), ['Runtime']);
  return () => rmSync(directory, { recursive: true });
});

test.for(BREAKING)('%s is a break', ([name, , , message]) => {
  expect(breaksAfter(name)).toContainEqual(expect.stringContaining(message));
});

test.for(COMPATIBLE)('%s is no break', ([name]) => {
  expect(breaksAfter(name)).toEqual([]);
});
