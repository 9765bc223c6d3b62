import { resolve } from 'node:path';
import { joinedName } from '@harness-runtime/translation/internal/served';
import { mcpCall, skillFolder } from './extension-calls.ts';
import { type Entry, HttpError, type ModelCall, type OfferedTool, type ToolCall } from './model-call.ts';
import type { Step } from './script.ts';
import { catCommand, TOOL_TABLE, type ToolKind, type ToolShape, type ValueOf } from './tool-table.ts';

const WORKING_DIRECTORY =
  /(?:<cwd>|(?:working (?:in the )?directory|workspace directories)(?: is)?:?[*`\s-]{1,16})(\/(?:(?! \(was )[^\n<`])*)/gi;

/** The newest mention wins, because a resumed conversation may have moved. */
function workingDirectory(history: Entry[]): string | undefined {
  return history
    .filter(({ role }) => role === 'system' || role === 'user')
    .flatMap(({ text }) => [...text.matchAll(WORKING_DIRECTORY)])
    .at(-1)?.[1]
    ?.trim();
}

function fits({ names, parameter, mentions }: Omit<ToolShape<never>, 'input'>, tool: OfferedTool): boolean {
  if (!names.includes(tool.name) || tool.namespace?.startsWith('mcp__')) return false;
  if (mentions && !tool.description?.includes(mentions)) return false;
  return parameter ? (tool.parameters?.includes(parameter) ?? false) : !tool.parameters;
}

function nativeCalls<Kind extends ToolKind>(kind: Kind, value: ValueOf<Kind>, call: ModelCall): ToolCall[] {
  for (const shape of TOOL_TABLE[kind]) {
    const tool = call.tools.find((offered) => fits(shape, offered));
    if (!tool) continue;
    const directory = workingDirectory(call.history);
    const inputs = [shape.input(value, (path) => (directory ? resolve(directory, path) : path))].flat();
    // Several harnesses insist on a description of the call, and others refuse one.
    const extra = tool.parameters?.includes('description') ? { description: `Scripted ${kind} step` } : {};
    return inputs.map((input) => ({
      name: tool.name,
      namespace: tool.namespace,
      input: typeof input === 'string' ? input : { ...extra, ...input },
    }));
  }
  if (kind === 'read') return nativeCalls('run', catCommand(value as ValueOf<'read'>), call);
  const offered = call.tools.map(({ name }) => name).join(', ');
  throw new HttpError(
    400,
    `The harness offers no tool for the script's "${kind}" step. Enable one, or use a "tool" step with one of: ${offered}.`,
  );
}

/** The tool calls that a step makes on this harness: none, one or several. */
export function callsFor(step: Step, call: ModelCall): ToolCall[] {
  if (step.parallel) return step.parallel.flatMap((member) => callsFor(member, call));
  if (step.json !== undefined) return structuredOutputCalls(step.json, call);
  if (step.mcp) return [mcpCall(step.mcp, call)];
  if (step.skill) return skillCalls(step.skill, call);
  if (step.tool) {
    // Sent even when not offered: harnesses hide some tools, and tests force calls to disabled ones.
    const { name, input = {}, namespace } = step.tool;
    return [
      { name, input, namespace: namespace ?? call.tools.find((tool) => tool.name === name)?.namespace },
    ];
  }
  for (const kind of Object.keys(TOOL_TABLE) as ToolKind[]) {
    const value = step[kind];
    if (value !== undefined) return nativeCalls(kind, value, call);
  }
  return [];
}

/** A translated request has no namespaces and no tools of free text, so the call takes the form that its tool has there. */
export function asOffered(toolCall: ToolCall, { tools }: ModelCall): ToolCall {
  const { name, namespace, input } = toolCall;
  const flat = tools.filter((offered) => !offered.namespace);
  const tool =
    flat.find((offered) => offered.name === joinedName(name, namespace)) ??
    // Codex puts a tool in another namespace for another model.
    flat.find(
      (offered) => namespace && offered.name.endsWith(`__${name}`) && !offered.name.startsWith('mcp__'),
    );
  if (!tool) return toolCall;
  return { name: tool.name, input: tool.wrapsText && typeof input === 'string' ? { input } : input };
}

/** A harness with no tool for skills opens one by reading its SKILL.md. */
function skillCalls({ name, file }: ValueOf<'skill'>, call: ModelCall): ToolCall[] {
  const hasTool = TOOL_TABLE.skill.some((shape) => call.tools.some((tool) => fits(shape, tool)));
  if (hasTool && !file) return nativeCalls('skill', { name }, call);
  // Goose has no tool that reads, and opens a skill's file as it opens the skill.
  if (call.tools.some((tool) => tool.name === 'load_skill'))
    return nativeCalls('skill', { name: `${name}/${file}` }, call);
  return nativeCalls('read', { path: `${skillFolder(name, call.history)}/${file ?? 'SKILL.md'}` }, call);
}

function structuredOutputCalls(value: unknown, call: ModelCall): ToolCall[] {
  const name = 'StructuredOutput';
  if (!call.tools.some((tool) => tool.name === name)) return [];
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw new HttpError(
      400,
      `The script's "json" step must hold an object, since ${name} takes only objects.`,
    );
  }
  return [{ name, input: { ...value } }];
}
