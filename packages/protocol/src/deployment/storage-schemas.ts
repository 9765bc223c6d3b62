import { z } from 'zod';
import { CountSchema } from '../common.ts';
import { TenantIdSchema } from './access-schemas.ts';

export const StorageQuerySchema = z.strictObject({
  tenant: TenantIdSchema.optional().describe("Only this tenant's. Any but your own needs an admin."),
});
export type StorageQuery = z.infer<typeof StorageQuerySchema>;

const TenantStorageSchema = z
  .object({
    tenant: z.string().describe('The id of the tenant.'),
    usedBytes: CountSchema.describe('The sum of the three parts below.'),
    limitBytes: CountSchema.optional().describe('From `limits.storageMb`. Absent when it has no limit.'),
    recordBytes: CountSchema.describe('Conversations, event logs, profiles and webhook deliveries.'),
    fileBytes: CountSchema.describe(
      "Its conversations' workspaces, snapshots, input and harnesses' histories, as last measured.",
    ),
    uploadBytes: CountSchema.describe('The files that it has uploaded and not deleted.'),
  })
  .meta({ id: 'TenantStorage', description: 'How much one tenant keeps.' });
export type TenantStorage = z.infer<typeof TenantStorageSchema>;

export const StorageReportSchema = z
  .object({ tenants: z.array(TenantStorageSchema).describe('Those that keep the most come first.') })
  .meta({ id: 'StorageReport', description: 'How much tenants keep.' });
export type StorageReport = z.infer<typeof StorageReportSchema>;
