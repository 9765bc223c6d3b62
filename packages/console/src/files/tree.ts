import type { WorkspacePage } from '@harness-runtime/protocol/deployment';

export type WorkspaceFile = WorkspacePage['files'][number];

interface TreeNode {
  name: string;
  path: string;
  /** Absent for a folder. */
  file?: WorkspaceFile;
  children: TreeNode[];
}

export interface TreeRow extends TreeNode {
  level: number;
  position: number;
  siblings: number;
}

const { compare } = new Intl.Collator('en', { numeric: true });

/** Folders come first, then files, each by name. */
export function buildTree(files: readonly WorkspaceFile[]): TreeNode[] {
  const top: TreeNode[] = [];
  const folders = new Map([['', top]]);
  const add = (path: string, file?: WorkspaceFile): TreeNode[] => {
    const slash = path.lastIndexOf('/');
    const parent = path.slice(0, Math.max(slash, 0));
    const children: TreeNode[] = [];
    (folders.get(parent) ?? add(parent)).push({ name: path.slice(slash + 1), path, file, children });
    if (!file) folders.set(path, children);
    return children;
  };
  for (const file of files) add(file.path, file);
  for (const nodes of folders.values())
    nodes.sort((a, b) => Number(!!a.file) - Number(!!b.file) || compare(a.name, b.name));
  return top;
}

export function visibleRows(nodes: TreeNode[], isOpen: (path: string) => boolean, level = 1): TreeRow[] {
  return nodes.flatMap((node, at) => [
    { ...node, level, position: at + 1, siblings: nodes.length },
    ...(!node.file && isOpen(node.path) ? visibleRows(node.children, isOpen, level + 1) : []),
  ]);
}
