import { ChevronDown, ChevronRight, File, FileSymlink } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useId, useMemo, useRef, useState } from 'react';
import { Virtuoso, type VirtuosoHandle } from 'react-virtuoso';
import { formatBytes } from './bytes.ts';
import { FileName } from './file-name.tsx';
import { buildTree, type TreeRow, visibleRows, type WorkspaceFile } from './tree.ts';

const ROW_HEIGHT = 30;
/** Up to this many files, folders start open. */
const FEW_FILES = 40;

interface FileTreeProps {
  files: WorkspaceFile[];
  startsOpen: boolean;
  selected: string | undefined;
  onSelect(path: string): void;
}

/** Only the rows in view exist, so the focus stays on the tree and names its active row. */
export function FileTree({ files, startsOpen, selected, onSelect }: FileTreeProps): ReactNode {
  const id = useId();
  const list = useRef<VirtuosoHandle>(null);
  const [chosen, setChosen] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [activePath, setActivePath] = useState(selected);
  const [drawn, setDrawn] = useState({ startIndex: 0, endIndex: -1 });
  const openByDefault = startsOpen || files.length <= FEW_FILES;
  const tree = useMemo(() => buildTree(files), [files]);
  const rows = useMemo(
    () => visibleRows(tree, (path) => chosen.get(path) ?? openByDefault),
    [tree, chosen, openByDefault],
  );
  const active = Math.max(
    rows.findIndex(({ path }) => path === activePath),
    0,
  );
  const isOpen = ({ path, file }: TreeRow): boolean | undefined =>
    file ? undefined : (chosen.get(path) ?? openByDefault);

  function activate(row: TreeRow): void {
    setActivePath(row.path);
    if (row.file) onSelect(row.path);
    else setChosen(new Map(chosen).set(row.path, !isOpen(row)));
  }

  function moveTo(index: number): void {
    if (!rows[index]) return;
    setActivePath(rows[index].path);
    list.current?.scrollIntoView({ index });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const row = rows[active];
    if (!row || event.altKey || event.metaKey) return;
    const parent = (): number => rows.findLastIndex(({ level }, at) => at < active && level < row.level);
    const keys: Record<string, () => void> = {
      ArrowDown: () => moveTo(active + 1),
      ArrowUp: () => moveTo(active - 1),
      ArrowRight: () => (isOpen(row) === false ? activate(row) : moveTo(row.file ? active : active + 1)),
      ArrowLeft: () => (isOpen(row) ? activate(row) : moveTo(parent())),
      Home: () => moveTo(0),
      End: () => moveTo(rows.length - 1),
      Enter: () => activate(row),
      ' ': () => activate(row),
    };
    if (!keys[event.key]) return;
    event.preventDefault();
    keys[event.key]?.();
  }

  return (
    <Virtuoso
      ref={list}
      className="file-tree"
      role="tree"
      aria-label="Files"
      aria-activedescendant={
        active >= drawn.startIndex && active <= drawn.endIndex ? `${id}-${active}` : undefined
      }
      style={{ height: rows.length * ROW_HEIGHT }}
      data={rows}
      fixedItemHeight={ROW_HEIGHT}
      rangeChanged={setDrawn}
      onKeyDown={onKeyDown}
      itemContent={(index, row) => (
        // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the tree has the focus and the keys
        <div
          id={`${id}-${index}`}
          role="treeitem"
          aria-level={row.level}
          aria-posinset={row.position}
          aria-setsize={row.siblings}
          aria-expanded={isOpen(row)}
          aria-selected={row.path === selected}
          data-active={index === active}
          title={row.path}
          style={{ height: ROW_HEIGHT, paddingLeft: Math.min(row.level, 10) * 14 - 6 }}
          onClick={() => activate(row)}
        >
          <RowContent row={row} isOpen={isOpen(row)} />
        </div>
      )}
    />
  );
}

function RowContent({
  row: { name, file },
  isOpen,
}: {
  row: TreeRow;
  isOpen: boolean | undefined;
}): ReactNode {
  const Icon = file ? { file: File, link: FileSymlink }[file.kind] : isOpen ? ChevronDown : ChevronRight;
  return (
    <>
      <Icon size={14} />
      <span>
        <FileName name={name} />
      </span>
      {file && <small>{file.kind === 'link' ? 'link' : formatBytes(file.bytes)}</small>}
    </>
  );
}
