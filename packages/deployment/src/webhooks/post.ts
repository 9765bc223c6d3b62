import { request as requestHttp } from 'node:http';
import { request as requestHttps } from 'node:https';
import type { CreatedWebhook, WebhookDelivery, WebhookFailure } from '@harness-runtime/protocol/deployment';
import { Webhook } from 'standardwebhooks';
import type { Lease } from '../leadership.ts';
import { PrivateAddressError, publicOnly } from '../public-lookup.ts';

export interface PostOptions {
  allowPrivateTargets: boolean;
  timeoutMs: number;
  lease: Lease;
}

/** Makes one attempt, and gives the reason if it failed. */
export async function post(
  webhook: CreatedWebhook,
  delivery: WebhookDelivery,
  options: PostOptions,
): Promise<WebhookFailure | undefined> {
  const failure = (message: string): WebhookFailure => ({ time: new Date().toISOString(), message });
  try {
    const status = await send(webhook, delivery, options);
    if (status >= 200 && status < 300) return undefined;
    const hint = status >= 300 && status < 400 ? ' Redirects are not followed.' : '';
    return { ...failure(`The receiver answered ${status}.${hint}`), status };
  } catch (error) {
    if (error instanceof PrivateAddressError) return failure(error.message);
    // Only the code, since a message may name addresses of the server's own network.
    const { code = 'unknown error' } = error as NodeJS.ErrnoException;
    return failure(
      code === 'ABORT_ERR'
        ? `The receiver did not answer within ${options.timeoutMs} ms.`
        : `The receiver could not be reached: ${code}.`,
    );
  }
}

async function send(
  { url, secret }: CreatedWebhook,
  { id, payload }: WebhookDelivery,
  { allowPrivateTargets, timeoutMs, lease }: PostOptions,
): Promise<number> {
  const target = new URL(url);
  const lookup = allowPrivateTargets ? undefined : publicOnly(target.hostname);
  const body = JSON.stringify(payload);
  const now = new Date();
  const headers = {
    'content-type': 'application/json',
    'user-agent': 'harness-runtime',
    'webhook-id': id,
    'webhook-timestamp': Math.floor(now.getTime() / 1000),
    'webhook-signature': new Webhook(secret).sign(id, now, body),
  };
  const request = target.protocol === 'https:' ? requestHttps : requestHttp;
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  const timer = setTimeout(abort, timeoutMs);
  lease.ended.addEventListener('abort', abort);
  try {
    return await new Promise((resolve, reject) => {
      // With no shared agent, no pooled socket or proxy gets round `lookup`.
      request(target, { method: 'POST', headers, agent: false, lookup, signal: stop.signal })
        .on('response', (response) => {
          resolve(response.statusCode ?? 0);
          response.destroy();
        })
        .on('error', reject)
        .on('close', () => reject(Object.assign(new Error('closed'), { code: 'ECONNRESET' })))
        .end(body);
    });
  } finally {
    clearTimeout(timer);
    lease.ended.removeEventListener('abort', abort);
  }
}
