import type { ReactNode } from 'react';
import { Empty } from '../shared/index.ts';

export function SettingsPage(): ReactNode {
  return <Empty title="Settings" />;
}
