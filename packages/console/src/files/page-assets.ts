import { dataUrlOf, MIB, readHead } from './bytes.ts';
import { resolvePath } from './paths.ts';
import type { WorkspaceFile } from './tree.ts';

export const MAX_ASSETS = 100;
export const MAX_ASSET_BYTES = 20 * MIB;

const STYLE_URL =
  /url\(\s*(?:"([^"\n]*)"|'([^'\n]*)'|([^\s"'()]+))\s*\)|@import\s*(?:"([^"\n]*)"|'([^'\n]*)')/g;
const MODULE_IMPORT = /\b((?:from|import)\s*(?:\(\s*)?)["'](\.{0,2}\/[^"'\n]+)["']/g;
const QUOTED_FILE_NAME = /["'`]([^"'`\n]{1,255}\.\w{1,8})(?=["'`])/g;

export interface PageSource {
  path: string;
  listed: ReadonlyMap<string, WorkspaceFile>;
  download(path: string): Promise<Response>;
}

/** Turns the workspace files that a page names into data URLs, since its sandbox can fetch nothing. */
export class PageAssets {
  /** References that are outside the workspace, absent or past the limits. */
  readonly omitted = new Set<string>();
  /** An import map. Modules name each other through it, which lets them form cycles. */
  readonly imports: Record<string, string> = {};
  /** Files whose names are quoted in a script, by path. */
  readonly quoted = new Map<string, string>();
  readonly #source: PageSource;
  readonly #blobs = new Map<string, Blob>();
  #bytes = 0;
  #embedded = 0;

  constructor(source: PageSource) {
    this.#source = source;
  }

  /** The listed file that a reference names. A leading slash may mean the page's folder, as under a web server. */
  find(reference: string, from = this.#source.path): string | undefined {
    const { path: page, listed } = this.#source;
    const beside = /^\/[^/]/.test(reference) ? resolvePath(`.${reference}`, page) : undefined;
    return [beside, resolvePath(reference, from)].find((path) => path && listed.get(path)?.kind === 'file');
  }

  async urlOf(reference: string, from?: string): Promise<string | undefined> {
    if (/^\s*(#|data:|$)/i.test(reference)) return reference;
    const file = await this.#read(reference, from);
    return file && (await dataUrlOf(file.blob)) + (/#[\w-]+$/.exec(reference)?.[0] ?? '');
  }

  async styleSheetUrl(reference: string, importers: string[] = []): Promise<string | undefined> {
    if (reference.startsWith('data:')) return reference;
    const file = await this.#read(reference, importers.at(-1));
    if (!file || importers.includes(file.path)) return undefined;
    return textUrl(await this.linkStyle(await file.blob.text(), [...importers, file.path]), 'text/css');
  }

  linkStyle(css: string, importers: string[] = []): Promise<string> {
    return replaceEach(css, STYLE_URL, async ([whole, ...groups]) => {
      const reference = groups.find((group) => group !== undefined) ?? '';
      if (/^(#|data:)/.test(reference)) return whole;
      const url = /\.css($|\?)/i.test(reference)
        ? await this.styleSheetUrl(reference, importers)
        : await this.urlOf(reference, importers.at(-1));
      return `${whole.startsWith('@') ? '@import ' : ''}url("${url ?? 'data:,'}")`;
    });
  }

  async scriptUrl(reference: string): Promise<string | undefined> {
    if (reference.startsWith('data:')) return reference;
    const name = await this.#addScript(reference);
    return name && this.imports[name];
  }

  async linkScript(code: string, from?: string): Promise<string> {
    const linked = await replaceEach(code, MODULE_IMPORT, async ([whole, keyword, reference = '']) => {
      const name = /\.m?js$/.test(reference) && (await this.#addScript(reference, from));
      return name ? `${keyword}"${name}"` : whole;
    });
    for (const [, reference = ''] of linked.matchAll(QUOTED_FILE_NAME)) {
      const path = this.find(reference);
      const url = path && !this.quoted.has(path) && (await this.urlOf(reference));
      if (url) this.quoted.set(path, url);
    }
    return linked;
  }

  async #addScript(reference: string, from?: string): Promise<string | undefined> {
    const nameOf = (path = ''): string => `@workspace/${encodeURIComponent(path)}`;
    const name = nameOf(this.find(reference, from));
    if (name in this.imports) return name;
    const file = await this.#read(reference, from);
    if (!file) return undefined;
    this.imports[name] = '';
    const code = await this.linkScript(await file.blob.text(), file.path);
    // The name keeps two modules with equal text apart.
    this.imports[name] = await textUrl(`${code}\n//# sourceURL=${name}`, 'text/javascript');
    return name;
  }

  /** Each use counts against the size limit, since each is a copy in the page. */
  async #read(reference: string, from?: string): Promise<{ path: string; blob: Blob } | undefined> {
    const path = this.find(reference, from);
    const blob = path === undefined ? undefined : (this.#blobs.get(path) ?? (await this.#download(path)));
    if (path === undefined || !blob || this.#embedded + blob.size > MAX_ASSET_BYTES) {
      this.omitted.add(reference);
      return undefined;
    }
    this.#embedded += blob.size;
    return { path, blob };
  }

  async #download(path: string): Promise<Blob | undefined> {
    const room = MAX_ASSET_BYTES - this.#bytes;
    if (this.#blobs.size >= MAX_ASSETS || (this.#source.listed.get(path)?.bytes ?? 0) > room)
      return undefined;
    const { blob, cut } = await readHead(await this.#source.download(path), room);
    if (cut) return undefined;
    this.#bytes += blob.size;
    this.#blobs.set(path, blob);
    return blob;
  }
}

function textUrl(text: string, type: string): Promise<string> {
  return dataUrlOf(new Blob([text], { type: `${type};charset=utf-8` }));
}

async function replaceEach(
  text: string,
  pattern: RegExp,
  replace: (match: RegExpExecArray) => Promise<string>,
): Promise<string> {
  let result = '';
  let end = 0;
  for (const match of text.matchAll(pattern)) {
    result += text.slice(end, match.index) + (await replace(match));
    end = match.index + match[0].length;
  }
  return result + text.slice(end);
}
