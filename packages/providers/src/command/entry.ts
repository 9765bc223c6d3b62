import type { z } from 'zod';
import { type Entry, EntrySchema } from '../shared/entry.ts';

export const CommandEntrySchema = EntrySchema.extend({});

export interface CommandEntry extends Entry, z.infer<typeof CommandEntrySchema> {}
