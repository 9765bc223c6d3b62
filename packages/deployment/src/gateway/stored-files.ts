import { type Body, isBody } from './formats/format.ts';

/** The fields that name a file, or a store of files, in the key's account. */
const REFERENCE = /^(file_ids?|vector_store_ids|container|file_?uri|file_?search_?store_?names)$/i;
/** The only fields that are entered, so that a tool's arguments, results and schema may use those names. */
const CONTAINER =
  /^(messages|input|output|contents?|parts|source|file|file_?data|system(_?instruction)?|function_?response|generate_?content_?request|tools|container|file_?search|input_image_mask)$/i;

/** The first field by which a call would read what is stored in the key's account, which all tenants share. */
export function storedFileFieldIn(body: Body): string | undefined {
  const pending = [body];
  for (const item of pending) {
    for (const [field, value] of Object.entries(item)) {
      const isArguments =
        field === 'input' && typeof item.type === 'string' && item.type.endsWith('tool_use');
      for (const child of isArguments ? [] : [value].flat()) {
        if (typeof child === 'string' && child && REFERENCE.test(field)) return field;
        if (isBody(child) && CONTAINER.test(field)) pending.push(child);
      }
    }
  }
  return undefined;
}
