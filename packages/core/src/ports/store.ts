import type {
  Action,
  ActionPage,
  ActionQuery,
  ArtifactPage,
  Conversation,
  ConversationPage,
  ConversationQuery,
  EventDraft,
  Execution,
  ExecutionEvent,
  ExecutionPage,
  ExecutionQuery,
  ExecutionState,
  Json,
  PageQuery,
  Submission,
  UpdateConversationRequest,
} from '@harness-runtime/protocol';
import type { Cluster } from './dispatcher.ts';
import type { StorageCounts } from './storage.ts';
import type { UsageEntry, UsageSum, UsageSumQuery } from './usage.ts';

/**
 * Where records and logs live. Every store makes these promises, and the store suite checks them:
 * - A write is atomic, and resolves only once it is committed. Nothing is readable or announced before that.
 * - Writes take effect in the order of the calls, awaited or not.
 * - A record of another tenant is as good as absent: reads give `undefined` or an empty page, writes NOT_FOUND.
 * - Lists are newest first. A cursor that the store did not issue is a VALIDATION_ERROR.
 *
 * `planCreation`, `planAppend` and `resolveAction` work out what to write. A tenant may be any text, NUL included.
 * Neither side changes a value after handing it to the other.
 */
export interface Store {
  /** True when what it holds outlives this process, so that unfinished work can be left for the next. */
  readonly persistent: boolean;
  /** @internal Present when several nodes may use the store at once. Every promise here then holds across them. */
  readonly cluster?: Cluster | undefined;
  /** @internal Present when it counts how much each tenant keeps. */
  readonly storage?: StorageCounts | undefined;
  /** @internal Present when its encryption key can be changed. */
  readonly allDocuments?: AllDocuments | undefined;

  /** With a key that is in use, gives the original instead, or throws IDEMPOTENCY_CONFLICT. */
  createConversation(tenant: string, conversation: Conversation, key?: IdempotencyKey): Promise<Conversation>;
  /** The conversation that was created with this key. Throws IDEMPOTENCY_CONFLICT for another fingerprint. */
  findConversation(tenant: string, key: IdempotencyKey): Promise<Conversation | undefined>;
  getConversation(tenant: string, id: string): Promise<Conversation | undefined>;
  listConversations(tenant: string, query: Paged<ConversationQuery>): Promise<ConversationPage>;
  /**
   * With it, a runtime serves the feature `search`. The store then also keeps `updatedAt` and `lastExecution` of each
   * conversation, and its lists honour `q`, `metadata` and `order`.
   */
  updateConversation?(tenant: string, id: string, change: UpdateConversationRequest): Promise<Conversation>;
  /**
   * The execution that was created next after this one, or the conversation's first. With it, a runtime serves the feature
   * `conversationEvents`, and `subscribe` also takes the id of a conversation: the listener is then called, with no events,
   * after an execution of it is created and after it is deleted.
   */
  nextExecutionId?(tenant: string, conversationId: string, afterId?: string): Promise<string | undefined>;
  /**
   * With it, a runtime that has files serves the feature `rewind`. It does all of the `Rewind` in one commit, and gives the
   * conversation. Throws INVALID_STATE while that has a live execution, or if its newest is not `newestId`.
   */
  rewindConversation?(tenant: string, id: string, rewind: Rewind): Promise<Conversation>;
  /** Deletes all that belongs to it, keys included. Throws INVALID_STATE while it has a live execution. */
  deleteConversation(tenant: string, id: string): Promise<void>;
  /**
   * Deletes up to `limit` conversations, of any tenant, that have no live execution and were neither created nor
   * had an execution end at or after the given time. Gives their ids.
   */
  deleteIdleConversations(idleSince: string, limit: number): Promise<string[]>;

