import { z } from 'zod';
import { withinTime } from '../within-time.ts';
import { fetchThrough } from '../worker/fetch.ts';
import { type AgentTool, defineTool, type Outcome, type ToolContext } from './tool.ts';

const MAX_PAGE_BYTES = 2 * 2 ** 20;
const TIMEOUT_MS = 30_000;
const TEXT_TYPE = /^$|^text\/|json|xml|javascript|yaml/i;

export function fetchTool({ worker, maxOutputLength }: ToolContext): AgentTool {
  async function fetchPage(url: string, offset: number, signal: AbortSignal): Promise<Outcome> {
    const response = await fetchThrough(worker, MAX_PAGE_BYTES)(url, { signal });
    const { status, headers } = response;
    const type = headers.get('content-type') ?? '';
    const location = status >= 300 && status < 400 ? headers.get('location') : null;
    if (location !== null || !TEXT_TYPE.test(type)) {
      await response.body?.cancel();
      if (location === null) throw new Error(`The answer (status ${status}) is ${type}, which is not text.`);
      // The next address is a call of its own, so that the policy judges it.
      return { output: `It redirects to ${URL.parse(location, url) ?? location}. Fetch that to go on.` };
    }
    const body = await response.text();
    const text = /html/i.test(type) ? await textOfHtml(body) : body;
    const end = offset + maxOutputLength;
    const page = text.slice(offset, end) + (end < text.length ? `\n[Go on with offset ${end}.]` : '');
    return response.ok ? { output: page } : { output: `Status ${status}.\n${page}`, failed: true };
  }

  return defineTool({
    kind: 'fetch',
    description: 'Gets a web page as text. For a long one, offset is the character to start at.',
    inputSchema: z.object({
      url: z.string().regex(/^https?:\/\//, 'Give a URL that begins with http:// or https://'),
      offset: z.int().min(0).optional(),
    }),
    prepare: (input) => ({
      input,
      run: ({ signal }) =>
        fetchPage(input.url, input.offset ?? 0, AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)])),
    }),
  });
}

async function textOfHtml(html: string): Promise<string> {
  const { convert } = await import('html-to-text');
  const options = {
    wordwrap: false as const,
    limits: { maxDepth: 100 },
    selectors: [{ selector: 'img', format: 'skip' }],
  };
  return withinTime(
    () => convert(html, options),
    'The page is too intricate to turn into text. Download it with the shell.',
  );
}
