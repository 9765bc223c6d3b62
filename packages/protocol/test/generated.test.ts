import { readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { PUBLISHED_SCHEMAS } from '../scripts/json-schemas.ts';
import { DEPLOYMENT_ROUTES } from '../src/deployment/index.ts';
import { REQUEST_ERRORS, ROUTES } from '../src/index.ts';
import { errorsOf } from '../src/internal.ts';
import { PAYLOADS } from './payloads.ts';

const read = (path) => readFileSync(new URL(`../../../openapi/${path}`, import.meta.url), 'utf8');
const newAjv = (options) => addFormats.default(new Ajv2020({ allowUnionTypes: true, ...options }));

const [portable, deployment] = ['runtime.yaml', 'deployment.yaml'].map((file) => parse(read(file)));
const document = {
  paths: { ...portable.paths, ...deployment.paths },
  components: { schemas: { ...deployment.components.schemas, ...portable.components.schemas } },
};
const openApi = newAjv({ strict: false }).addSchema(document, 'openapi');
const fitsOpenApi = (reference, value) => openApi.validate(`openapi${reference}`, value);

describe.each(Object.entries(PAYLOADS))('%s', (name, { good, bad }) => {
  const file = `schemas/${name.replace(/(?<!^)[A-Z]/g, '-$&').toLowerCase()}.json`;
  const fitsJsonSchema = newAjv({ strictRequired: false, strictTypes: false }).compile(
    JSON.parse(read(file)),
  );
  // The routes carry a provider's options as any object, so the OpenAPI document has no schema for the mock's.
  const onTheWire = name !== 'MockOptions';
  const cases = [...good.map((value) => [true, value]), ...bad.map((value) => [false, value])];

  test.each(cases)('Zod, the JSON Schema and the OpenAPI all say %s of %j', (expected, value) => {
    expect({
      zod: PUBLISHED_SCHEMAS[name].safeParse(value).success,
      jsonSchema: fitsJsonSchema(value),
      ...(onTheWire && { openApi: fitsOpenApi(`#/components/schemas/${name}`, value) }),
    }).toEqual({ zod: expected, jsonSchema: expected, ...(onTheWire && { openApi: expected }) });
  });
});

test.each(Object.entries({ ...ROUTES, ...DEPLOYMENT_ROUTES }))(
  '%s is documented with every reply and with an example of each JSON body',
  (id, route) => {
    const operation = document.paths[route.path][route.method.toLowerCase()];
    expect(operation.operationId).toBe(id);
    for (const code of errorsOf(route)) {
      expect(operation.responses[REQUEST_ERRORS[code].status].description).toContain(code);
    }
    for (const { content } of [operation.requestBody ?? {}, operation.responses[route.status]]) {
      const json = content?.['application/json'];
      if (json) expect(json.example).toBeDefined();
    }
  },
);

test('the portable document holds no deployment route, and the two agree on each schema that they share', () => {
  expect(Object.keys(deployment.paths).filter((path) => path in portable.paths)).toEqual([]);
  expect(document.components.schemas).toMatchObject(deployment.components.schemas);
});

test('the event stream names the schema of its frames', () => {
  const { schema, example } =
    document.paths[ROUTES.listEvents.path].get.responses[200].content['text/event-stream'];
  const frames = [...example.matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data));
  expect(frames.map((frame) => fitsOpenApi(schema['x-event-data'].$ref, frame))).toEqual([true, true]);
});
