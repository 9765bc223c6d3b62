import { type ListedModel, readModelList } from '@harness-runtime/formats/internal';
import { z } from 'zod';

const MAX_MODELS = 1000;
/** No execution can name a longer one. */
const MAX_NAME_LENGTH = 256;
/** It holds whole any secret that begins in the part that is shown. */
const MAX_SAID_LENGTH = 16 * 2 ** 10;

const ErrorBody = z.object({ error: z.object({ message: z.string() }) });

export interface RawModels {
  list: string;
}

/** The models in an endpoint's reply, or else the message of its error. Either is small, whatever the reply. */
export function readModels({ list }: RawModels): { models?: ListedModel[] | undefined; said: string } {
  let reply: unknown;
  try {
    reply = JSON.parse(list);
  } catch {
    return { said: '' };
  }
  const models = readModelList(reply)
    ?.filter(({ id }) => id.length <= MAX_NAME_LENGTH)
    .slice(0, MAX_MODELS)
    .map((model) => ({ ...model, name: model.name?.slice(0, MAX_NAME_LENGTH) }));
  return { models, said: ErrorBody.safeParse(reply).data?.error.message.slice(0, MAX_SAID_LENGTH) ?? '' };
}
