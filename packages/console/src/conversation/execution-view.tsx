import type { ReactNode } from 'react';
import { ErrorState, Loading } from '../shared/index.ts';
import type { ExecutionViewState } from './follower.ts';
import { LiveList } from './live-list.tsx';
import { RowView } from './row-view.tsx';
import { PendingActions, Reconnecting, TurnStatus } from './turn-status.tsx';

/** One execution without its prompt, for a narrow column. It fills the height that its parent gives it. */
export function ExecutionView({ view, label }: { view: ExecutionViewState; label?: string }): ReactNode {
  const { execution, rows, status } = view;
  return (
    <div className="conversation compact">
      {status === 'failed' && <ErrorState error={view.error} onRetry={view.retry} />}
      {status === 'reconnecting' && <Reconnecting />}
      {status === 'loading' && <Loading />}
      {execution && (
        <LiveList
          label={label ?? `Transcript of ${execution.providerId}`}
          count={rows.length}
          keyOf={(index) => rows[index + 1]?.key ?? 'status'}
        >
          {(index) => {
            const row = rows[index + 1];
            if (row) return <RowView row={row} />;
            return (
              <div className="row">
                <TurnStatus execution={execution} />
              </div>
            );
          }}
        </LiveList>
      )}
      <PendingActions view={view} />
    </div>
  );
}
