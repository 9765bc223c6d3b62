import { resolve } from 'node:path';
import { type Entry, HttpError, type ModelCall, type OfferedTool, type ToolCall } from './model-call.ts';
import type { ToolStep } from './script.ts';
import { TOOL_TABLE, type ToolKind, type ToolShape, type ValueOf } from './tool-table.ts';

const WORKING_DIRECTORY =
  /(?:<cwd>|(?:working directory|workspace directories)(?: is)?:?[*`\s-]{1,16})(\/[^\n<`]*)/gi;

/** The newest mention wins, because a resumed conversation may have moved. */
function workingDirectory(history: Entry[]): string | undefined {
  return history
    .filter(({ role }) => role === 'system' || role === 'user')
    .flatMap(({ text }) => [...text.matchAll(WORKING_DIRECTORY)])
    .at(-1)?.[1]
    ?.trim();
}

function fits({ names, parameter }: Omit<ToolShape<never>, 'input'>, tool: OfferedTool): boolean {
  if (!names.includes(tool.name) || tool.namespace?.startsWith('mcp__')) return false;
  return parameter ? (tool.parameters?.includes(parameter) ?? false) : !tool.parameters;
}

function nativeCall<Kind extends ToolKind>(kind: Kind, value: ValueOf<Kind>, call: ModelCall): ToolCall {
  for (const shape of TOOL_TABLE[kind]) {
    const tool = call.tools.find((offered) => fits(shape, offered));
    if (!tool) continue;
    const directory = workingDirectory(call.history);
    const input = shape.input(value, (path) => (directory ? resolve(directory, path) : path));
    // Several harnesses insist on a description of the call, and others refuse one.
    const describe = typeof input !== 'string' && tool.parameters?.includes('description');
    return {
      name: tool.name,
      namespace: tool.namespace,
      input: describe ? { description: `Scripted ${kind} step`, ...input } : input,
    };
  }
  const offered = call.tools.map(({ name }) => name).join(', ');
  throw new HttpError(
    400,
    `The harness offers no tool for the script's "${kind}" step. Enable one, or use a "tool" step with one of: ${offered}.`,
  );
}

export function callFor(step: ToolStep, call: ModelCall): ToolCall | undefined {
  if (step.tool) {
    // Sent even when not offered: harnesses hide some tools, and tests force calls to disabled ones.
    const { name, input = {}, namespace } = step.tool;
    return { name, input, namespace: namespace ?? call.tools.find((tool) => tool.name === name)?.namespace };
  }
  for (const kind of Object.keys(TOOL_TABLE) as ToolKind[]) {
    const value = step[kind];
    if (value !== undefined) return nativeCall(kind, value, call);
  }
  return undefined;
}

export function structuredOutputCall(value: unknown, call: ModelCall): ToolCall | undefined {
  const name = 'StructuredOutput';
  if (!call.tools.some((tool) => tool.name === name)) return undefined;
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw new HttpError(
      400,
      `The script's "json" step must hold an object, since ${name} takes only objects.`,
    );
  }
  return { name, input: { ...value } };
}
