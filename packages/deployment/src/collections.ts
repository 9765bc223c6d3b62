import type { UsageAmounts, UsageEntry } from '@harness-runtime/core';
import {
  AUDIT,
  AUDIT_CHANGES,
  AUDIT_REASONS,
  CORE_COLLECTIONS,
  type Collection,
  trusted,
} from '@harness-runtime/core/internal';
import type { PushRecord } from '@harness-runtime/host/internal';
import type { Config } from '@harness-runtime/protocol';
import type {
  AuditChange,
  AuditRecord,
  CreatedWebhook,
  Endpoint,
  Environment,
  Erasure,
  Key,
  Profile,
  TenantSettings,
  WebhookDelivery,
  WebhookFailure,
  WebhookPayload,
} from '@harness-runtime/protocol/deployment';
import { z } from 'zod';
import type { Grant } from './access/tokens.ts';
import type { TenantResults } from './environments/cache/catalogue.ts';
import type { Part } from './files/moving/parts.ts';
import type { ProfileBinding } from './profiles/library.ts';

const text = z.string();
/** A sign-in and its link act as a key, or else as the operator. */
const signedInAs = { keyId: text.optional(), operatorProof: text.optional(), expiresAt: text };
const keyedEndpoint = z.object({
  /** What its owner is shown. */
  endpoint: trusted<Endpoint>(),
  apiKey: text.optional(),
  /** As secret as the key. Named in lower case. */
  headers: z.record(text, text).optional(),
});
/** What a budget had counted in the period that begins on `firstDay`. As text, since JSON has no bigint. */
const spending = z.object({ firstDay: text.optional(), tokens: text, costNanoUsd: text });

/**
 * Every collection of documents that a deployment keeps. A name, an owner and `secret` are part of the stored format.
 * Credentials that are only compared are kept as digests, so their collections are not secret.
 */
