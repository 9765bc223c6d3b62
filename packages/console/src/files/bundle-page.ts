import { PageAssets, type PageSource } from './page-assets.ts';

export interface BundledPage {
  html: string;
  assets: PageAssets;
}

const MEDIA = [
  ['img, source, video, audio, track, input', 'src'],
  ['video', 'poster'],
  ['image', 'href'],
] as const;

/** Makes one document of a page and the files that it names. A parsed document runs and loads nothing. */
export async function bundlePage(html: string, source: PageSource): Promise<BundledPage> {
  const assets = new PageAssets(source);
  const page = new DOMParser().parseFromString(html, 'text/html');
  const relink = async (
    selector: string,
    attribute: string,
    link: (value: string) => Promise<string | undefined>,
  ): Promise<void> => {
    for (const element of page.querySelectorAll(`:is(${selector})[${attribute}]`)) {
      const linked = await link(element.getAttribute(attribute) ?? '');
      if (linked === undefined) element.removeAttribute(attribute);
      else element.setAttribute(attribute, linked);
      element.removeAttribute('integrity');
    }
  };

  // A page's own policy would refuse the data URLs, and hints would only be refused by the sandbox.
  const unusable = 'base, meta[http-equiv], link:not([rel~="stylesheet" i])';
  for (const element of page.querySelectorAll(unusable)) element.remove();
  await relink('link', 'href', (href) => assets.styleSheetUrl(href));
  await relink('script', 'src', (src) => assets.scriptUrl(src));
  for (const style of page.querySelectorAll('style'))
    style.textContent = await assets.linkStyle(style.textContent);
  for (const script of page.querySelectorAll('script:not([src], [type="importmap"])'))
    script.textContent = await assets.linkScript(script.textContent);
  for (const [selector, attribute] of MEDIA) await relink(selector, attribute, (url) => assets.urlOf(url));
  await relink('img, source', 'srcset', (set) => assets.urlOf(set.trim().split(/,?\s/)[0] ?? ''));
  await relink('*', 'style', (css) => assets.linkStyle(css));

  const importMap = page.createElement('script');
  importMap.type = 'importmap';
  importMap.textContent = JSON.stringify({ imports: assets.imports });
  page.head.prepend(importMap);
  const doctype = page.doctype ? new XMLSerializer().serializeToString(page.doctype) : '';
  return { html: doctype + page.documentElement.outerHTML, assets };
}
