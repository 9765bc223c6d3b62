import { Text } from '@radix-ui/themes';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { z } from 'zod';
import type { BundledPage } from './bundle-page.ts';
import { formatBytes } from './bytes.ts';
import { FileName } from './file-name.tsx';
import { MAX_ASSET_BYTES, MAX_ASSETS } from './page-assets.ts';

const LinkMessageSchema = z.object({ link: z.string() });
const NAMED_OMISSIONS = 5;

interface HtmlPreviewProps {
  page: BundledPage;
  path: string;
  onOpen(path: string): void;
}

/** All that the page can ask of the console is to show another listed file, and only as it is being used. */
export function HtmlPreview({ page: { html, assets }, path, onOpen }: HtmlPreviewProps): ReactNode {
  const frame = useRef<HTMLIFrameElement>(null);
  const isSent = useRef(false);
  const [refusedLink, setRefusedLink] = useState<string>();

  useEffect(() => {
    function follow({ source, data }: MessageEvent): void {
      const link = LinkMessageSchema.safeParse(data).data?.link;
      if (source !== frame.current?.contentWindow || link === undefined) return;
      if (!navigator.userActivation.isActive || document.activeElement !== frame.current) return;
      const target = assets.find(link) ?? assets.find(`${link.replace(/\/$/, '')}/index.html`);
      if (target) onOpen(target);
      else setRefusedLink(link.slice(0, 200));
    }
    addEventListener('message', follow);
    return () => removeEventListener('message', follow);
  }, [assets, onOpen]);

  function send(): void {
    // The frame loads a second time as it becomes the page.
    if (isSent.current) return;
    isSent.current = true;
    frame.current?.contentWindow?.postMessage({ html, path, files: assets.quoted }, '*');
  }

  const omitted = [...assets.omitted];
  const named = omitted.slice(0, NAMED_OMISSIONS).map((reference) => reference.slice(0, 200));
  return (
    <>
      <iframe
        ref={frame}
        className="html-preview"
        title="Page preview"
        src="preview.html"
        sandbox="allow-scripts allow-forms"
        referrerPolicy="no-referrer"
        onLoad={send}
      />
      <Text as="p" size="1" color="gray" className="wrap" role="status">
        This page runs in a sandbox, with no way to the console and nothing loaded from the network.{' '}
        {omitted.length > 0 && (
          <>
            Not loaded: <FileName name={named.join(', ')} />
            {omitted.length > named.length && ` and ${omitted.length - named.length} more`}. A page gets up to{' '}
            {MAX_ASSETS} listed files, of {formatBytes(MAX_ASSET_BYTES)} in all.{' '}
          </>
        )}
        {refusedLink !== undefined && (
          <>
            The link to <FileName name={refusedLink} /> leads to no listed file, and was not followed.
          </>
        )}
      </Text>
    </>
  );
}
