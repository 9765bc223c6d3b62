import { z } from 'zod';
import { TimeSchema } from '../common.ts';
import type { Route } from '../routes.ts';
import { TenantIdSchema } from './access-schemas.ts';

const SignInLinkSchema = z
  .object({
    path: z
      .string()
      .describe(
        "Goes after the server's address. The secret is in its fragment, which a browser never sends.",
      ),
    secret: z.string().describe('What the console sends to sign in. It works once.'),
    expiresAt: TimeSchema.describe('When it stops working, if it has not been used.'),
  })
  .meta({ id: 'SignInLink', description: 'A link that signs one browser in to the console.' });
export type SignInLink = z.infer<typeof SignInLinkSchema>;

const SignInRequestSchema = z
  .strictObject({ secret: z.string().min(1).max(256).describe('The secret of a sign-in link.') })
  .meta({ id: 'SignInRequest', description: 'A sign-in link to use up.' });

const SignInSchema = z
  .object({
    pageKey: z
      .string()
      .describe(
        'Sent as `Authorization: Bearer <pageKey>`. It is valid only with the cookie, and the cookie only with it.',
      ),
    expiresAt: TimeSchema.describe('When the browser must sign in again.'),
  })
  .meta({
    id: 'SignIn',
    description: 'The half of a sign-in that the page keeps. The other half is a cookie.',
  });

const SignInStatusSchema = z
  .object({
    caller: z
      .object({
        tenant: TenantIdSchema.describe('Whose records it reaches.'),
        admin: z.boolean().describe('Whether it may run the deployment.'),
        via: z
          .enum(['sign-in', 'key', 'other'])
          .describe("`other` is `--no-auth`, or the application's own authentication."),
      })
      .optional()
      .describe('Absent if the request has no credential that the console can use.'),
  })
  .meta({ id: 'SignInStatus', description: 'Who is asking.' });
export type SignInStatus = z.infer<typeof SignInStatusSchema>;

const shared = { tag: 'Access', path: '/v1/sign-in' } as const;

export const SIGN_IN_ROUTES = {
  createSignInLink: {
    ...shared,
    method: 'POST',
    path: '/v1/sign-in/links',
    summary: 'Make a link that signs in to the console',
    description:
      "The browser that opens it acts as the caller's key. It works once, within 15 minutes, and not after a restart. A key has at most 20 unused links: one more ends the oldest.",
    status: 201,
    reply: SignInLinkSchema,
  },
  signIn: {
    ...shared,
    method: 'POST',
    summary: 'Sign a browser in',
    description:
      'Uses up a link and sets an HttpOnly cookie, for 30 days or until the key is revoked. Pages of other origins are refused.',
    public: true,
    body: SignInRequestSchema,
    status: 201,
    reply: SignInSchema,
    errors: ['UNAUTHENTICATED', 'FORBIDDEN'],
  },
  getSignIn: {
    ...shared,
    method: 'GET',
    summary: 'Ask who the caller is',
    description: 'Answers with no `caller` where another route would refuse the credential.',
    public: true,
    status: 200,
    reply: SignInStatusSchema,
  },
  signOut: {
    ...shared,
    method: 'DELETE',
    summary: 'Sign a browser out',
    description:
      'Ends its sign-in and its event streams. Executions go on. For any other caller it changes nothing.',
    neverLimited: true,
    status: 204,
  },
} as const satisfies Record<string, Route>;
