const NEAR_END_PX = 24;
/** For this long after its height changes, the list corrects its own position, which is not the reader scrolling. */
const SETTLING_MS = 250;

/** Keeps a scrolling element at its end for as long as the reader stays there. */
export class AutoScroll {
  #isFollowing: boolean;
  readonly #onAway: (isAway: boolean) => void;
  #scroller: HTMLElement | undefined;
  #resizedAt = 0;

  constructor(isFollowing: boolean, onAway: (isAway: boolean) => void) {
    this.#isFollowing = isFollowing;
    this.#onAway = onAway;
  }

  /** Gives the function that lets go of the element. */
  watch(scroller: HTMLElement): () => void {
    this.#scroller = scroller;
    const stop = new AbortController();
    const options = { signal: stop.signal, passive: true };
    let top = scroller.scrollTop;
    let isHeld = false;

    const onScroll = (): void => {
      const moved = scroller.scrollTop - top;
      top = scroller.scrollTop;
      const isReader = isHeld || performance.now() - this.#resizedAt > SETTLING_MS;
      if (moved > 0 && this.#distance() < NEAR_END_PX) this.#isFollowing = true;
      else if (moved < 0 && isReader && this.#distance() > 1) this.#isFollowing = false;
      if (this.#isFollowing && isHeld) return;
      this.#settle();
    };
    const onKey = ({ key, shiftKey }: KeyboardEvent): void => {
      if (['ArrowUp', 'PageUp', 'Home'].includes(key) || (shiftKey && key === ' ')) this.leave();
    };
    const hold = ({ type }: Event): void => {
      isHeld = type === 'mousedown' || type === 'touchstart';
    };
    scroller.addEventListener('scroll', onScroll, options);
    scroller.addEventListener('keydown', onKey, options);
    scroller.addEventListener('wheel', ({ deltaY }) => deltaY < 0 && this.leave(), options);
    for (const type of ['mousedown', 'touchstart']) scroller.addEventListener(type, hold, options);
    for (const type of ['mouseup', 'touchend', 'touchcancel']) addEventListener(type, hold, options);
    const resizes = new ResizeObserver(this.resized);
    resizes.observe(scroller);
    return () => {
      stop.abort();
      resizes.disconnect();
    };
  }

  readonly resized = (): void => {
    this.#resizedAt = performance.now();
    requestAnimationFrame(() => this.#settle());
  };

  /** A list that is all in view has no end to leave. */
  readonly leave = (): void => {
    if (this.#scroller?.scrollTop) this.#isFollowing = false;
  };

  readonly follow = (): void => {
    this.#isFollowing = true;
    this.resized();
  };

  #settle(): void {
    if (this.#isFollowing && this.#distance() > 1) this.#scroller?.scrollTo(0, this.#scroller.scrollHeight);
    this.#onAway(!this.#isFollowing && this.#distance() > NEAR_END_PX);
  }

  #distance(): number {
    const { scrollHeight = 0, scrollTop = 0, clientHeight = 0 } = this.#scroller ?? {};
    return scrollHeight - scrollTop - clientHeight;
  }
}
