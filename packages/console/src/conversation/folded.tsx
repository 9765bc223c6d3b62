import { Button, Flex, Text } from '@radix-ui/themes';
import { ChevronRight } from 'lucide-react';
import { createContext, type ReactNode, use, useState } from 'react';
import { count } from '../shared/figures.ts';
import { CopyButton } from '../shared/index.ts';

const FIRST_CHARACTERS = 4000;
const MORE_CHARACTERS = 50_000;

/** What the reader opened or closed. It outlives a row, which leaves the page when it scrolls away. */
export const FoldsContext = createContext({ choices: new Map<string, boolean>(), onToggle: (): void => {} });

interface FoldedProps {
  id: string;
  summary: ReactNode;
  startsOpen?: boolean;
  /** Called only while it is open. */
  children(): ReactNode;
}

export function Folded({ id, summary, startsOpen = false, children }: FoldedProps): ReactNode {
  const { choices, onToggle } = use(FoldsContext);
  const [choice, setChoice] = useState(choices.get(id));
  const isOpen = choice ?? startsOpen;
  function toggle(): void {
    choices.set(id, !isOpen);
    setChoice(!isOpen);
    onToggle();
  }
  return (
    <div className="folded">
      <button type="button" aria-expanded={isOpen} onClick={toggle}>
        <ChevronRight size={14} className="chevron" />
        {summary}
      </button>
      {isOpen && <div className="folded-body">{children()}</div>}
    </div>
  );
}

/** Text of any length. It shows the start, or with `fromEnd` the end, and says how much is left out. */
export function LongText(props: { text: string; className?: string; fromEnd?: boolean }): ReactNode {
  const { text, className = 'code', fromEnd } = props;
  const [limit, setLimit] = useState(FIRST_CHARACTERS);
  const rest = text.length > limit && (
    <Flex align="center" gap="2" wrap="wrap" my="1">
      <Text size="1" color="gray">
        {count(text.length - limit)} {fromEnd ? 'earlier' : 'more'} characters
      </Text>
      <Button size="1" variant="soft" color="gray" onClick={() => setLimit(limit + MORE_CHARACTERS)}>
        Show more
      </Button>
      <CopyButton text={text}>Copy all</CopyButton>
    </Flex>
  );
  return (
    <div>
      {fromEnd && rest}
      <div className={className}>{fromEnd ? text.slice(-limit) : text.slice(0, limit)}</div>
      {!fromEnd && rest}
    </div>
  );
}
