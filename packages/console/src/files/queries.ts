import { type Client, type Execution, isTerminalState } from '@harness-runtime/sdk';
import { keepPreviousData, type UseQueryResult, useInfiniteQuery, useQuery } from '@tanstack/react-query';
import { useClient } from '../shared/index.ts';
import { MIB, readHead } from './bytes.ts';
import { type FileChange, parsePatch } from './parse-patch.ts';
import type { WorkspaceFile } from './tree.ts';

export const MAX_LISTED_FILES = 50_000;
export const MAX_PATCH_BYTES = 2 * MIB;

const POLL_MS = 2000;

export interface EndedTurns {
  /** Newest first. Absent until they are known. */
  turns: Execution[] | undefined;
  error: Error | null;
  retry(): void;
  loadOlder: (() => void) | undefined;
}

/** Polled, since a stream for each turn would take up the few connections that a browser has. */
export function useEndedTurns(conversationId: string): EndedTurns {
  const client = useClient();
  const query = useInfiniteQuery({
    queryKey: ['files', conversationId, 'turns'],
    initialPageParam: undefined as string | undefined,
    queryFn: ({ pageParam }) => client.listExecutions({ conversationId, limit: 25, cursor: pageParam }),
    getNextPageParam: ({ nextCursor }) => nextCursor,
    refetchInterval: POLL_MS,
  });
  return {
    turns: query.data?.pages.flatMap((page) => page.executions).filter(({ state }) => isTerminalState(state)),
    error: query.error,
    retry: () => void query.refetch(),
    loadOlder: query.hasNextPage ? () => void query.fetchNextPage() : undefined,
  };
}

export interface Listing {
  files: ReadonlyMap<string, WorkspaceFile>;
  /** The workspace holds more than is listed. */
  cut: boolean;
  /** Differs for each listing, since a file can change and keep its size. */
  takenAt: number;
}

/** Listed again whenever `version` changes. */
export function useListing(conversationId: string, version: string): UseQueryResult<Listing> {
  const client = useClient();
  return useQuery({
    queryKey: ['files', conversationId, 'listing', version],
    queryFn: () => listFiles(client, conversationId),
    placeholderData: keepPreviousData,
    // A preview that is in use would start again each time its window came back.
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
}

async function listFiles(client: Client, conversationId: string): Promise<Listing> {
  const files = new Map<string, WorkspaceFile>();
  let cursor: string | undefined;
  do {
    const page = await client.listWorkspace(conversationId, { limit: 10_000, cursor });
    for (const file of page.files) files.set(file.path, file);
    cursor = page.nextCursor ?? undefined;
  } while (cursor && files.size < MAX_LISTED_FILES);
  return { files, cut: cursor !== undefined, takenAt: Date.now() };
}

/** For an execution that has ended, whose patch never changes. */
export function usePatch(executionId: string): UseQueryResult<{ files: FileChange[]; cut: boolean }> {
  const client = useClient();
  return useQuery({
    queryKey: ['patch', executionId],
    async queryFn() {
      const { blob, cut } = await readHead(await client.downloadPatch(executionId), MAX_PATCH_BYTES);
      const text = await blob.text();
      return { files: parsePatch(cut ? text.slice(0, text.lastIndexOf('\n')) : text), cut };
    },
    staleTime: Infinity,
  });
}
