import { Button } from '@radix-ui/themes';
import { ArrowDown } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { Virtuoso } from 'react-virtuoso';
import { FoldsContext } from './folded.tsx';

const NEAR_END_PX = 24;
const FILL = { position: 'absolute', inset: 0 } as const;

interface LiveListProps {
  label: string;
  count: number;
  keyOf(index: number): string;
  children(index: number): ReactNode;
  /** Where it opens. At the end, it follows what is added for as long as the reader stays there. */
  from?: 'start' | 'end';
}

/** Draws only the items in view, so the page is as large for 50,000 of them as for 50. */
export function LiveList({ label, count, keyOf, children, from = 'end' }: LiveListProps): ReactNode {
  const [scroller, setScroller] = useState<HTMLElement | Window | null>(null);
  const [isAway, setAway] = useState(false);
  const isFollowing = useRef(from === 'end');
  const [first] = useState(from === 'end' ? ({ index: 'LAST', align: 'end' } as const) : 0);
  const folds = useMemo(() => {
    // What the reader opens must not be scrolled away from under them.
    const onToggle = (): void => {
      if (scroller instanceof HTMLElement && scroller.scrollHeight > scroller.clientHeight) {
        isFollowing.current = false;
      }
    };
    return { choices: new Map<string, boolean>(), onToggle };
  }, [scroller]);

  useEffect(() => {
    if (!(scroller instanceof HTMLElement)) return;
    const stop = new AbortController();
    const options = { signal: stop.signal, passive: true };
    let top = scroller.scrollTop;
    let height = scroller.scrollHeight;
    const onScroll = (): void => {
      const { scrollTop, scrollHeight } = scroller;
      // Rows that turn out shorter than was guessed move it up too, and that is not the reader's doing.
      const wentUp = top - scrollTop > Math.max(0, height - scrollHeight) + 1;
      if (distanceToEnd(scroller) < (wentUp ? 2 : NEAR_END_PX)) isFollowing.current = true;
      else if (wentUp) isFollowing.current = false;
      top = scrollTop;
      height = scrollHeight;
      setAway(!isFollowing.current);
    };
    const onWheel = ({ deltaY }: WheelEvent): void => {
      if (deltaY < 0 && scroller.scrollTop > 0) isFollowing.current = false;
    };
    scroller.addEventListener('scroll', onScroll, options);
    scroller.addEventListener('wheel', onWheel, options);
    const resizes = new ResizeObserver(
      () => isFollowing.current && scroller.scrollTo(0, scroller.scrollHeight),
    );
    resizes.observe(scroller);
    return () => {
      stop.abort();
      resizes.disconnect();
    };
  }, [scroller]);

  function keepUp(): void {
    if (!(scroller instanceof HTMLElement)) return;
    if (isFollowing.current) scroller.scrollTo(0, scroller.scrollHeight);
    else setAway(distanceToEnd(scroller) > NEAR_END_PX);
  }

  function jump(): void {
    isFollowing.current = true;
    setAway(false);
    keepUp();
  }

  return (
    <div className="live-list">
      <FoldsContext value={folds}>
        <Virtuoso
          role="region"
          aria-label={label}
          style={FILL}
          scrollerRef={setScroller}
          totalCount={count}
          computeItemKey={keyOf}
          itemContent={children}
          initialTopMostItemIndex={first}
          increaseViewportBy={400}
          totalListHeightChanged={() => requestAnimationFrame(keepUp)}
        />
      </FoldsContext>
      {isAway && (
        <Button className="jump" size="1" radius="full" highContrast onClick={jump}>
          <ArrowDown size={14} /> Latest
        </Button>
      )}
    </div>
  );
}

function distanceToEnd({ scrollHeight, scrollTop, clientHeight }: HTMLElement): number {
  return scrollHeight - scrollTop - clientHeight;
}
