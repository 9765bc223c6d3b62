import { Box, Button } from '@radix-ui/themes';
import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { ErrorState } from './states.tsx';

const KEEP_URL_MS = 60_000;

interface DownloadButtonProps {
  name: string;
  download(): Promise<Response>;
  children: ReactNode;
}

/** It belongs in a row that wraps, where its error takes a line of its own. */
export function DownloadButton({ name, download, children }: DownloadButtonProps): ReactNode {
  const saving = useMutation({ mutationFn: async () => save(await (await download()).blob(), name) });
  return (
    <>
      <Button
        variant="soft"
        color="gray"
        highContrast
        loading={saving.isPending}
        onClick={() => saving.mutate()}
      >
        <Download size={14} />
        {children}
      </Button>
      {saving.error && (
        <Box flexBasis="100%">
          <ErrorState error={saving.error} />
        </Box>
      )}
    </>
  );
}

function save(blob: Blob, name: string): void {
  // A blob URL has the console's origin, so it never gets a type that a browser would run.
  const href = URL.createObjectURL(blob.slice(0, blob.size, 'application/octet-stream'));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS);
}
