import type { ReactNode } from 'react';
import { Page } from '../shared/index.ts';

export function HomePage(): ReactNode {
  return <Page title="Get started">{null}</Page>;
}
