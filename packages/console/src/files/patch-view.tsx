import { Badge, Button, Flex, Text } from '@radix-ui/themes';
import { FileDiff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { count } from '../shared/figures.ts';
import { Diff, DownloadButton, Empty, ErrorState, Loading, useClient } from '../shared/index.ts';
import { formatBytes } from './bytes.ts';
import { FileName } from './file-name.tsx';
import type { FileChange } from './parse-patch.ts';
import { MAX_PATCH_BYTES, usePatch } from './queries.ts';

const FILES_AT_ONCE = 100;
/** A longer patch starts with its files folded. */
const FEW_LINES = 1500;
const COLORS = { added: 'green', deleted: 'red', modified: 'gray' } as const;

/** What an execution that has ended changed. */
export function PatchView({ executionId }: { executionId: string }): ReactNode {
  const client = useClient();
  const patch = usePatch(executionId);
  const [shown, setShown] = useState(FILES_AT_ONCE);
  if (patch.error) return <ErrorState error={patch.error} onRetry={patch.refetch} />;
  if (!patch.data) return <Loading label="Loading the patch" />;
  const { files, cut } = patch.data;
  if (files.length === 0) return <Empty title="This turn changed no files" icon={<FileDiff />} />;
  const startsOpen = files.reduce((sum, { lines }) => sum + lines.length, 0) <= FEW_LINES;
  return (
    <Flex direction="column" gap="3">
      <Flex align="center" gap="2" wrap="wrap">
        <Text size="2" color="gray" className="files-grow">
          {cut
            ? `These are the first ${formatBytes(MAX_PATCH_BYTES)} of the patch. Download it for the rest.`
            : `${count(files.length)} changed ${files.length === 1 ? 'file' : 'files'}`}
        </Text>
        <DownloadButton name={`${executionId}.patch`} download={() => client.downloadPatch(executionId)}>
          Download patch
        </DownloadButton>
      </Flex>
      {files.slice(0, shown).map((file) => (
        <Change key={`${file.change} ${file.path}`} file={file} startsOpen={startsOpen} />
      ))}
      {shown < files.length && (
        <Button variant="soft" onClick={() => setShown(shown + FILES_AT_ONCE)}>
          Show more files
        </Button>
      )}
    </Flex>
  );
}

function Change({ file, startsOpen }: { file: FileChange; startsOpen: boolean }): ReactNode {
  const [isOpen, setOpen] = useState(startsOpen);
  const { path, change, binary, additions, deletions, lines } = file;
  return (
    <details className="file-change" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="wrap">
        <FileName name={path} />{' '}
        <Badge color={COLORS[change]} highContrast mx="1">
          {change}
        </Badge>{' '}
        <Text size="1" color="gray" wrap="nowrap">
          {binary ? 'binary' : `+${additions} −${deletions}`}
        </Text>
      </summary>
      {isOpen && lines.length > 0 && <Diff diff={lines.join('\n')} />}
      {lines.length === 0 && (
        <Text as="p" size="2" color="gray" m="3">
          {binary ? 'Its bytes are in the downloaded patch.' : 'No lines changed.'}
        </Text>
      )}
    </details>
  );
}
