import type { Action, Artifact, EventData, Execution, ToolCall } from '@harness-runtime/protocol';

export type Plan = EventData<'plan.updated'>['steps'];

export interface ToolContent {
  kind: 'tool';
  call: ToolCall;
  status: 'running' | 'waiting' | EventData<'tool.completed'>['status'];
  output: string;
  diff?: string | undefined;
  startedAt: string;
  endedAt?: string;
}

export type RowContent =
  | ToolContent
  | { kind: 'prompt'; input: Execution['input'] }
  | { kind: 'text'; markdown: string }
  | { kind: 'reasoning'; text: string }
  | { kind: 'plan'; steps: Plan }
  | { kind: 'action'; action: Action; withdrawnBecause?: string }
  | { kind: 'artifact'; artifact: Artifact }
  | { kind: 'notice'; code: string; message: string };

/** One line of a transcript. A change makes a new object, so an unchanged row is not drawn again. */
export type Row = RowContent & {
  /** Unique across executions. */
  key: string;
  /** How many subagents deep it is. */
  depth: number;
};

interface RowNode {
  row: Row;
  children: RowNode[];
  /** Its place in the flat list. */
  index: number;
}

/** Keeps rows in reading order, with children after their parent. */
export class RowTree {
  readonly #nodes = new Map<string, RowNode>();
  readonly #order: RowNode[] = [];
  readonly rows: Row[] = [];

  get(key: string): Row | undefined {
    return this.#nodes.get(key)?.row;
  }

  /** Replaces the row with this key, or adds it as the last under `parentKey`, or else as the last of all. */
  put(key: string, content: RowContent, parentKey?: string, { indent = true } = {}): void {
    const known = this.#nodes.get(key);
    if (known) {
      known.row = { ...content, key, depth: known.row.depth };
      this.rows[known.index] = known.row;
      return;
    }
    const parent = parentKey === undefined ? undefined : this.#nodes.get(parentKey);
    const depth = parent ? parent.row.depth + Number(indent) : 0;
    const index = parent ? lastDescendant(parent).index + 1 : this.rows.length;
    const node: RowNode = { row: { ...content, key, depth }, children: [], index };
    parent?.children.push(node);
    this.#nodes.set(key, node);
    for (const later of this.#order.slice(index)) later.index++;
    this.#order.splice(index, 0, node);
    this.rows.splice(index, 0, node.row);
  }
}

function lastDescendant(node: RowNode): RowNode {
  let last = node;
  for (let child = last.children.at(-1); child; child = last.children.at(-1)) last = child;
  return last;
}
