import type { StreamEventDraft } from './event-schemas.ts';
import type { Citation, InputRequest, OutputItem } from './response-schemas.ts';

type ItemOf<Type> = Extract<OutputItem, { type: Type }>;
type FileReference = Omit<Citation, 'type' | 'start_index' | 'end_index'>;

/** A response is one JSON text, held in memory. In UTF-16 code units. */
const MAX_OUTPUT_LENGTH = 16 * 2 ** 20;
/** About what an item takes beyond its text. */
const ITEM_LENGTH = 200;

/** A message or a piece of reasoning that has begun and not ended. */
interface OpenText {
  type: 'message' | 'reasoning';
  place: { item_id: string; output_index: number };
  text: string;
  /** Its text is whole. */
  isSaid?: true;
}

/** Builds the `output` of one response, and tells each change as a stream event. Nothing that it has told changes. */
export class OutputBuilder {
  readonly #responseId: string;
  readonly #emit: (event: StreamEventDraft) => void;
  readonly #items: OutputItem[] = [];
  readonly #open = new Map<string, OpenText>();
  readonly #files: FileReference[] = [];
  #length = 0;

  constructor(responseId: string, emit: (event: StreamEventDraft) => void) {
    this.#responseId = responseId;
    this.#emit = emit;
  }

  get isFull(): boolean {
    return this.#length > MAX_OUTPUT_LENGTH;
  }

  items(): OutputItem[] {
    const items = [...this.#items];
    for (const open of this.#open.values()) items[open.place.output_index] = itemOf(open, 'in_progress');
    return items;
  }

  addText(type: OpenText['type'], messageId: string, delta: string): void {
    const key = `${type} ${messageId}`;
    const found = this.#open.get(key);
    const open = found && !found.isSaid ? found : this.#begin(type, key);
    open.text += delta;
    this.#length += delta.length;
    this.#emit(
      type === 'message'
        ? { type: 'response.output_text.delta', ...open.place, content_index: 0, delta }
        : { type: 'response.reasoning_summary_text.delta', ...open.place, summary_index: 0, delta },
    );
  }

  /** Files are known only when the turn is over, so the item stays open for their citations until another begins. */
  endMessage(messageId: string): void {
    const open = this.#open.get(`message ${messageId}`);
    if (open) open.isSaid = true;
  }

  addCall(call: Pick<ItemOf<'function_call'>, 'call_id' | 'name' | 'arguments'>): void {
    const item = { type: 'function_call', id: this.#nextId('fc'), status: 'completed', ...call } as const;
    const place = this.#add({ ...item, status: 'in_progress', arguments: '' });
    this.#length += call.arguments.length;
    this.#emit({ type: 'response.function_call_arguments.delta', ...place, delta: call.arguments });
    this.#emit({ type: 'response.function_call_arguments.done', ...place, arguments: call.arguments });
    this.#finish(place, item);
  }

  addCallOutput(result: Pick<ItemOf<'function_call_output'>, 'call_id' | 'status' | 'output'>): void {
    const item = { type: 'function_call_output', id: this.#nextId('fco'), ...result } as const;
    this.#length += result.output.length;
    this.#finish(this.#add({ ...item, status: 'in_progress', output: '' }), item);
  }

  addFile(file: FileReference): void {
    this.#files.push(file);
  }

  /** Ends all that is open, cites the files, and then puts the question if there is one. */
  close(question?: InputRequest): void {
    let last = [...this.#open.values()].findLast(({ type }) => type === 'message');
    if (!last && this.#files.length > 0) last = this.#begin('message', 'files');
    for (const [key, open] of this.#open) this.#end(key, open, open === last ? this.#files : []);
    if (!question) return;
    this.addText('message', 'question', question.prompt);
    for (const [key, open] of this.#open) this.#end(key, open);
    this.#finish(this.#add(question), question);
  }

  #begin(type: OpenText['type'], key: string): OpenText {
    const shell = { id: this.#nextId(type === 'message' ? 'msg' : 'rs'), status: 'in_progress' } as const;
    const place = this.#add(
      type === 'message'
        ? { type, ...shell, role: 'assistant', content: [] }
        : { type, ...shell, summary: [] },
    );
    this.#emit(
      type === 'message'
        ? { type: 'response.content_part.added', ...place, content_index: 0, part: textPart('', []) }
        : {
            type: 'response.reasoning_summary_part.added',
            ...place,
            summary_index: 0,
            part: summaryPart(''),
          },
    );
    const open = { type, place, text: '' };
    this.#open.set(key, open);
    return open;
  }

  #end(key: string, open: OpenText, files: FileReference[] = []): void {
    const { type, place, text } = open;
    const citations = files.map((file) => citationOf(file, text));
    this.#open.delete(key);
    if (type === 'reasoning') {
      const part = summaryPart(text);
      this.#emit({ type: 'response.reasoning_summary_part.done', ...place, summary_index: 0, part });
    } else {
      const inPart = { ...place, content_index: 0 };
      for (const [annotation_index, annotation] of citations.entries())
        this.#emit({
          type: 'response.output_text.annotation.added',
          ...inPart,
          annotation_index,
          annotation,
        });
      this.#emit({ type: 'response.output_text.done', ...inPart, text });
      this.#emit({ type: 'response.content_part.done', ...inPart, part: textPart(text, citations) });
    }
    this.#finish(place, itemOf(open, 'completed', citations));
  }

  /** The log marks no end of reasoning, so the next item ends it. */
  #add(item: OutputItem): OpenText['place'] {
    for (const [key, open] of this.#open) if (open.isSaid || open.type === 'reasoning') this.#end(key, open);
    const output_index = this.#items.push(item) - 1;
    this.#length += ITEM_LENGTH;
    this.#emit({ type: 'response.output_item.added', output_index, item });
    return { item_id: item.id, output_index };
  }

  #finish({ output_index }: OpenText['place'], item: OutputItem): void {
    this.#items[output_index] = item;
    this.#emit({ type: 'response.output_item.done', output_index, item });
  }

  #nextId(prefix: string): string {
    return `${this.#responseId.replace('resp', prefix)}_${this.#items.length}`;
  }
}

/** The response that holds a message. Nothing for an item of another type. */
export function responseIdOfMessage(itemId: string): string | undefined {
  return itemId.startsWith('msg_') ? itemId.replace('msg', 'resp').replace(/_\d+$/, '') : undefined;
}

function itemOf(
  { type, place, text }: OpenText,
  status: OutputItem['status'],
  citations: Citation[] = [],
): OutputItem {
  return type === 'message'
    ? { type, id: place.item_id, status, role: 'assistant', content: [textPart(text, citations)] }
    : { type, id: place.item_id, status, summary: [summaryPart(text)] };
}

function textPart(text: string, annotations: Citation[]): ItemOf<'message'>['content'][number] {
  return { type: 'output_text', text, annotations };
}

function summaryPart(text: string): ItemOf<'reasoning'>['summary'][number] {
  return { type: 'summary_text', text };
}

function citationOf(file: FileReference, text: string): Citation {
  const start = text.indexOf(file.filename);
  const [start_index, end_index] = start < 0 ? [0, 0] : [start, start + file.filename.length];
  return { type: 'container_file_citation', ...file, start_index, end_index };
}