  /** Begins a log with `run.queued`. With a key that is in use, behaves as `createConversation` does. */
  createExecution(
    tenant: string,
    id: string,
    submission: Submission,
    key?: IdempotencyKey,
  ): Promise<Execution>;
  /** The execution that was created with this key. Throws IDEMPOTENCY_CONFLICT for another fingerprint. */
  findExecution(tenant: string, key: IdempotencyKey): Promise<Execution | undefined>;
  getExecution(tenant: string, id: string): Promise<Execution | undefined>;
  /** @internal For a store that can tell this much of an execution without reading its input. */
  getLogExtent?(tenant: string, id: string): Promise<LogExtent | undefined>;
  listExecutions(tenant: string, query: Paged<ExecutionQuery>): Promise<ExecutionPage>;
  /** The live executions of every tenant, oldest first. */
  listUnfinished(): Promise<UnfinishedExecution[]>;

  /**
   * Appends what `planAppend` makes of the drafts, all or nothing, and gives the execution after them.
   * Throws INVALID_STATE when the table refuses a draft, or the state is not `ifState`.
   */
  append(
    tenant: string,
    id: string,
    drafts: readonly EventDraft[],
    options?: AppendOptions,
  ): Promise<Execution>;
  /** Oldest first. It may stop short of `limit` to bound memory, but gives at least one event if one exists. */
  readEvents(tenant: string, id: string, after: number, limit: number): Promise<ExecutionEvent[]>;
  /**
   * Calls the listener after each commit to a log, until the returned function is called. The call is a wake-up
   * and the cursor is the truth: a store may pass the new events to save a read, or pass none.
   */
  subscribe(id: string, listener: (events: readonly ExecutionEvent[]) => void): () => void;

  getAction(tenant: string, id: string): Promise<Action | undefined>;
  /** Without a `kind`, it leaves out those of the kind `tool`. */
  listActions(tenant: string, query: Paged<ActionQuery>): Promise<ActionPage>;
  listArtifacts(tenant: string, executionId: string, query: Paged<PageQuery>): Promise<ArtifactPage>;

  /** Creates or replaces it. With a `conversationId` it is deleted with that conversation, which must exist. */
  saveDocument(
    tenant: string,
    place: DocumentKey & { conversationId?: string },
    value: Json,
    fence?: WriteOptions,
  ): Promise<void>;
  /**
   * Replaces it with what `change` makes of it, with no other write between, and gives that. `undefined` stands for
   * no document, and giving back the same value writes nothing. `change` may be asked twice, and refuses by throwing
   * a `ProtocolError`. A `conversationId` counts as in `saveDocument`.
   */
  updateDocument(
    tenant: string,
    place: DocumentKey & { conversationId?: string },
    change: (current: Json | undefined) => Json | undefined,
    fence?: WriteOptions,
  ): Promise<Json | undefined>;
  /**
   * Calls the listener after each commit that saves or deletes a document of the collection, until the returned function
   * is called. It is called with nothing when any may have changed. Deleting a conversation calls nobody.
   */
  watchDocuments(collection: string, listener: DocumentListener): () => void;
  getDocument(tenant: string, place: DocumentKey): Promise<Json | undefined>;
  /** By when each was first saved. */
  listDocuments(
    tenant: string,
    collection: string,
    query: Paged<PageQuery>,
  ): Promise<{ values: Json[]; nextCursor: string | null }>;
  /** False if there was none. */
  deleteDocument(tenant: string, place: DocumentKey): Promise<boolean>;

  /** Adds it to the ledger, or replaces the entry with its id, so a repeat counts once. Only `eraseTenant` removes it. */
  saveUsage(tenant: string, entry: UsageEntry): Promise<void>;
  /**
   * Exact sums for up to `limit` groups that have entries, in any order. It is asked before each model call of a
   * tenant with a budget, for that tenant from a midnight on with no grouping, so that case must be quick.
   */
  sumUsage(query: UsageSumQuery): Promise<UsageSum[]>;

