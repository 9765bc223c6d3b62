import { Button, Flex, Select } from '@radix-ui/themes';
import { FileDiff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Empty } from '../shared/index.ts';
import { taskOf } from '../shared/task-of.ts';
import { PatchView } from './patch-view.tsx';
import type { EndedTurns } from './queries.ts';

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });

/** It follows the latest turn until another is chosen. */
export function Changes({
  turns = [],
  loadOlder,
  first,
}: EndedTurns & { first: string | undefined }): ReactNode {
  const [chosen, setChosen] = useState(first);
  const executionId = chosen ?? turns[0]?.id;
  if (!executionId)
    return (
      <Empty title="No changes yet" icon={<FileDiff />}>
        Each turn's patch appears here when the turn ends.
      </Empty>
    );
  return (
    <Flex direction="column" gap="3">
      <Flex gap="2">
        <Select.Root
          value={turns.some(({ id }) => id === executionId) ? executionId : ''}
          onValueChange={setChosen}
        >
          <Select.Trigger aria-label="Turn" placeholder="Another turn" className="files-grow" />
          <Select.Content position="popper" className="files-turns">
            {turns.map((turn) => (
              <Select.Item key={turn.id} value={turn.id}>
                {TIME.format(new Date(turn.createdAt))} · {taskOf(turn).slice(0, 60) || turn.providerId}
              </Select.Item>
            ))}
          </Select.Content>
        </Select.Root>
        {loadOlder && (
          <Button variant="soft" color="gray" highContrast onClick={loadOlder}>
            List older turns
          </Button>
        )}
      </Flex>
      <PatchView key={executionId} executionId={executionId} />
    </Flex>
  );
}
