import { Tabs } from '@radix-ui/themes';
import type { ReactNode } from 'react';
import { ErrorState, Loading } from '../shared/index.ts';
import { Changes } from './changes.tsx';
import { useEndedTurns } from './queries.ts';
import { Workspace } from './workspace.tsx';
import './files.css';

export { usePatch } from './queries.ts';

interface FilesPanelProps {
  conversationId: string;
  /** An execution whose patch it opens on. */
  patchOf?: string | undefined;
}

export function FilesPanel({ conversationId, patchOf }: FilesPanelProps): ReactNode {
  const ended = useEndedTurns(conversationId);
  const { turns, error, retry } = ended;
  return (
    <div className="files-panel">
      {!turns &&
        (error ? <ErrorState error={error} onRetry={retry} /> : <Loading label="Listing the files" />)}
      {turns && (
        <Tabs.Root key={`${conversationId} ${patchOf}`} defaultValue={patchOf ? 'changes' : 'workspace'}>
          <Tabs.List size="1" mb="3" aria-label="Files">
            <Tabs.Trigger value="workspace">Workspace</Tabs.Trigger>
            <Tabs.Trigger value="changes">Changes</Tabs.Trigger>
          </Tabs.List>
          <Tabs.Content value="workspace">
            <Workspace conversationId={conversationId} version={turns.map(({ id }) => id).join()} />
          </Tabs.Content>
          <Tabs.Content value="changes">
            <Changes {...ended} first={patchOf} />
          </Tabs.Content>
        </Tabs.Root>
      )}
    </div>
  );
}
