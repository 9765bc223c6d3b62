import type { ReactNode } from 'react';
import { Empty } from '../shared/index.ts';

export function ComparePage(): ReactNode {
  return <Empty title="Compare" />;
}
