import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { parse } from 'yaml';

export const ROOT = join(import.meta.dirname, '../../..');
export const OPENAPI = join(ROOT, 'openapi');

export const readYaml = (path) => parse(readFileSync(path, 'utf8'));

export const newAjv = () => addFormats.default(new Ajv2020({ strict: false, logger: false }));

function load(name) {
  const document = readYaml(join(OPENAPI, `${name}.yaml`));
  const ajv = newAjv().addSchema(document, name);
  const compiled = new Map();
  const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      ...operation,
      path,
      method: method.toUpperCase(),
    })),
  );
  const resolve = (schema) =>
    schema.$ref ? document.components.schemas[schema.$ref.split('/').at(-1)] : schema;

  /** How a value misses a schema of this document, or nothing when it fits. */
  function faultOf(schema, value) {
    if (!compiled.has(schema)) {
      const text = JSON.stringify(schema).replaceAll('"$ref":"#', `"$ref":"${name}#`);
      compiled.set(schema, schema.$ref ? ajv.getSchema(name + schema.$ref) : ajv.compile(JSON.parse(text)));
    }
    const fits = compiled.get(schema);
    return fits(value) ? undefined : ajv.errorsText(fits.errors).slice(0, 400);
  }
  return { name, document, operations, resolve, faultOf };
}

export const APIS = ['runtime', 'deployment', 'uhp'].map(load);

export const framesIn = (text) =>
  [...text.matchAll(/^data: ([^\n]*)\n/gm)].map(([, data]) => JSON.parse(data));
