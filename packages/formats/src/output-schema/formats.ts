import type { Ajv } from 'ajv';
import addFormats from 'ajv-formats';

const TIME = /^([01]\d|2[0-3]):[0-5]\d(:([0-5]\d|60)(\.\d+)?)?(z|[+-]\d\d(:?\d\d)?)?$/i;
const PARTS = (units: string): string => [...units].map((unit) => `(\\d+([.,]\\d+)?${unit})?`).join('');
const DURATION = new RegExp(`^[+-]?P(?!$)${PARTS('YMWD')}(T(?!$)${PARTS('HMS')})?$`);

/**
 * Checks the standard formats no more strictly than Zod and Pydantic, which emit them for values that the RFCs forbid:
 * a time with no zone, a URL or an address in another script, a UUID with no hyphens.
 */
export function addSchemaFormats(ajv: Ajv, schema: object): void {
  addFormats.default(ajv);
  const { validate: isDate } = addFormats.default.get('date') as { validate(text: string): boolean };
  ajv.addFormat('time', TIME);
  ajv.addFormat(
    'date-time',
    (text) => isDate(text.slice(0, 10)) && /^[t ]/i.test(text.slice(10)) && TIME.test(text.slice(11)),
  );
  ajv.addFormat('duration', DURATION);
  ajv.addFormat('uri', (text) => URL.canParse(text));
  ajv.addFormat('email', /^[^\s@]+@[^\s@]+$/);
  ajv.addFormat('uuid', /^(urn:uuid:)?[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i);
  // Pydantic's name for any bytes, and Python's patterns, which JavaScript cannot judge.
  for (const name of ['binary', 'regex']) ajv.addFormat(name, true);
  // Any other format is an annotation. Zod gives each of its own a pattern too.
  for (const [, name = ''] of JSON.stringify(schema).matchAll(/"format":"([^"\\]+)"/g))
    if (!Object.hasOwn(ajv.formats, name)) ajv.addFormat(name, true);
}

/** Zod's patterns are written for JavaScript without the `u` flag, and Pydantic's for Python or Rust. */
export const patternEngine = Object.assign(
  (pattern: string): RegExp => {
    const [, flags = '', rest = ''] = /^(?:\(\?([ims]+)\))?([\s\S]*)$/.exec(pattern) ?? [];
    const source = rest.replace(/\\[\s\S]|\(\?P</g, (token) => PYTHON_SPELLINGS.get(token) ?? token);
    try {
      return new RegExp(source, `${flags}u`);
    } catch {
      return new RegExp(source, flags);
    }
  },
  { code: 'patternEngine' },
);

const PYTHON_SPELLINGS = new Map([
  ['(?P<', '(?<'],
  ['\\A', '^'],
  ['\\Z', '$'],
  ['\\z', '$'],
]);

/** In binary floating point, 19.99 / 0.01 is not quite 1,999. */
export function isMultipleOf(divisor: number, value: number): boolean {
  const quotient = value / divisor;
  return Math.abs(quotient - Math.round(quotient)) <= Math.max(1e-9, 4 * Number.EPSILON * Math.abs(quotient));
}
