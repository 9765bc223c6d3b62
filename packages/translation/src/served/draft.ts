import { createHash } from 'node:crypto';
import type {
  LanguageModelV4Message,
  LanguageModelV4Prompt,
  LanguageModelV4ReasoningPart,
  LanguageModelV4TextPart,
  LanguageModelV4ToolCallPart,
  LanguageModelV4ToolResultOutput,
  LanguageModelV4ToolResultPart,
} from '@ai-sdk/provider';
import type { Call, Tool } from '../neutral.ts';
import { type Content, textPart } from './content.ts';
import type { Fields } from './fields.ts';

type AssistantPart = LanguageModelV4TextPart | LanguageModelV4ReasoningPart | LanguageModelV4ToolCallPart;
type Settings = Omit<Call, 'prompt' | 'tools' | 'omitted' | 'vendorTools'>;

const MAX_OMISSIONS = 32;
const MAX_OMISSION_LENGTH = 120;
const MAX_CACHE_KEY_LENGTH = 64;

/** The one name of a tool in a namespace. OpenAI puts a tool that has none in `functions`. */
export function joinedName(name: string, namespace: string | undefined): string {
  return !namespace || namespace === 'functions' ? name : `${namespace.replace(/__$/, '')}__${name}`;
}

/** A call that is being read. Parts that follow each other in one role become one message. */
export class Draft {
  readonly #prompt: LanguageModelV4Prompt = [];
  readonly #tools = new Map<string, Tool>();
  readonly #omitted = new Set<string>();
  readonly #vendorTools = new Set<string>();
  /** The name of the tool, by the id of each call of the newest reply that has no result yet. */
  readonly #open = new Map<string, string>();
  readonly #called = new Map<string, string>();
  readonly #answered = new Set<string>();
  #madeIds = 0;

  /** The APIs take images only from a user, so one in a system message stays where it is as the user's. */
  addSystem(part: Content): void {
    if (part.type === 'file') this.addUser(part);
    else if (part.text) {
      const { text: content, providerOptions } = part;
      this.#prompt.push({ role: 'system', content, ...(providerOptions && { providerOptions }) });
    }
  }

  addUser(part: Content): void {
    if (part.type === 'text' && !part.text) return;
    const last = this.#prompt.at(-1);
    if (last?.role === 'user') last.content.push(part);
    else this.#prompt.push({ role: 'user', content: [part] });
  }

  addAssistant(part: AssistantPart | Content): void {
    if (part.type === 'text' && !part.text) return;
    if (part.type === 'reasoning' && !part.text && !part.providerOptions) return;
    if (part.type === 'file') {
      this.omit("a file in the model's own message");
      return;
    }
    if (this.#prompt.at(-1)?.role !== 'assistant') {
      this.#prompt.push({ role: 'assistant', content: [] });
      this.#open.clear();
    }
    this.#last('assistant')?.content.push(part);
    if (part.type !== 'tool-call') return;
    this.#open.set(part.toolCallId, part.toolName);
    this.#called.set(part.toolCallId, part.toolName);
    this.#answered.delete(part.toolCallId);
  }

  addResult(part: LanguageModelV4ToolResultPart): void {
    this.#open.delete(part.toolCallId);
    this.#answered.add(part.toolCallId);
    const last = this.#last('tool');
    if (last) last.content.push(part);
    else this.#prompt.push({ role: 'tool', content: [part] });
  }

