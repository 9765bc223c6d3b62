import type { ReactNode } from 'react';
import { useRoute } from 'wouter';
import { ErrorState, Loading, Page } from '../shared/index.ts';
import { useTargets } from '../shared/use-targets.ts';
import { CompareForm } from './compare-form.tsx';
import { MAX_COLUMNS } from './comparison.ts';
import { LiveComparison } from './live-comparison.tsx';
import { RecentComparisons } from './recent.tsx';
import './compare.css';

/** The address names the executions, so a comparison survives a reload and opens on another device. */
export function ComparePage(): ReactNode {
  const [, route] = useRoute('/compare/:ids');
  const ids = [...new Set(route?.ids.split(',').filter(Boolean))];
  if (ids.length === 0) return <NewComparison />;
  if (ids.length <= MAX_COLUMNS) return <LiveComparison key={ids.join()} ids={ids} />;
  return (
    <Page title="Comparison">
      <ErrorState
        error={`This address names ${ids.length} executions. At most ${MAX_COLUMNS} fit side by side.`}
      />
    </Page>
  );
}

function NewComparison(): ReactNode {
  const targets = useTargets();
  return (
    <Page
      title="Compare"
      description="Give one task to several harnesses or profiles, each in a workspace of its own."
    >
      {targets.isPending && <Loading label="Looking for harnesses" />}
      {targets.error && <ErrorState error={targets.error} onRetry={targets.refetch} />}
      {targets.data && <CompareForm targets={targets.data} />}
      <RecentComparisons />
    </Page>
  );
}
