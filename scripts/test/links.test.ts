import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const root = join(import.meta.dirname, '../..');
const LINK = /\]\(([^)\s]+)\)|^\[[^\]]+\]: (\S+)$/gm;

const withoutFences = (text) => text.replace(/^ *```[\s\S]*?^ *```/gm, '');

/** As GitHub makes them. */
function anchorsOf(file) {
  return [...withoutFences(readFileSync(file, 'utf8')).matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}

function brokenLinks(page, text = readFileSync(join(root, page), 'utf8')) {
  const prose = withoutFences(text).replace(/`[^`\n]*`/g, '');
  const links = [...prose.matchAll(LINK)].map(([, inline, reference]) => inline ?? reference);
  return links
    .filter((link) => !URL.canParse(link))
    .filter((link) => {
      const [path, anchor] = link.split('#');
      const file = path ? join(root, dirname(page), path) : join(root, page);
      return !existsSync(file) || (anchor && file.endsWith('.md') && !anchorsOf(file).includes(anchor));
    })
    .map((link) => `${page}: ${link}`);
}

test('every relative link leads to a file and a heading that exist', () => {
  const pages = globSync(['*.md', 'docs/**/*.md', '{packages,examples}/*/README.md', 'examples/*.md'], {
    cwd: root,
  });
  expect(pages).toContain('docs/spec/README.md');
  expect(pages.flatMap((page) => brokenLinks(page))).toEqual([]);
});

test('the check catches a missing file and a missing heading', () => {
  const text = '[a](gone.md), [b](#gone), [c](#serve), `[d](code)`\n\n[e]: spec/gone.md';
  expect(brokenLinks('docs/cli.md', text)).toEqual(
    ['gone.md', '#gone', 'spec/gone.md'].map((link) => `docs/cli.md: ${link}`),
  );
});