  /** A call with no id gets one from its place, so that every later request gives it the same. */
  callPart(id: string | undefined, toolName: string, input: unknown): LanguageModelV4ToolCallPart {
    return { type: 'tool-call', toolCallId: id || this.#newId(), toolName, input };
  }

  /** A result with no id answers the oldest open call of its tool. */
  resultPart(
    id: string | undefined,
    output: LanguageModelV4ToolResultOutput,
    name?: string,
  ): LanguageModelV4ToolResultPart {
    const toolCallId = id || this.#openCall(name) || this.#newId();
    const toolName = this.#called.get(toolCallId) ?? name ?? 'unknown';
    return { type: 'tool-result', toolCallId, toolName, output };
  }

  hasCall(id: string): boolean {
    return this.#called.has(id);
  }

  isAnswered(id: string): boolean {
    return this.#answered.has(id);
  }

  /** A tool that is declared again keeps its place, so that the prompt cache still holds. */
  addTool(tool: Omit<Tool, 'type'>): void {
    const name = this.toolName(tool.declared?.name ?? tool.name, tool.declared?.namespace);
    const declared =
      name === tool.name ? tool.declared : (tool.declared ?? { name: tool.name, kind: 'function' });
    this.#tools.set(name, defined({ type: 'function', ...tool, name, declared }));
  }

  /** The name in the neutral form. It gets a number if another tool's name and namespace join to the same. */
  toolName(name: string, namespace?: string): string {
    const joined = joinedName(name, namespace);
    for (let count = 1; ; count++) {
      const candidate = count === 1 ? joined : `${joined}_${count}`;
      const holder = this.#tools.get(candidate);
      if (!holder || (holder.declared?.name ?? holder.name) === name) return candidate;
    }
  }

  removeTool(name: string): void {
    this.#tools.delete(name);
  }

  keepTools(names: readonly string[]): void {
    const kept = new Set(names);
    for (const name of this.#tools.keys()) if (!kept.has(name)) this.#tools.delete(name);
  }

  omitTool(name: string): void {
    if (this.#vendorTools.size < MAX_OMISSIONS) this.#vendorTools.add(name.slice(0, MAX_OMISSION_LENGTH));
    this.omit(`the tool ${name}`);
  }

  /** Gives the text that tells the model of the gap. */
  omit(what: string): LanguageModelV4TextPart {
    const words = what.slice(0, MAX_OMISSION_LENGTH);
    if (this.#omitted.size < MAX_OMISSIONS) this.#omitted.add(words);
    return textPart(`[Left out: ${words}]`);
  }

  omitUnknownSettings(settings: Fields, known: ReadonlySet<string>): void {
    for (const key of settings.keys()) {
      const value = settings.value[key];
      const isOff = value === false || (Array.isArray(value) && value.length === 0);
      if (!known.has(key) && !isOff) this.omit(`the setting ${key}`);
    }
  }

  finish({ toolChoice, cacheKey, ...settings }: Settings): Call {
    // Vendors refuse a choice of a tool that is not there.
    const canChoose =
      toolChoice?.type === 'tool' ? this.#tools.has(toolChoice.toolName) : this.#tools.size > 0;
    if (!canChoose && toolChoice?.type === 'tool') this.omit(`the choice of the tool ${toolChoice.toolName}`);
    const isLong = cacheKey !== undefined && cacheKey.length > MAX_CACHE_KEY_LENGTH;
    return defined({
      ...settings,
      prompt: this.#prompt,
      tools: [...this.#tools.values()],
      toolChoice: canChoose ? toolChoice : undefined,
      cacheKey: isLong ? digestOf(cacheKey) : cacheKey,
      omitted: [...this.#omitted],
      vendorTools: this.#vendorTools.size > 0 ? [...this.#vendorTools] : undefined,
    });
  }

  #last<Role extends LanguageModelV4Message['role']>(
    role: Role,
  ): (LanguageModelV4Message & { role: Role }) | undefined {
    const last = this.#prompt.at(-1);
    return last?.role === role ? (last as LanguageModelV4Message & { role: Role }) : undefined;
  }

  #openCall(name: string | undefined): string | undefined {
    for (const [id, toolName] of this.#open) if (!name || toolName === name) return id;
    return undefined;
  }

  #newId(): string {
    return `call_unnamed_${++this.#madeIds}`;
  }
}

export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

function defined<Value extends object>(value: Value): Value {
  return Object.fromEntries(Object.entries(value).filter(([, field]) => field !== undefined)) as Value;
}