export const COLLECTIONS = {
  ...CORE_COLLECTIONS,

  keys: {
    name: 'keys',
    owner: 'deployment',
    secret: false,
    schema: z.object({ key: trusted<Key>(), digest: text }),
  },
  tokens: {
    name: 'tokens',
    owner: 'deployment',
    secret: false,
    schema: z.object({ digest: text, grant: trusted<Grant>(), operatorProof: text.optional() }),
  },
  signIns: {
    name: 'sign-ins',
    owner: 'deployment',
    secret: false,
    schema: z.object({ id: text, ...signedInAs }),
  },
  signInLinks: {
    name: 'sign-in-links',
    owner: 'deployment',
    secret: false,
    schema: z.object({ digest: text, ...signedInAs }),
  },
  tenants: {
    name: 'tenants',
    owner: 'deployment',
    secret: false,
    schema: z.object({ id: text, settings: trusted<TenantSettings>() }),
  },
  /** By tenant. Each holds a minute's requests, and refills evenly. */
  rateBuckets: {
    name: 'rate-buckets',
    owner: 'deployment',
    secret: false,
    schema: z.object({ left: z.number(), at: z.number() }),
  },
  /** By tenant, its erasure while that is under way. It keeps the tenant out. */
  erasing: {
    name: 'erasing',
    owner: 'deployment',
    secret: false,
    schema: z.object({
      erasure: trusted<Erasure>(),
      /** What every node is asked to do now. By node, a count that grows while it is at work. */
      round: z
        .object({
          id: text,
          step: z.enum(['drain', 'clear']),
          answers: z.record(text, z.union([z.number(), z.literal('done')])),
        })
        .optional(),
    }),
  },
  erasures: { name: 'erasures', owner: 'deployment', secret: false, schema: trusted<Erasure>() },
  /** By tenant, what it had spent at its last erasure. */
  erasedSpending: {
    name: 'erased-spending',
    owner: 'deployment',
    secret: false,
    schema: z.object({
      erasureId: text,
      spent: trusted<NonNullable<Erasure['spent']>>(),
      day: spending,
      month: spending,
      total: spending,
    }),
  },

  profiles: {
    name: 'profiles',
    owner: 'tenant',
    secret: true,
    large: true,
    schema: z.object({
      profile: trusted<Profile>(),
      config: trusted<Config>(),
      binding: trusted<ProfileBinding>().optional(),
      unasked: z.boolean().optional(),
      byAdmin: z.boolean().optional(),
    }),
  },
  environments: {
    name: 'environments',
    owner: 'tenant',
    secret: true,
    large: true,
    schema: z.object({ environment: trusted<Environment>(), secrets: z.record(text, text) }),
  },
  /** The secrets that a try of setup was given, until its files are clean. Its environment may change or go before then. */
  setupSecrets: {
    name: 'setup-secrets',
    owner: 'conversation',
    secret: true,
    large: true,
    schema: z.record(text, text),
  },
  endpoints: {
    name: 'endpoints',
    owner: 'deployment',
    secret: true,
    schema: keyedEndpoint,
  },
  /** A tenant has one document, so that one read finds its default and one write keeps to its limit. Newest first. */
  tenantEndpoints: {
    name: 'tenant-endpoints',
    owner: 'tenant',
    secret: true,
    large: true,
    schema: z.object({
      saved: z.array(keyedEndpoint),
      /** What would have used one of these must not pass to the operator's key. */
      deleted: z.array(trusted<Pick<Endpoint, 'id' | 'providers'>>()),
    }),
  },
  /** What each model call under way would cost if it were cut now. */
  openCalls: {
    name: 'open-calls',
    owner: 'deployment',
    secret: false,
    schema: z.object({
      tenant: text,
      /** The process that makes the call. */
      writer: text,
      /** Release 0.1.0 did not say who paid. */
      entry: trusted<Omit<UsageEntry, 'amounts' | 'paidBy'> & Partial<Pick<UsageEntry, 'paidBy'>>>(),
      /** As text, since JSON has no bigint. */
      amounts: trusted<Record<keyof UsageAmounts, string>>(),
    }),
  },
  audit: { name: AUDIT, owner: 'tenant', secret: false, schema: trusted<AuditRecord>() },
  auditChanges: { name: AUDIT_CHANGES, owner: 'tenant', secret: false, schema: trusted<AuditChange>() },
  auditReasons: { name: AUDIT_REASONS, owner: 'conversation', secret: false, schema: text },

  webhooks: { name: 'webhooks', owner: 'tenant', secret: true, schema: trusted<CreatedWebhook>() },
  /** Names every webhook, since the store lists nothing across tenants. An entry outlives all else of its webhook. */
  webhookOwners: {
    name: 'webhook-owners',
    owner: 'deployment',
    secret: false,
    schema: z.object({ id: text, tenant: text }),
  },
  /** Events that have yet to be handed to each webhook of their tenant. */
  webhookOutbox: {
    name: 'webhook-outbox',
    owner: 'deployment',
    secret: false,
    schema: z.object({ id: text, tenant: text, payload: trusted<WebhookPayload>() }),
  },
  /** This and the next have one partition for each webhook. */
  webhookPending: {
    name: 'webhook-pending',
    owner: 'tenant',
    secret: false,
    schema: trusted<WebhookDelivery>(),
  },
  webhookAbandoned: {
    name: 'webhook-abandoned',
    owner: 'tenant',
    secret: false,
    schema: trusted<WebhookDelivery>(),
  },
  /** Apart from the webhook and from its failures, so that no attempt overwrites what another wrote. */
  webhookSuccesses: {
    name: 'webhook-successes',
    owner: 'tenant',
    secret: false,
    schema: z.object({ time: text }),
  },
  webhookFailures: {
    name: 'webhook-failures',
    owner: 'tenant',
    secret: false,
    schema: z.object({ failure: trusted<WebhookFailure>() }),
  },

  /** By conversation, where its files are in the blob store. It outlives the conversation until they are removed. */
  saves: {
    name: 'saves',
    owner: 'deployment',
    secret: false,
    schema: z.object({
      /** The key of the blob of each part that is not empty. */
      parts: trusted<Partial<Record<Part, string>>>(),
      /** While no node has saved over what a migration brought. */
      isExported: z.boolean().optional(),
    }),
  },
  /** A removal is remembered for a while, for the node that is in the middle of writing. */
  removedSaves: {
    name: 'removed-saves',
    owner: 'deployment',
    secret: false,
    schema: z.object({ id: text, at: z.number() }),
  },
  /** By conversation, the rewind that has its files. One that a dead server left says what is still to do. */
  rewindHolds: {
    name: 'rewind-holds',
    owner: 'deployment',
    secret: false,
    schema: z.object({
      id: text,
      /** Absent once it has been given up. */
      holder: text.optional(),
      renewals: z.number(),
      phase: z.enum(['clean', 'prepared', 'committed']),
    }),
  },
  /** By conversation. A fork begins with none, and a rewind leaves it as it is. */
  pushes: { name: 'pushes', owner: 'conversation', secret: false, schema: trusted<PushRecord>() },
  /** By the digest of a tenant, its cached results of setup. They count against no tenant. */
  setupResults: {
    name: 'setup-results',
    owner: 'deployment',
    secret: false,
    schema: trusted<TenantResults>(),
  },
  /** Its one document names the blob store of this database. */
  blobs: { name: 'blobs', owner: 'deployment', secret: false, schema: text },
  /** By the digest of its name, each blob that a change of key is writing again. */
  blobRewrites: {
    name: 'blob-rewrites',
    owner: 'deployment',
    secret: false,
    schema: z.object({ name: text, isRemoved: z.boolean() }),
  },
  /** The running nodes of a cluster, and the encryption keys that each has. An erasure waits for each of them. */
  keyHolders: {
    name: 'key-holders',
    owner: 'deployment',
    secret: false,
    schema: z.object({ id: text, name: text, fingerprints: z.array(text), at: z.number() }),
  },
  /** Its one document is the encryption key's fingerprint, or those of both keys while it is being changed. */
  encryption: { name: 'encryption', owner: 'deployment', secret: false, schema: text },
  /** By duty, the node that leads. */
  leases: {
    name: 'leases',
    owner: 'deployment',
    secret: false,
    schema: z.object({ nodeId: text, renewals: z.number() }),
  },

  /** What a UHP session began with: imported history, or a copy of the turns of its source. */
  uhpPast: {
    name: 'uhp-past',
    owner: 'conversation',
    secret: false,
    schema: z.object({ turns: z.array(trusted()), origin: trusted().optional() }),
  },
  uhpDeletedResponses: {
    name: 'uhp-deleted-responses',
    owner: 'conversation',
    secret: false,
    schema: z.literal(true),
  },
  /** By conversation, the id of its share. */
  uhpShares: { name: 'uhp-shares', owner: 'tenant', secret: false, schema: z.object({ id: text }) },
  /** A link comes with no key, so this says whose it is. It is kept by the digest of the share's id. */
  uhpShareOwners: {
    name: 'uhp-share-owners',
    owner: 'deployment',
    secret: false,
    schema: z.object({ tenant: text, conversationId: text }),
  },
  /** By conversation, the tenant of each that was ever shared, which retention does not tell. Release 0.1.0 kept none. */
  uhpShareTenants: { name: 'uhp-share-tenants', owner: 'deployment', secret: false, schema: text },
} satisfies Record<string, Collection>;

const BY_NAME = new Map<string, Collection>(Object.values(COLLECTIONS).map((each) => [each.name, each]));

/** Documents of the same kind, which are listed apart from those of other partitions. */
export function partitionOf<Value>(collection: Collection<Value>, id: string): Collection<Value> {
  return { ...collection, name: `${collection.name}/${id}` };
}

/** Takes the name of a partition too. */
export function findCollection(name: string): Collection | undefined {
  const end = name.indexOf('/');
  return BY_NAME.get(end < 0 ? name : name.slice(0, end));
}
