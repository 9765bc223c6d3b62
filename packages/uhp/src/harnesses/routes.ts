import type { UhpRoute } from '../route.ts';
import {
  DiscoverySchema,
  FolderSchema,
  HarnessDeletedSchema,
  HarnessListSchema,
  HarnessModelsSchema,
  HarnessSchema,
  ModelCatalogSchema,
  PluginSchema,
} from './schemas.ts';
import { HarnessWriteSchema } from './write-schemas.ts';

const common = { tag: 'Harnesses', status: 200 } as const;
const ofOne = { ...common, method: 'GET', refusals: ['harness_not_found'] } as const;
const WRITE_REFUSALS = [
  'unsupported_base',
  'model_not_available',
  'plugin_invalid',
  'plugin_conflict',
  'unsupported_plugin_schema',
  'unsupported_transport',
  'file_too_large',
] as const;

export const HARNESS_ROUTES = {
  getDiscovery: {
    ...common,
    method: 'GET',
    path: '/uhp/v1/uhp',
    tag: 'Discovery',
    summary: 'Describe the server',
    description: 'Gives the versions and capabilities that are served. Needs no credentials.',
    public: true,
    reply: DiscoverySchema,
  },
  listModels: {
    ...common,
    method: 'GET',
    path: '/uhp/v1/models',
    summary: 'List the models of every base',
    description: 'Checks each provider afresh.',
    reply: ModelCatalogSchema,
  },
  listHarnesses: {
    ...common,
    method: 'GET',
    path: '/uhp/v1/harnesses',
    summary: 'List harnesses',
    description: "The caller's profiles, whichever API saved them, and each provider that is ready.",
    reply: HarnessListSchema,
  },
  createHarness: {
    ...common,
    method: 'POST',
    path: '/uhp/v1/harnesses',
    summary: 'Create a harness',
    description: 'Saves a profile whose tools run unasked in the sandbox.',
    body: HarnessWriteSchema,
    reply: HarnessSchema,
    refusals: WRITE_REFUSALS,
  },
  getHarness: {
    ...ofOne,
    path: '/uhp/v1/harnesses/{id}',
    summary: 'Read a harness',
    description: 'Secrets are masked and folders are handles. Writing the reply back keeps both.',
    reply: HarnessSchema,
  },
  replaceHarness: {
    ...common,
    method: 'PUT',
    path: '/uhp/v1/harnesses/{id}',
    summary: 'Replace the settings of a harness',
    description: 'What a profile has that the protocol cannot say, such as its policy, is kept.',
    body: HarnessWriteSchema,
    reply: HarnessSchema,
    refusals: ['harness_not_found', ...WRITE_REFUSALS],
  },
  deleteHarness: {
    ...ofOne,
    method: 'DELETE',
    path: '/uhp/v1/harnesses/{id}',
    summary: 'Delete a harness',
    description: 'Deletes its profile. Its sessions and responses stay readable.',
    reply: HarnessDeletedSchema,
  },
  listHarnessModels: {
    ...ofOne,
    path: '/uhp/v1/harnesses/{id}/models',
    summary: 'List the models of a harness',
    description: 'A profile that was saved through the native API runs only its own model.',
    reply: HarnessModelsSchema,
  },
  getSkillFiles: {
    ...ofOne,
    path: '/uhp/v1/harnesses/{id}/skills/{name}/files',
    summary: 'Read the files of a skill',
    description: "Gives the whole folder of one of the harness's own skills.",
    reply: FolderSchema,
    refusals: ['harness_not_found', 'file_not_found'],
  },
  getPluginFiles: {
    ...ofOne,
    path: '/uhp/v1/harnesses/{id}/plugins/{name}/files',
    summary: 'Read the files of a plugin',
    description: 'Gives the whole package, with whatever its `mcp.json` holds.',
    reply: FolderSchema,
    refusals: ['harness_not_found', 'plugin_not_found'],
  },
  exportHarness: {
    ...ofOne,
    path: '/uhp/v1/harnesses/{id}/plugin',
    summary: 'Export a harness as a plugin',
    description: 'Packs its own enabled servers and skills, without their credentials.',
    reply: PluginSchema,
  },
} as const satisfies Record<string, UhpRoute>;
