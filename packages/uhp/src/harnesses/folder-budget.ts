import { MAX_BODY_BYTES, MAX_JSON_VALUES } from '@harness-runtime/core/internal';
import { FrontMatterBudget, splitSkillFile } from '@harness-runtime/formats/internal';
import type { SkillFile } from '@harness-runtime/protocol';
import { JsonGauge, MAX_JSON_DEPTH } from '@harness-runtime/protocol/internal';
import { type TenantShare, writeJson } from '@harness-runtime/server/internal';
import { UhpError } from '../errors.ts';
import { textOf } from './pack-files.ts';

const MAX_FILES = 10_000;
const SKILL_FILE = /^(?:skills\/[^/]+\/)?SKILL\.md$/;
const JSON_FILE = /^(?:plugin|mcp)\.json$/;

/**
 * Bounds what the folders of one harness cost to read. The limits of a body do not: a handle stands for a whole stored
 * folder, and a file that is parsed later arrives as one string.
 */
export class FolderBudget {
  readonly #frontMatter = new FrontMatterBudget();
  readonly #share: TenantShare;
  #bytes = 0;
  #files = 0;
  #jsonValues = 0;

  constructor(share: TenantShare) {
    this.#share = share;
  }

  /** Counts one more folder, before any of it is parsed. Throws `file_too_large`. */
  async spend(files: readonly SkillFile[], param: string): Promise<void> {
    const refuse = (limit: string, detail?: { max_bytes: number }): never => {
      const message = `Together, the skills and plugins of this harness are over ${limit}. Remove some files.`;
      throw new UhpError('file_too_large', message, { param, ...(detail && { detail }) });
    };
    await writeJson(files, this.#share, (text) => {
      this.#bytes += Buffer.byteLength(text);
    });
    this.#files += files.length;
    if (this.#bytes > MAX_BODY_BYTES)
      refuse(`the limit of ${MAX_BODY_BYTES} bytes`, { max_bytes: MAX_BODY_BYTES });
    if (this.#files > MAX_FILES) refuse(`the limit of ${MAX_FILES} files`);
    for (const file of files) {
      if (SKILL_FILE.test(file.path)) {
        const limit = this.#frontMatter.spend(splitSkillFile(textOf(file)).frontMatter ?? '');
        if (limit) refuse(`${limit} for front matter`);
      } else if (JSON_FILE.test(file.path)) {
        this.#jsonValues += measure(textOf(file)).values;
        if (this.#jsonValues > MAX_JSON_VALUES)
          refuse(`the limit of ${MAX_JSON_VALUES} JSON values in plugin.json and mcp.json`);
      }
    }
  }
}

export function measure(json: string): JsonGauge {
  const gauge = new JsonGauge({ maxJsonValues: MAX_JSON_VALUES, maxJsonDepth: MAX_JSON_DEPTH });
  gauge.add(Buffer.from(json));
  return gauge;
}
