import { z } from 'zod';

/** Where each vendor renews a token, and the public id by which it knows the harness that signed in. */
export const ISSUERS = {
  anthropic: {
    url: 'https://platform.claude.com/v1/oauth/token',
    clientId: '9d1c250a-e61b-44d9-88ed-5944d1962f5e',
    encoding: 'json',
  },
  codex: {
    url: 'https://auth.openai.com/oauth/token',
    clientId: 'app_EMoamEEZ73f0CkXaXp7hrann',
    encoding: 'form',
  },
  // "Sign in with ChatGPT" gives each installation an id of its own.
  chatgpt: { url: 'https://auth.openai.com/api/accounts/oauth/token', clientId: '', encoding: 'form' },
};

export const RenewedSchema = z.object({
  access_token: z.string().min(1),
  refresh_token: z.string().min(1).optional().catch(undefined),
  id_token: z.string().min(1).optional().catch(undefined),
  expires_in: z.number().optional().catch(undefined),
  refresh_token_expires_in: z.number().optional().catch(undefined),
});
type Renewed = z.infer<typeof RenewedSchema>;

/** A subscription's token in a credential file. Its vendor retires a refresh token once it has been used. */
export interface Token {
  issuer: keyof typeof ISSUERS;
  /** The refresh token, and whatever else this sign-in adds to a request for renewal. */
  parameters: { refresh_token: string } & Record<string, string>;
  /** In milliseconds since 1970. */
  expiresAt: number;
  /** True when the file holds credentials of other vendors too, which a failure of this one must not block. */
  hasOthers?: boolean;
  /** Both change the file's parsed content. */
  store(renewed: Renewed): void;
  removeRefreshToken(): void;
}

type Content = Record<string, unknown>;

const HOUR_SECONDS = 3600;
const CODEX_RENEWS_AFTER_MS = 8 * 24 * HOUR_SECONDS * 1000;
const text = z.string().min(1);

/** Unlike a parse, it leaves the object itself, so that a change keeps the fields that are not known here. */
function fits<Shape>(schema: z.ZodType<Shape>, value: unknown): value is Shape & Content {
  return schema.safeParse(value).success;
}

function timeIn(seconds = HOUR_SECONDS): number {
  return Date.now() + seconds * 1000;
}

const ClaudeCodeToken = z.object({ refreshToken: text, expiresAt: z.number(), clientId: text.optional() });

function ofClaudeCode({ claudeAiOauth: saved }: Content): Token[] {
  if (!fits(ClaudeCodeToken, saved)) return [];
  const token: Token = {
    issuer: 'anthropic',
    parameters: { refresh_token: saved.refreshToken, ...(saved.clientId && { client_id: saved.clientId }) },
    expiresAt: saved.expiresAt,
    store: ({ access_token, refresh_token = saved.refreshToken, expires_in, refresh_token_expires_in }) =>
      Object.assign(saved, {
        accessToken: access_token,
        refreshToken: refresh_token,
        expiresAt: timeIn(expires_in),
        ...(refresh_token_expires_in && { refreshTokenExpiresAt: timeIn(refresh_token_expires_in) }),
      }),
    removeRefreshToken: () => Object.assign(saved, { refreshToken: null }),
  };
  return [token];
}

const CodexToken = z.object({ access_token: text, refresh_token: text });

function ofCodex(content: Content): Token[] {
  const saved = content.tokens;
  if (!fits(CodexToken, saved)) return [];
  const token: Token = {
    issuer: 'codex',
    parameters: { refresh_token: saved.refresh_token },
    expiresAt:
      expiryOf(saved.access_token) ?? Date.parse(String(content.last_refresh)) + CODEX_RENEWS_AFTER_MS,
    store({ access_token, refresh_token = saved.refresh_token, id_token = saved.id_token }) {
      Object.assign(saved, { access_token, refresh_token, id_token });
      content.last_refresh = new Date().toISOString();
    },
    removeRefreshToken: () => Object.assign(saved, { refresh_token: '' }),
  };
  return [token];
}

function expiryOf(jwt: string): number | undefined {
  try {
    const { exp } = JSON.parse(Buffer.from(jwt.split('.')[1] ?? '', 'base64url').toString());
    return typeof exp === 'number' ? exp * 1000 : undefined;
  } catch {
    return undefined;
  }
}

const VendorToken = z.object({ refresh: text, expires: z.number(), clientId: text.optional() });

/** Pi and OpenCode keep one entry for each vendor, under their own names for them. */
function byVendor(issuers: Record<string, Token['issuer']>): (content: Content) => Token[] {
  return (content) =>
    Object.entries(issuers).flatMap(([vendor, issuer]): Token[] => {
      const saved = content[vendor];
      if (!fits(VendorToken, saved)) return [];
      const token: Token = {
        issuer,
        parameters: {
          refresh_token: saved.refresh,
          ...(saved.clientId && { client_id: saved.clientId }),
          ...(issuer === 'chatgpt' && { resource: 'https://api.openai.com/v1' }),
        },
        expiresAt: saved.expires,
        hasOthers: Object.keys(content).length > 1,
        store: ({ access_token, refresh_token = saved.refresh, expires_in }) =>
          Object.assign(saved, { access: access_token, refresh: refresh_token, expires: timeIn(expires_in) }),
        removeRefreshToken: () => Object.assign(saved, { refresh: '' }),
      };
      return [token];
    });
}

/** By the file's path under a home. Gemini CLI is absent, since Google's refresh token stays valid when it is used. */
const READERS = new Map([
  ['.claude/.credentials.json', ofClaudeCode],
  ['.codex/auth.json', ofCodex],
  ['.pi/agent/auth.json', byVendor({ anthropic: 'anthropic', 'openai-codex': 'codex', openai: 'chatgpt' })],
  ['.local/share/opencode/auth.json', byVendor({ openai: 'codex' })],
]);

export function isRenewable(path: string): boolean {
  return READERS.has(path);
}

/** The tokens of a credential file that the runtime renews, and the file's text after changes to them. */
export function readTokens(path: string, fileText: string): { tokens: Token[]; text(): string } {
  const read = READERS.get(path);
  const content = read && parseObject(fileText);
  const tokens = content ? read(content) : [];
  return { tokens, text: () => (tokens.length > 0 ? JSON.stringify(content) : fileText) };
}

/** A file that is not JSON is left for its harness to complain of. */
function parseObject(fileText: string): Content | undefined {
  try {
    return z.record(z.string(), z.unknown()).parse(JSON.parse(fileText));
  } catch {
    return undefined;
  }
}
