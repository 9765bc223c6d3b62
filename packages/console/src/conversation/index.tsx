import type { ReactNode } from 'react';
import { Empty } from '../shared/index.ts';

export function ConversationPage({ id }: { id?: string }): ReactNode {
  return <Empty title={id ?? 'New conversation'} />;
}
