import type { SIGN_IN_ROUTES } from '../../src/deployment/sign-in.ts';
import type { Example } from '../examples.ts';

export const SIGN_IN_EXAMPLES: Record<keyof typeof SIGN_IN_ROUTES, Example> = {
  createSignInLink: {
    reply: { path: '/#/sign-in/example', secret: 'example', expiresAt: '2026-12-25T09:45:00.000Z' },
  },
  signIn: {
    body: { secret: 'example' },
    reply: { pageKey: 'hrp_example', expiresAt: '2027-01-24T09:30:00.000Z' },
  },
  getSignIn: { reply: { caller: { tenant: 'acme', admin: false, via: 'sign-in' } } },
  signOut: {},
};
