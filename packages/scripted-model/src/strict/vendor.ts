import type { IncomingHttpHeaders } from 'node:http';
import { HttpError } from '../model-call.ts';

export class VendorRefusal extends HttpError {}

export interface Received {
  body: unknown;
  headers: IncomingHttpHeaders;
  /** Without the query. */
  path: string;
}

/** What a request asks of the model's reasoning. */
export interface Thinking {
  /** The reply holds its text. Otherwise it holds only a signature. */
  isShown: boolean;
  /** The model thinks before every call, whatever the script says. */
  isAlways?: boolean;
  /** The model does not think, whatever the script says. */
  isOff?: boolean;
}

/** Throws the vendor's refusal of the request, if it has one. */
export type Vendor = (received: Received) => Thinking;
