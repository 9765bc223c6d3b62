import type { Action, Execution } from '@harness-runtime/sdk';
import { Brain, FileOutput, Info, Paperclip, ShieldCheck, ShieldX, TriangleAlert } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { ActionCard, Exact } from '../shared/index.ts';
import { Folded, LongText } from './folded.tsx';
import { Markdown } from './markdown.tsx';
import { PlanCard } from './plan.tsx';
import type { Row } from './rows.ts';
import { ToolRow } from './tool-row.tsx';

const MAX_INDENT = 4;
const WARNINGS = /^run\.rerouted$|DENIED|FAILED|SKIPPED|OMITTED|MISSING|RETRY|WARNING|NOT_SAVED/;
const WITHDRAWN: Record<string, string> = {
  timeout: 'nobody answered in time',
  execution_ended: 'the turn ended',
  provider: 'the harness took it back',
};

export const RowView = memo(function RowView({ row }: { row: Row }): ReactNode {
  return (
    <div className="row" data-kind={row.kind} data-depth={Math.min(row.depth, MAX_INDENT)}>
      <div>
        <Content row={row} />
      </div>
    </div>
  );
});

function Content({ row }: { row: Row }): ReactNode {
  switch (row.kind) {
    case 'prompt':
      return <Prompt input={row.input} />;
    case 'text':
      return <Markdown text={row.markdown} />;
    case 'reasoning': {
      const summary = (
        <>
          <Brain size={14} /> Reasoning
        </>
      );
      return (
        <Folded id={row.key} summary={summary}>
          {() => <LongText text={row.text} className="plain reasoning" />}
        </Folded>
      );
    }
    case 'tool':
      return <ToolRow id={row.key} tool={row} />;
    case 'plan':
      return <PlanCard id={row.key} steps={row.steps} startsOpen />;
    case 'action':
      return <ResolvedAction action={row.action} withdrawnBecause={row.withdrawnBecause} />;
    case 'artifact':
      return (
        <Note icon={<FileOutput size={14} />}>
          Produced{' '}
          <code>
            <Exact text={row.artifact.name} />
          </code>
        </Note>
      );
    case 'notice': {
      const icon = WARNINGS.test(row.code) ? (
        <TriangleAlert size={14} color="var(--amber-11)" />
      ) : (
        <Info size={14} />
      );
      return (
        <Note icon={icon}>
          <LongText text={row.message} className="plain" />
        </Note>
      );
    }
  }
}

function Prompt({ input }: Pick<Execution, 'input'>): ReactNode {
  const parts = typeof input === 'string' ? [{ type: 'text', text: input } as const] : input;
  const texts = parts.flatMap((part) => (part.type === 'text' ? [part.text] : []));
  const files = parts.length - texts.length;
  return (
    <div className="prompt">
      <LongText text={texts.join('\n\n')} className="plain" />
      {files > 0 && <Note icon={<Paperclip size={14} />}>{files === 1 ? '1 file' : `${files} files`}</Note>}
    </div>
  );
}

function ResolvedAction(props: { action: Action; withdrawnBecause: string | undefined }): ReactNode {
  const { action, withdrawnBecause } = props;
  if (action.kind === 'input') return <ActionCard action={action} />;
  const { approved, reason } = action.response ?? {};
  const why = withdrawnBecause ? (WITHDRAWN[withdrawnBecause] ?? withdrawnBecause) : reason;
  const outcome = approved ? 'Approved' : withdrawnBecause ? 'Not approved' : 'Denied';
  return (
    <Note icon={approved ? <ShieldCheck size={14} /> : <ShieldX size={14} />}>
      {why ? `${outcome}: ${why}` : outcome}
    </Note>
  );
}

function Note({ icon, children }: { icon: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="note">
      {icon}
      <div className="wrap">{children}</div>
    </div>
  );
}