  /**
   * With it, a deployment serves `:erase`. It deletes the tenant's documents, its usage and all else that is kept of it, and
   * then the chosen shared documents, in their order. It may take many commits, and begins none after the signal has
   * aborted. A repeat finishes it. Throws INVALID_STATE while the tenant has a conversation.
   */
  eraseTenant?(tenant: string, shared: readonly SharedDocuments[], signal?: AbortSignal): Promise<void>;

  /** Commits the writes under way and lets go of its resources. */
  close(): Promise<void>;
}

/** Some of the documents that `SYSTEM_TENANT` has in one collection. */
export interface SharedDocuments {
  collection: string;
  isChosen(value: Json, id: string): boolean;
}

/** What a rewind changes in the store. Its ids are those of the conversation's own executions. */
export interface Rewind {
  /** Becomes the conversation's `rewinds`. */
  number: number;
  /** Becomes its `updatedAt`. */
  at: string;
  /** The newest execution that the caller saw. */
  newestId: string;
  /** Becomes its `lastExecution`. */
  last: Pick<Execution, 'id' | 'state'>;
  /** The executions that get `rewoundAt`. */
  rewoundIds: readonly string[];
  /** Those that lose it. */
  restoredIds: readonly string[];
  /** The conversation's documents of these collections are deleted. */
  clears: readonly string[];
  /** If one of them refuses, nothing is changed. */
  documents: readonly DocumentChange[];
}

/** Saves what `change` makes of a document. It may be asked twice, and refuses by throwing a `ProtocolError`. */
export interface DocumentChange extends Omit<StoredDocument, 'value'> {
  change(current: Json | undefined): Json;
}

export type LogExtent = Pick<Execution, 'state' | 'lastSequence'>;

export type DocumentListener = (changed?: { tenant: string; id: string }) => void;

/** For the PostgreSQL store, which nodes share. Any other store ignores it. */
export interface WriteOptions {
  /** @internal From a run's lease. Once that has lapsed, the write changes nothing and throws what `leaseLost` gives. */
  lease?: string | undefined;
  /**
   * @internal For a write of a document. `check` is given this document of `SYSTEM_TENANT`, which then cannot change
   * until the write has committed. It refuses by throwing a `ProtocolError`.
   */
  guard?: (DocumentKey & { check(value: Json | undefined): void }) | undefined;
}

/** The documents of every tenant and collection. */
export interface AllDocuments {
  /** Gives each that is there from the first call to the last, and holds only a page at a time. */
  places(): AsyncIterable<Omit<StoredDocument, 'value'>>;
  /** Clears the store's files of the values that documents had before. False if some of that is left for later. */
  eraseReplaced(): Promise<boolean>;
}

export interface AppendOptions extends WriteOptions {
  ifState?: ExecutionState | undefined;
  /** Gives documents to save in the same commit. It is not asked when the append is refused. */
  documentsFor?: ((appended: Appended) => StoredDocument[]) | undefined;
}

/** The events of one append, and the execution after them. */
export interface Appended {
  events: readonly ExecutionEvent[];
  execution: Execution;
}

export interface StoredDocument extends DocumentKey {
  tenant: string;
  /** That of the execution, for a document that is to be deleted with it. */
  conversationId?: string;
  value: Json;
}

/** Owns the documents that belong to the whole deployment. No caller can have this name. */
export const SYSTEM_TENANT = '\0system';

export interface UnfinishedExecution
  extends Pick<Execution, 'id' | 'conversationId' | 'state' | 'lastSequence'> {
  tenant: string;
}

/** Where a record that has no log is kept, such as a profile. Ids are separate for each tenant and collection. */
export interface DocumentKey {
  collection: string;
  id: string;
}

export type Paged<Query> = Query & { limit: number };

/** Both are digests. Keys are separate for each tenant, and for conversations and executions. */
export interface IdempotencyKey {
  key: string;
  fingerprint: string;
}
