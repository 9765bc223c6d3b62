import { Circle, CircleCheck, CircleDot, ListChecks } from 'lucide-react';
import type { ReactNode } from 'react';
import { Folded } from './folded.tsx';
import type { Plan } from './rows.ts';

const MARKS = {
  pending: [Circle, 'To do'],
  in_progress: [CircleDot, 'In progress'],
  completed: [CircleCheck, 'Done'],
} as const;

export function PlanCard(props: { id: string; steps: Plan; startsOpen?: boolean }): ReactNode {
  const { steps } = props;
  if (steps.length === 0) return null;
  const done = steps.filter(({ status }) => status === 'completed').length;
  const summary = (
    <>
      <ListChecks size={14} />
      <span className="tool-name">Plan</span>
      <span className="subject">{steps.find(({ status }) => status === 'in_progress')?.text}</span>
      <span className="aside">
        {done} of {steps.length} done
      </span>
    </>
  );
  return (
    <div className="tool">
      <Folded id={props.id} summary={summary} startsOpen={props.startsOpen}>
        {() => (
          <ol className="plan">
            {steps.map(({ text, status }, index) => {
              const [Icon, label] = MARKS[status];
              return (
                <li key={index} data-status={status}>
                  <Icon size={14} role="img" aria-label={label} />
                  <span className="wrap">{text}</span>
                </li>
              );
            })}
          </ol>
        )}
      </Folded>
    </div>
  );
}
