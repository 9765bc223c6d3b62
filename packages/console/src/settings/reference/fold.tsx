import { type ReactNode, useState } from 'react';

/** Its content is made only while it is open, since a schema may hold itself. */
export function Fold({ summary, children }: { summary: ReactNode; children(): ReactNode }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details className="settings-fold" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && children()}
    </details>
  );
}
