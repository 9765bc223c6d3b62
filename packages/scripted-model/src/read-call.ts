import { type Call, isTextSchema, type Tool } from '@harness-runtime/translation/internal/served';
import type { Entry, ModelCall, OfferedTool } from './model-call.ts';

type Message = Call['prompt'][number];
type Part = Exclude<Message['content'], string>[number];

/** Of the messages between Codex's agents, only a new task starts a turn. */
const NEWS_OF_AN_AGENT = /^Message Type: (?!NEW_TASK)/;
/** Gemini CLI offers these only in side requests, which play no script. */
const SIDE_TOOLS = ['googleSearch', 'urlContext'];

/** What a script needs to know of a request. */
export function modelCallOf({
  model,
  isStreamed,
  prompt,
  tools,
  vendorTools = [],
  responseFormat,
}: Call): ModelCall {
  const ofVendor = vendorTools.filter((name) => !SIDE_TOOLS.includes(name));
  return {
    model,
    stream: isStreamed,
    history: prompt.flatMap(entriesOf),
    tools: [...tools.map(offeredTool), ...ofVendor.map((name) => ({ name, parameters: [] }))],
    outputSchema: responseFormat?.type === 'json' ? (responseFormat.schema ?? {}) : undefined,
  };
}

function offeredTool({ name, declared, description, inputSchema }: Tool): OfferedTool {
  const isText = isTextSchema(inputSchema);
  return {
    name: declared?.name ?? name,
    namespace: declared?.namespace,
    description,
    parameters: isText ? undefined : Object.keys(inputSchema.properties ?? {}),
    wrapsText: isText && !declared,
  };
}

function entriesOf({ role, content }: Message): Entry[] {
  if (role === 'system') return [{ role, text: content }];
  const texts = content.map(textOf);
  return content.map(({ type }, index): Entry => {
    const text = texts[index] ?? '';
    if (type === 'tool-call') return { role: 'call', text };
    if (role === 'tool') return { role: 'result', text };
    // The heading of such a message may be a part of its own.
    const heading = texts[index - 1]?.endsWith('Payload:\n') ? texts[index - 1] : text;
    return { role: role === 'user' && NEWS_OF_AN_AGENT.test(heading ?? '') ? 'system' : role, text };
  });
}

function textOf(part: Part): string {
  if (part.type === 'text') return part.text;
  if (part.type === 'tool-call') return JSON.stringify(part.input);
  if (part.type !== 'tool-result' || part.output.type === 'execution-denied') return '';
  const { type, value } = part.output;
  if (type === 'content')
    return value.flatMap((each) => (each.type === 'text' ? [each.text] : [])).join('\n');
  return typeof value === 'string' ? value : JSON.stringify(value);
}
