import './markdown.css';
import { memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';

const PLUGINS = [remarkGfm];
/** Quotes and lists nested this deep would overflow the parser's stack. */
const TOO_DEEP = /^(?:[ \t]*(?:>|[-*+] |\d+[.)] )){40}/m;

/** An address that is relative would lead into the console or the API, so it stays text. */
function OutsideLink({ href, children }: { href: unknown; children: ReactNode }): ReactNode {
  if (typeof href !== 'string' || !/^(https?:\/\/|mailto:)/i.test(href)) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

/** An agent's headings are no part of the page's outline. */
const heading =
  (level: number): Components['h1'] =>
  ({ children }) => <p data-heading={level}>{children}</p>;

const COMPONENTS: Components = {
  a: ({ href, children }) => <OutsideLink href={href}>{children}</OutsideLink>,
  // Loading an image would tell its host whatever the agent put in the address.
  img: ({ src, alt }) => <OutsideLink href={src}>Image: {alt || 'no description'}</OutsideLink>,
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label="Done" />,
  pre: ({ children }) => <pre className="code">{children}</pre>,
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, heading(level)])),
};

/** HTML in the text is shown as text. */
export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  if (TOO_DEEP.test(text)) return <div className="plain">{text}</div>;
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
        {text}
      </ReactMarkdown>
    </div>
  );
});
