import { base64File, type Content, fileAt, textPart } from '../content.ts';
import type { Draft } from '../draft.ts';
import type { Fields } from '../fields.ts';

/** Blocks that hold blocks do so one level deep, in a tool's result at most. */
const MAX_DEPTH = 2;

/** The text and files of a block that is neither reasoning, a call nor a result. */
export function contentOf(block: Fields, draft: Draft, depth = 0): Content[] {
  const type = block.requiredString('type');
  const inner = (holder: Fields): Content[] => {
    if (depth === MAX_DEPTH) holder.refuse('content', 'is nested too deeply');
    return holder.parts('content').flatMap((each) => contentOf(each, draft, depth + 1));
  };
  const heading = (...keys: string[]): Content[] =>
    keys.flatMap((key) => block.string(key) || []).map(textPart);
  switch (type) {
    case 'text':
      return [textPart(block.requiredString('text'))];
    case 'image':
      return [fileOf(block.requiredObject('source'), 'image/*', draft)];
    case 'document': {
      const source = block.requiredObject('source');
      if (source.string('type') === 'content') return [...heading('title', 'context'), ...inner(source)];
      if (source.string('type') === 'text')
        return [...heading('title', 'context'), textPart(source.requiredString('data'))];
      return [...heading('context'), fileOf(source, 'application/pdf', draft, block.string('title'))];
    }
    case 'search_result':
      return [...heading('title', 'source'), ...inner(block)];
    case 'tool_reference':
      return [textPart(`The tool ${block.requiredString('tool_name')} is available.`)];
    case 'compaction':
      return block.string('content')
        ? heading('content')
        : [draft.omit('an encrypted summary of the history')];
    default:
      return [draft.omit(`a block of the type ${type}`)];
  }
}

function fileOf(source: Fields, mediaType: string, draft: Draft, filename?: string): Content {
  const type = source.requiredString('type');
  if (type === 'url') return fileAt(source, 'url', mediaType, filename);
  if (type !== 'base64') return draft.omit('a file that the vendor stores');
  return base64File(source.requiredString('media_type'), source.requiredString('data'), filename);
}
