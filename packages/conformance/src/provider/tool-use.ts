import type { ToolCall, ToolKind } from '@harness-runtime/protocol';
import { check, checkEqual } from '../check.ts';
import { type Bench, uniqueWord } from './bench.ts';
import type { ProviderDriver, Task } from './driver.ts';
import { methodsOf } from './provider-case.ts';
import { inputField } from './transcript.ts';

/** A task whose one tool call writes a file. */
export interface ToolUse {
  task: Task;
  kind: ToolKind;
  content: string;
  /** Checks the kind and the normalised input, which are what a policy and a person judge. */
  checkCall(call: ToolCall): void;
}

export function byShell(driver: { run(command: string): Task }, path: string): ToolUse {
  const word = uniqueWord();
  const command = `echo ${word} > ${path}`;
  return {
    task: driver.run(command),
    kind: 'execute',
    content: `${word}\n`,
    checkCall: (call) => checkCommand(call, command),
  };
}

export function byFileTool(driver: { write(path: string, content: string): Task }, path: string): ToolUse {
  const content = `${uniqueWord()}\n`;
  return {
    task: driver.write(path, content),
    kind: 'edit',
    content,
    checkCall(call) {
      checkEqual(call.kind, 'edit', 'the kind of the call');
      checkEqual([inputField(call, 'path') ?? inputField(call, 'paths')].flat(), [path], 'its paths');
    },
  };
}

/** For a capability that either tool can prove. */
export function byAnyTool(bench: Bench, path: string): ToolUse {
  const { driver } = bench;
  if (has(driver, 'run')) return byShell(driver, path);
  check(
    has(driver, 'write'),
    'a driver with the method `run` or `write`, to show the claim',
    methodsOf(bench),
  );
  return byFileTool(driver, path);
}

export function checkCommand(call: ToolCall, command: string): void {
  checkEqual(
    { kind: call.kind, command: inputField(call, 'command') },
    { kind: 'execute', command },
    'the call',
  );
}

function has<Name extends 'run' | 'write'>(
  driver: ProviderDriver,
  name: Name,
): driver is ProviderDriver & Record<Name, NonNullable<ProviderDriver[Name]>> {
  return driver[name] !== undefined;
}
