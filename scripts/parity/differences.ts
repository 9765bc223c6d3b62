import type { RecordedRequest } from '../../packages/scripted-model/src/index.ts';
import type { SampleFile } from './sample-repository.ts';

export type ModelRequest = Pick<RecordedRequest, 'api' | 'model' | 'headers' | 'body'>;

/** By name, as the harness's page lists it, with a detail for the person who must explain it. */
export type Differences = Map<string, string>;

const CONTENT = /^(messages|input|contents|system|systemInstruction|instructions|tools)$/;
/** They differ between any two runs. */
const IDENTIFIERS = /^(metadata|client_metadata|prompt_cache_key|user|safety_identifier)$/;
/** They belong to one connection, or Node's `fetch` adds them to every request. */
const TRANSPORT_HEADERS =
  /^(host|connection|content-length|transfer-encoding|accept-encoding|keep-alive|accept-language|sec-fetch-mode)$/;
const HEADING = /^(#{1,4} .+|<[\w -]+>)$/;

/** What the model loses, or gets in another form, when the harness runs through the runtime. */
export function differencesOf(alone: ModelRequest, ours: ModelRequest, files: SampleFile[]): Differences {
  if (alone.api !== ours.api) return new Map([['api', `${alone.api} alone, and ${ours.api} here`]]);
  return new Map([
    ...toolDifferences(alone, ours),
    ...lostFiles(alone, ours, files, 'file'),
    ...settingDifferences(alone, ours),
    ...lostText(alone, ours, files),
    ...Object.keys(alone.headers)
      .filter((name) => !TRANSPORT_HEADERS.test(name) && !(name in ours.headers))
      .map((name) => [`header ${name}`, 'it is not forwarded'] as const),
  ]);
}

export function lostFiles(
  alone: ModelRequest,
  ours: ModelRequest,
  files: SampleFile[],
  label: string,
): Differences {
  const [before, after] = [JSON.stringify(alone.body), JSON.stringify(ours.body)];
  const lost = files.filter(({ marker }) => before.includes(marker) && !after.includes(marker));
  return new Map(lost.map(({ path }) => [`${label} ${path}`, 'it does not reach the model']));
}

/** The tools by name, wherever one of the four APIs puts them. */
export function toolsOf(value: unknown, tools = new Map<string, Record<string, unknown>>()): typeof tools {
  for (const [key, inner] of Object.entries(isObject(value) ? value : {})) {
    const listed = /^(tools|functionDeclarations)$/.test(key) && Array.isArray(inner) ? inner : [];
    for (const each of listed.filter(isObject)) {
      const tool = isObject(each.function) ? each.function : each;
      if (!tool.tools && !tool.functionDeclarations)
        tools.set(String(tool.name ?? tool.type ?? Object.keys(tool)), tool);
    }
    toolsOf(inner, tools);
  }
  return tools;
}

function toolDifferences(alone: ModelRequest, ours: ModelRequest): Differences {
  const [before, after] = [toolsOf(alone.body), toolsOf(ours.body)];
  const found: Differences = new Map();
  for (const name of after.keys())
    if (!before.has(name)) found.set(`extra tool ${name}`, 'it is offered only here');
  for (const [name, tool] of before) {
    const twin = after.get(name);
    if (!twin) found.set(`tool ${name}`, 'it is not offered');
    for (const parameter of twin
      ? parametersOf(tool).filter((each) => !parametersOf(twin).includes(each))
      : [])
      found.set(`parameter ${name}.${parameter}`, 'it is not offered');
  }
  return found;
}

function parametersOf(tool: Record<string, unknown>): string[] {
  const schema = tool.input_schema ?? tool.parameters ?? tool.parametersJsonSchema;
  return Object.keys((isObject(schema) && schema.properties) || {});
}

function settingDifferences(alone: ModelRequest, ours: ModelRequest): Differences {
  const settingsOf = ({ body, model }: ModelRequest): Map<string, string> => {
    const fields = Object.entries({ ...(body as object), model });
    return new Map(fields.filter(([key]) => !CONTENT.test(key) && !IDENTIFIERS.test(key)).flatMap(flatten));
  };
  const [before, after] = [settingsOf(alone), settingsOf(ours)];
  const changed = [...before.keys(), ...after.keys()].filter((key) => before.get(key) !== after.get(key));
  return new Map(
    changed.map((key) => [
      `setting ${key}`,
      `${before.get(key) ?? 'absent'} alone, and ${after.get(key) ?? 'absent'} here`,
    ]),
  );
}

function flatten([key, value]: [string, unknown]): [string, string][] {
  if (!isObject(value) || Array.isArray(value)) return [[key, JSON.stringify(value)]];
  return Object.entries(value).flatMap(([inner, each]) => flatten([`${key}.${inner}`, each]));
}

/** Lines of the prompt and of the tools' descriptions, by the heading that they stand under. */
function lostText(alone: ModelRequest, ours: ModelRequest, files: SampleFile[]): Differences {
  const kept = comparable(textsOf(ours.body, true).join('\n'));
  const offered = toolsOf(ours.body);
  const sections = [
    ...textsOf(alone.body, false).map((text) => ['prompt', text] as const),
    ...[...toolsOf(alone.body)]
      .filter(([name]) => offered.has(name))
      .map(([name, { description = '' }]) => [`description ${name}`, String(description)] as const),
  ];
  const found: Differences = new Map();
  for (const [label, text] of sections) {
    let name: string = label;
    for (const line of text.split('\n').map((each) => each.trim())) {
      if (HEADING.test(line))
        name = `${label} ${line.replace(/^#+ |[`<>]|\S*\/\S*/g, '')}`.replace(/\s+/g, ' ').trim();
      // The files are compared by their markers, since their framing may differ.
      const isOfFile = files.some(({ marker, path }) => line.includes(marker) || line.includes(path));
      if (!isOfFile && !kept.includes(comparable(line)))
        found.set(name, `${found.get(name) ?? 'these lines are missing:'}\n      ${line.slice(0, 160)}`);
    }
  }
  return found;
}

function textsOf(value: unknown, withTools: boolean): string[] {
  if (typeof value === 'string') return /\s/.test(value) ? [value] : [];
  return Object.entries(isObject(value) ? value : {})
    .filter(([key]) => !IDENTIFIERS.test(key) && (withTools || key !== 'tools'))
    .flatMap(([, inner]) => textsOf(inner, withTools));
}

/** Without paths, ids and times. */
function comparable(text: string): string {
  return text
    .replace(/[^\s<>"'`(]*[/\d][^\s<>"'`)]*/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}
