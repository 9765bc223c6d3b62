import { type Artifact, ProtocolError } from '@harness-runtime/protocol';
import { DEPLOYMENT_ROUTES, type UploadedFile, type UsageQuery } from '@harness-runtime/protocol/deployment';
import { type Methods, methodsOf } from './derived-methods.ts';
import { connectToPort, holdSession, type PortConnection } from './port-connection.ts';
import type { Call, RequestOptions, Transport } from './transport.ts';

export interface DownloadOptions extends RequestOptions {
  /** Asks for these bytes alone. `end` is included, and is the last byte if absent. */
  range?: { start: number; end?: number | undefined } | undefined;
}

/** A download resolves when its reply begins. Read or cancel the body, which holds the connection until then. */
export interface DeploymentApi extends Methods<typeof DEPLOYMENT_ROUTES> {
  /** `name` is its name in the workspace; a `File` has its own. It is not sent again after a lost connection. */
  uploadFile(file: Blob, options?: RequestOptions & { name?: string | undefined }): Promise<UploadedFile>;
  downloadArtifact(
    artifact: Artifact | Pick<Artifact, 'executionId' | 'name'>,
    options?: DownloadOptions,
  ): Promise<Response>;
  downloadPatch(executionId: string, options?: RequestOptions): Promise<Response>;
  downloadConversationPatch(conversationId: string, options?: RequestOptions): Promise<Response>;
  downloadWorkspaceFile(conversationId: string, path: string, options?: DownloadOptions): Promise<Response>;
  downloadArchive(conversationId: string, options?: RequestOptions): Promise<Response>;
  /** The report of `getUsage`, as CSV. */
  downloadUsage(query?: Omit<UsageQuery, 'format'>, options?: RequestOptions): Promise<Response>;
  /** Opens a TCP connection to a server that the conversation's agent runs. */
  connectToPort(conversationId: string, port: number, options?: RequestOptions): Promise<PortConnection>;
  /** Keeps the conversation's live session from its idle limit until the signal aborts or the server is lost. */
  holdSession(conversationId: string, options?: RequestOptions): Promise<{ ended: Promise<void> }>;
  /** In Prometheus's text format. */
  getMetrics(options?: RequestOptions): Promise<Response>;
}

type Operation = keyof typeof DEPLOYMENT_ROUTES;

export function deploymentApi(transport: Transport): DeploymentApi {
  const download = (
    name: Operation,
    call: Omit<Call, 'route'>,
    { signal, range }: DownloadOptions = {},
  ): Promise<Response> => {
    const headers = range && { range: `bytes=${range.start}-${range.end ?? ''}` };
    return transport.download({ route: DEPLOYMENT_ROUTES[name], ...call, headers, signal });
  };

  return {
    ...methodsOf(DEPLOYMENT_ROUTES, transport),
    uploadFile: async (file, { name, signal } = {}) =>
      transport.request({
        route: DEPLOYMENT_ROUTES.uploadFile,
        body: formOf(file, name),
        once: true,
        signal,
      }),
    downloadArtifact: async (artifact, options) => download('downloadArtifact', addressOf(artifact), options),
    downloadPatch: (id, options) => download('downloadPatch', { parameters: { id } }, options),
    downloadConversationPatch: (id, options) =>
      download('downloadConversationPatch', { parameters: { id } }, options),
    downloadWorkspaceFile: (id, path, options) =>
      download('downloadWorkspaceFile', { parameters: { id, path } }, options),
    downloadUsage: (query, options) => download('getUsage', { query: { ...query, format: 'csv' } }, options),
    connectToPort: (id, port, options) => connectToPort(transport, id, port, options),
    holdSession: (id, options) => holdSession(transport, id, options),
    getMetrics: (options) => download('getMetrics', {}, options),
    downloadArchive: (id, options) => download('downloadArchive', { parameters: { id } }, options),
  };
}

function formOf(file: Blob, given: string | undefined): FormData {
  const name = given ?? (file instanceof File ? file.name : undefined);
  if (!(file instanceof Blob) || !name) {
    throw new ProtocolError('VALIDATION_ERROR', 'An upload takes a File, or a Blob and the option `name`.');
  }
  const form = new FormData();
  form.set('file', file, name);
  return form;
}

/** A `uri` of another server is never fetched, since the key would go with the request. */
function addressOf({
  executionId,
  name,
  uri,
}: Pick<Artifact, 'executionId' | 'name' | 'uri'>): Omit<Call, 'route'> {
  if (uri === undefined) return { parameters: { id: executionId, path: name } };
  if (uri.startsWith(`/v1/executions/${executionId}/files/`)) return { path: uri };
  throw new ProtocolError(
    'VALIDATION_ERROR',
    `The artifact ${JSON.stringify(name)} is not a file of this server. Fetch its uri yourself.`,
  );
}
