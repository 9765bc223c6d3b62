import type { Call } from '../../neutral.ts';
import { base64File, type Content, fileAt, textPart, withCacheMark } from '../content.ts';
import type { Draft } from '../draft.ts';
import type { Fields } from '../fields.ts';
import { schemaAt } from '../schemas.ts';

const STORED_FILE = 'a file that the vendor stores';
const PDF = 'application/pdf';
/** How OpenAI's ciphertexts begin. */
const ENCRYPTED = 'gAAAAA';

/** The content of a message or of a result, in either OpenAI API. */
export function contentAt(holder: Fields, key: string, draft: Draft): Content[] {
  return holder.parts(key).map((part) => withCacheMark(contentOf(part, draft), part));
}

function contentOf(part: Fields, draft: Draft): Content {
  const type = part.string('type') ?? 'text';
  switch (type) {
    case 'text':
    case 'input_text':
    case 'output_text':
      return textPart(part.requiredString('text'));
    case 'refusal':
      return textPart(part.requiredString('refusal'));
    case 'encrypted_content': {
      // Codex passes a message between agents in this part. It is encrypted only if OpenAI's own model wrote it.
      const text = part.requiredString(type);
      return text.startsWith(ENCRYPTED) ? draft.omit('a message that OpenAI encrypted') : textPart(text);
    }
    case 'input_image':
    case 'image_url':
      if (part.get('file_id')) return draft.omit(STORED_FILE);
      if (typeof part.get('image_url') === 'string') return fileAt(part, 'image_url', 'image/*');
      return fileAt(part.requiredObject('image_url'), 'url', 'image/*');
    case 'input_file':
    case 'file':
      return fileOf(part.object('file') ?? part, draft);
    case 'input_audio': {
      if (part.get('audio_url')) return fileAt(part, 'audio_url', 'audio/*');
      const audio = part.requiredObject(type);
      const format = audio.requiredString('format');
      return base64File(`audio/${format === 'mp3' ? 'mpeg' : format}`, audio.requiredString('data'));
    }
    default:
      return draft.omit(`a part of the type ${type}`);
  }
}

function fileOf(file: Fields, draft: Draft): Content {
  const filename = file.string('filename');
  if (file.get('file_id')) return draft.omit(STORED_FILE);
  if (file.get('file_url')) return fileAt(file, 'file_url', PDF, filename);
  const data = file.requiredString('file_data');
  return data.startsWith('data:')
    ? fileAt(file, 'file_data', PDF, filename)
    : base64File(PDF, data, filename);
}

export function responseFormatOf(format: Fields | undefined): Call['responseFormat'] {
  const type = format?.requiredString('type');
  if (!format || type === 'text') return undefined;
  if (type === 'json_object') return { type: 'json' };
  if (type !== 'json_schema') format.refuse('type', 'must be text, json_object or json_schema');
  const details = format.object('json_schema') ?? format;
  return {
    type: 'json',
    schema: schemaAt(details, 'schema'),
    name: details.string('name'),
    description: details.string('description'),
  };
}
