import { Flex, IconButton, Text, TextField } from '@radix-ui/themes';
import { FileSearch, FolderOpen, RefreshCw, Search } from 'lucide-react';
import { type ReactNode, useDeferredValue, useMemo, useState } from 'react';
import { count } from '../shared/figures.ts';
import { DownloadButton, Empty, ErrorState, Loading, useClient } from '../shared/index.ts';
import { FilePreview } from './file-preview.tsx';
import { FileTree } from './file-tree.tsx';
import { MAX_LISTED_FILES, useListing } from './queries.ts';

export function Workspace({
  conversationId,
  version,
}: {
  conversationId: string;
  version: string;
}): ReactNode {
  const client = useClient();
  const query = useListing(conversationId, version);
  const listing = query.data;
  const [selected, setSelected] = useState<string>();
  const [typed, setTyped] = useState('');
  const filter = useDeferredValue(typed.trim().toLowerCase());
  const files = useMemo(
    () => [...(listing?.files.values() ?? [])].filter(({ path }) => path.toLowerCase().includes(filter)),
    [listing, filter],
  );

  if (query.error) return <ErrorState error={query.error} onRetry={query.refetch} />;
  if (!listing) return <Loading label="Listing the files" />;
  const refresh = (
    <IconButton
      variant="soft"
      color="gray"
      aria-label="Refresh"
      title="Refresh"
      loading={query.isFetching}
      onClick={() => query.refetch()}
    >
      <RefreshCw size={14} />
    </IconButton>
  );
  if (listing.files.size === 0)
    return (
      <Empty title="No files yet" icon={<FolderOpen />} action={refresh}>
        What the agent writes appears here when its turn ends.
      </Empty>
    );
  return (
    <div className="workspace">
      <Flex direction="column" gap="2" minWidth="0">
        <Flex gap="2" wrap="wrap">
          <TextField.Root
            className="files-grow"
            aria-label="Filter files"
            placeholder="Filter files"
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          >
            <TextField.Slot>
              <Search size={14} />
            </TextField.Slot>
          </TextField.Root>
          {refresh}
        </Flex>
        {files.length > 0 && (
          <FileTree files={files} startsOpen={filter !== ''} selected={selected} onSelect={setSelected} />
        )}
        <Flex align="center" gap="2" wrap="wrap">
          <Text size="1" color="gray" role="status" className="files-grow">
            {filter && `${count(files.length)} of `}
            {count(listing.files.size)} {listing.files.size === 1 ? 'file' : 'files'}
            {listing.cut && `. The tree stops at ${count(MAX_LISTED_FILES)}; the zip has all.`}
          </Text>
          <DownloadButton
            name={`${conversationId}.zip`}
            download={() => client.downloadArchive(conversationId)}
          >
            Download all
          </DownloadButton>
        </Flex>
      </Flex>
      {selected !== undefined && listing.files.has(selected) ? (
        <FilePreview
          key={selected}
          conversationId={conversationId}
          path={selected}
          listing={listing}
          onOpen={setSelected}
        />
      ) : (
        <Empty title={selected === undefined ? 'Choose a file' : 'That file is gone'} icon={<FileSearch />}>
          Text, images, PDFs and web pages open here.
        </Empty>
      )}
    </div>
  );
}
