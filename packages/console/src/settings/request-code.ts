import { type Config, ROUTES, type StartExecutionRequest, type Workspace } from '@harness-runtime/protocol';

/** Without a `conversationId`, the code makes a conversation first, in `workspace`. */
export type CodeRequest = Omit<StartExecutionRequest, 'conversationId'> & {
  conversationId?: string | undefined;
  workspace?: Workspace | undefined;
};

const HIDDEN = 'REDACTED';

export function asCurl(request: CodeRequest, baseUrl: string): string {
  const { conversationId, workspace, ...start } = withoutSecrets(request);
  const post = (path: string, body: string): string =>
    [
      `curl -sS ${shellQuoted(baseUrl + path)}`,
      '-H "Authorization: Bearer $HARNESS_API_KEY"',
      "-H 'Content-Type: application/json'",
      `--data-raw ${body}`,
    ].join(' \\\n  ');
  if (conversationId)
    return post(ROUTES.startExecution.path, shellQuoted(json({ conversationId, ...start })));

  const create = post(ROUTES.createConversation.path, shellQuoted(json({ workspace }, 0)));
  const body = `'{\n  "conversationId": "'"$CONVERSATION"${shellQuoted(`",${json(start).slice(1)}`)}`;
  return [
    `CONVERSATION=$(${create} \\\n  | grep -o '"id":"[^"]*"' | head -n 1 | cut -d '"' -f 4)`,
    post(ROUTES.startExecution.path, body),
  ].join('\n\n');
}

export function asTypeScript(request: CodeRequest, baseUrl: string): string {
  const { workspace, ...start } = withoutSecrets(request);
  const first = start.conversationId
    ? ''
    : `const conversation = await client.createConversation(${workspace ? json({ workspace }, 0) : ''});\n`;
  const fields = json(start).slice(2, -2);
  return `import { createClient } from "@harness-runtime/sdk";

const client = createClient({ baseUrl: ${json(baseUrl)}, apiKey: process.env.HARNESS_API_KEY });
${first}const execution = await client.run({
${first && '  "conversationId": conversation.id,\n'}${fields},
  // Calls that the policy asks about are denied until you add onApproval.
});
console.log(execution.state, execution.error?.message ?? execution.finalOutput);`;
}

/** The idempotency key goes too, or running the code would only give back the first execution. */
function withoutSecrets({ idempotencyKey: _key, ...request }: CodeRequest): CodeRequest {
  const { config, workspace } = request;
  const servers = Object.entries(config?.mcpServers ?? {}).map(([name, each]) => [name, hideServer(each)]);
  return {
    ...request,
    ...(config?.mcpServers && { config: { ...config, mcpServers: Object.fromEntries(servers) } }),
    ...(workspace &&
      'git' in workspace && {
        workspace: {
          git: {
            ...workspace.git,
            url: workspace.git.url.replace(/^(https?:\/\/)[^/]*@/i, `$1${HIDDEN}@`),
            ...(workspace.git.credentials && { credentials: { username: HIDDEN, password: HIDDEN } }),
          },
        },
      }),
  };
}

function hideServer(server: NonNullable<Config['mcpServers']>[string]): object {
  const hide = ([field, value]: [string, unknown]): unknown => {
    if (field === 'type' || field === 'command' || value === undefined) return value;
    if (Array.isArray(value)) return value.map(() => HIDDEN);
    if (typeof value !== 'string')
      return Object.fromEntries(Object.keys(value ?? {}).map((k) => [k, HIDDEN]));
    return URL.canParse(value) ? `${new URL(value).origin}/${HIDDEN}` : HIDDEN;
  };
  return Object.fromEntries(Object.entries(server).map((entry) => [entry[0], hide(entry)]));
}

/** Characters that a terminal would obey, or that would disguise the code, are written as escapes. */
function json(value: unknown, indent = 2): string {
  return JSON.stringify(value, null, indent).replace(
    /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

function shellQuoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
