export {
  type BrowserToken,
  type CreatedKey,
  type CreateKeyRequest,
  type CreateTokenRequest,
  type Key,
  type Tenant,
  TenantIdSchema,
  type TenantSettings,
  TenantSettingsSchema,
  type TokenScope,
} from './access-schemas.ts';
export type { Endpoint, EndpointPage, ModelPage, SaveEndpointRequest } from './endpoints-schemas.ts';
export { EndpointHeadersSchema } from './endpoints-schemas.ts';
export type { Environment, EnvironmentPage, SaveEnvironmentRequest } from './environments.ts';
export type { Erasure } from './erasures.ts';
export type { FetchRequest, FetchResult, PushRequest, PushResult } from './git.ts';
export type {
  AuditChange,
  AuditChangePage,
  AuditPage,
  AuditQuery,
  AuditRecord,
  ServerReadiness,
} from './operations-schemas.ts';
export { DEPLOYMENT_ROUTES, type DeploymentOperationId } from './routes.ts';
export type { Profile, ProfilePage, SaveProfileRequest, UploadedFile, WorkspacePage } from './schemas.ts';
export type { SignInLink, SignInStatus } from './sign-in.ts';
export type { StorageQuery, StorageReport, TenantStorage } from './storage-schemas.ts';
export type { UsageQuery, UsageReport, UsageRow } from './usage-schemas.ts';
export {
  type CreatedWebhook,
  type CreateWebhookRequest,
  DEFAULT_WEBHOOK_EVENT_TYPES,
  WEBHOOK_EVENT_TYPES,
  type Webhook,
  type WebhookDelivery,
  type WebhookDeliveryPage,
  type WebhookDeliveryQuery,
  type WebhookFailure,
  type WebhookPage,
  type WebhookPayload,
  WebhookPayloadSchema,
} from './webhooks-schemas.ts';
