import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { breakingChanges } from './breaking-changes.ts';
import { APIS, OPENAPI } from './documents.ts';
import { scratch } from './scratch.ts';

test.each(APIS.map(({ name }) => name))('%s.yaml breaks no client of its baseline', async (name) => {
  const [baseline, current] = ['baseline', '.'].map((folder) => join(OPENAPI, folder, `${name}.yaml`));
  expect(await breakingChanges(baseline, current)).toEqual([]);
});

function breaksAfter(changes) {
  const document = structuredClone(APIS[0].document);
  for (const change of changes) change(document.components.schemas, document.paths);
  const revision = join(scratch(), 'revision.json');
  writeFileSync(revision, JSON.stringify(document));
  return breakingChanges(join(OPENAPI, 'runtime.yaml'), revision);
}

/** By a part of the line that reports it. */
const BREAKS = {
  'paths/~1v1~1actions': (_, paths) => delete paths['/v1/actions'],
  'healthz/get': (_, paths) => delete paths['/healthz'].get.security,
  'Execution/properties/finalOutput': ({ Execution }) => delete Execution.properties.finalOutput,
  'Config/properties/instructions': ({ Config }) => delete Config.properties.instructions,
  'Policy/properties/default/enum': ({ Policy }) => Policy.properties.default.enum.pop(),
  'CapabilityLevel/enum': ({ CapabilityLevel }) => CapabilityLevel.enum.pop(),
  'Event/anyOf/3': ({ Event }) => Event.anyOf.splice(3, 1),
  'Skill/required': ({ Skill }) => Skill.required.push('files'),
  maxCostUsd: ({ Limits }) => Object.assign(Limits.properties.maxCostUsd, { type: 'integer' }),
  'model/maxLength': ({ Config }) => Object.assign(Config.properties.model, { maxLength: 8 }),
};

test('each kind of break is reported', async () => {
  const report = (await breaksAfter(Object.values(BREAKS))).join('\n');
  for (const expected of Object.keys(BREAKS)) expect.soft(report).toContain(expected);
});

test('a new route, field, request enum value and event type are no break', async () => {
  const additions = [
    (_, paths) =>
      Object.assign(paths, { '/v1/more': { get: { ...paths['/healthz'].get, operationId: 'more' } } }),
    ({ Config }) => Object.assign(Config.properties, { more: { type: 'string' } }),
    ({ Execution }) => Object.assign(Execution.properties, { more: { type: 'string' } }),
    ({ Policy }) => Policy.properties.default.enum.push('more'),
    (schemas) => {
      schemas.MoreEvent = structuredClone(schemas.NoticeEvent);
      schemas.MoreEvent.properties.type.enum = ['more'];
      schemas.Event.anyOf.splice(3, 0, { $ref: '#/components/schemas/MoreEvent' });
      schemas.UnknownEvent.properties.type.not.enum.push('more');
    },
  ];
  expect(await breaksAfter(additions)).toEqual([]);
});
