import { Flex, SegmentedControl, Text } from '@radix-ui/themes';
import { useQuery } from '@tanstack/react-query';
import { FileQuestion } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { DownloadButton, Empty, ErrorState, Loading, useClient } from '../shared/index.ts';
import { formatBytes } from './bytes.ts';
import { FileName } from './file-name.tsx';
import { HtmlPreview } from './html-preview.tsx';
import { hasSource, loadPreview, MAX_TEXT_BYTES, type Preview } from './load-preview.ts';
import { nameOf } from './paths.ts';
import { PdfPreview } from './pdf-preview.tsx';
import type { Listing } from './queries.ts';

interface FilePreviewProps {
  conversationId: string;
  path: string;
  listing: Listing;
  onOpen(path: string): void;
}

export function FilePreview({ conversationId, path, listing, onOpen }: FilePreviewProps): ReactNode {
  const client = useClient();
  const [mode, setMode] = useState('preview');
  const download = (file: string): Promise<Response> => client.downloadWorkspaceFile(conversationId, file);
  const preview = useQuery({
    queryKey: ['files', conversationId, 'preview', path, mode, listing.takenAt],
    queryFn: () => loadPreview({ path, listed: listing.files, download }, mode === 'source'),
    staleTime: Infinity,
    gcTime: 0,
  });
  return (
    <section className="file-preview" aria-label="Preview">
      <Flex align="center" gap="2" wrap="wrap">
        <Text size="2" weight="medium" className="wrap files-grow">
          <FileName name={path} />
        </Text>
        {hasSource(path) && (
          <SegmentedControl.Root value={mode} onValueChange={setMode} aria-label="Show as">
            <SegmentedControl.Item value="preview">Preview</SegmentedControl.Item>
            <SegmentedControl.Item value="source">Source</SegmentedControl.Item>
          </SegmentedControl.Root>
        )}
        <DownloadButton name={nameOf(path)} download={() => download(path)}>
          Download
        </DownloadButton>
      </Flex>
      {preview.isPending && <Loading label="Loading the file" />}
      {preview.error && <ErrorState error={preview.error} onRetry={preview.refetch} />}
      {preview.data && (
        <Content key={preview.dataUpdatedAt} preview={preview.data} path={path} onOpen={onOpen} />
      )}
    </section>
  );
}

function Content({
  preview,
  path,
  onOpen,
}: { preview: Preview } & Pick<FilePreviewProps, 'path' | 'onOpen'>): ReactNode {
  switch (preview.kind) {
    case 'html':
      return <HtmlPreview page={preview.page} path={path} onOpen={onOpen} />;
    case 'pdf':
      return <PdfPreview blob={preview.blob} />;
    case 'image':
      return <ImagePreview url={preview.url} name={nameOf(path)} />;
    case 'none':
      return (
        <Empty title={preview.title} icon={<FileQuestion />}>
          {preview.reason}
        </Empty>
      );
    case 'text':
      return (
        <>
          {preview.cut && (
            <Text as="p" size="2" color="gray">
              These are the first {formatBytes(MAX_TEXT_BYTES)}. Download the file for the rest.
            </Text>
          )}
          <pre className="code">{preview.text}</pre>
        </>
      );
  }
}

function ImagePreview({ url, name }: { url: string; name: string }): ReactNode {
  const [isBroken, setBroken] = useState(false);
  if (isBroken)
    return <ErrorState error="This file is not an image that the browser can show. Download it instead." />;
  return <img className="image-preview" src={url} alt={name} onError={() => setBroken(true)} />;
}
