import './conversation.css';
import type { ReactNode } from 'react';
import { Empty } from '../shared/index.ts';

export { ExecutionView } from './execution-view.tsx';
export type { ExecutionViewState } from './follower.ts';
export { useExecutionView } from './use-execution-view.ts';

export function ConversationPage({ id }: { id?: string }): ReactNode {
  return <Empty title={id ?? 'New conversation'} />;
}
