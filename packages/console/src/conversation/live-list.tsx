import { Button } from '@radix-ui/themes';
import { ArrowDown } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { Virtuoso, type VirtuosoHandle } from 'react-virtuoso';
import { AutoScroll } from './auto-scroll.ts';
import { FoldsContext } from './folded.tsx';

const USUAL_ROW_PX = 44;
const FILL = { position: 'absolute', inset: 0 } as const;

interface LiveListProps {
  label: string;
  count: number;
  keyOf(index: number): string;
  children(index: number): ReactNode;
  /** Where it opens. At the end, it follows what is added for as long as the reader stays there. */
  from?: 'start' | 'end';
  /** Each new value takes the reader back to the end. */
  followKey?: string | undefined;
}

/** Draws only the items in view, so the page is as large for 50,000 of them as for 50. */
export function LiveList({
  label,
  count,
  keyOf,
  children,
  from = 'end',
  followKey,
}: LiveListProps): ReactNode {
  const list = useRef<VirtuosoHandle>(null);
  const [scroller, setScroller] = useState<HTMLElement | Window | null>(null);
  const [isAway, setAway] = useState(false);
  const [end] = useState(() => new AutoScroll(from === 'end', setAway));
  // What the reader opens must not be scrolled away from under them.
  const [folds] = useState(() => ({ choices: new Map<string, boolean>(), onToggle: end.leave }));
  useEffect(() => (scroller instanceof HTMLElement ? end.watch(scroller) : undefined), [end, scroller]);
  useEffect(() => {
    if (followKey) end.follow();
  }, [end, followKey]);

  /** The browser would glide there, and stop short as rows on the way are measured. */
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Home') list.current?.scrollToIndex(0);
    else if (event.key === 'End') end.follow();
    else return;
    event.preventDefault();
  }

  return (
    <div className="live-list">
      <FoldsContext value={folds}>
        <Virtuoso
          ref={list}
          role="region"
          aria-label={label}
          style={FILL}
          scrollerRef={setScroller}
          totalCount={count}
          computeItemKey={keyOf}
          itemContent={children}
          defaultItemHeight={USUAL_ROW_PX}
          increaseViewportBy={400}
          totalListHeightChanged={end.resized}
          onKeyDown={onKeyDown}
        />
      </FoldsContext>
      {isAway && (
        <Button className="jump" size="1" radius="full" highContrast onClick={end.follow}>
          <ArrowDown size={14} /> Latest
        </Button>
      )}
    </div>
  );
}
