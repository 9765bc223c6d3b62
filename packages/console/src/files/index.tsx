import type { ReactNode } from 'react';
import { Empty } from '../shared/index.ts';

export function FilesPanel({ conversationId }: { conversationId: string }): ReactNode {
  return <Empty title={conversationId} />;
}
