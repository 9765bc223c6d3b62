import { ADMIN_KEY } from './server.ts';
import { confine, sampler, toJson } from './values.ts';

const CONTENT_TYPES = [
  'text/plain',
  'multipart/form-data',
  'multipart/form-data; boundary=x',
  ';',
  'a/b; c="',
];
const ACCEPTED = ['text/event-stream', 'text/csv', 'application/xml'];
const FURTHER_HEADERS = ['x-request-id', 'cookie', 'authorization', 'content-encoding', 'if-range', 'origin'];

const asText = (value) => (typeof value === 'string' ? value : toJson(value).slice(0, 1000));
/** A lone surrogate travels as the bytes that it would have, which are not UTF-8. */
const encode = (text) => encodeURIComponent(text.toWellFormed()).replaceAll('%EF%BF%BD', '%ED%A0%80');
const asHeader = (text) => text.replace(/[^ -~\xa0-\xff]/g, '?');

/** A request for an operation. `fault` says how its JSON body misses the document, if it does. */
export function generateRequest({ dice, api, operation, records, server, oddness }) {
  const { pick, chance } = dice;
  const { sample, text } = sampler(dice, api, records.known, oddness);
  const key = chance(oddness) ? pick(records.keys) : ADMIN_KEY;
  const headers = { authorization: `Bearer ${key}` };
  const query = [];
  let { path } = operation;
  for (const { name, in: place, required, schema } of operation.parameters ?? []) {
    if (!required && !chance(0.3)) continue;
    const owner = place === 'path' && name !== 'path' ? path.split(`/{${name}}`)[0].split('/').at(-1) : name;
    const value = asText(sample(schema, owner));
    // An empty segment would name another route.
    if (place === 'path') path = path.replace(`{${name}}`, encode(value) || '%');
    else if (place === 'query') query.push(`${name}=${encode(value)}`);
    else headers[name] = asHeader(value);
  }
  if (chance(oddness / 2)) query.push(`${pick(['token', 'limit', encode(text())])}=${encode(text())}`);
  if (chance(oddness / 2)) headers[pick(FURTHER_HEADERS)] = asHeader(text());
  if (chance(0.25)) headers.accept = pick(ACCEPTED);
  const request = { method: operation.method, target: [path, query.join('&')].join('?'), headers };

  const content = operation.requestBody?.content;
  if (!content) return request;
  if (chance(oddness)) headers['content-type'] = pick(CONTENT_TYPES);
  const json = content['application/json'];
  if (!json) {
    const part = `name="${chance(oddness) ? text() : 'file'}"; filename="${text()}"`;
    const type = chance(oddness) ? text() : 'text/plain';
    const body = `--x\r\nContent-Disposition: form-data; ${part}\r\nContent-Type: ${type}\r\n\r\n${text()}\r\n--x--\r\n`;
    headers['content-type'] ??= 'multipart/form-data; boundary=x';
    return { ...request, body: chance(oddness) ? body.slice(0, -pick([3, 12, 60])) : body };
  }
  headers['content-type'] ??= 'application/json';
  const body = toJson(confine(sample(json.schema), server));
  if (chance(oddness / 2)) return { ...request, body: pick(['', body.slice(0, -1), Buffer.from([0xff, 0])]) };
  return { ...request, body, fault: api.faultOf(json.schema, JSON.parse(body)) };
}
