// Stored text becomes elements, never markup, so nothing in it can run or fetch.
import MarkdownIt, { type Token } from 'markdown-it';
import { type ComponentChild, h, type JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { safeText } from '../../pipeline/text/safe-text.js';
import { CodeBlock, Output } from './code.js';
import { Scroller } from './scroller.js';

/** Longer text is a pasted log or file, and is shown as one. */
const MOST_CHARACTERS = 100_000;
const CODE_SPAN = /`([^`\n]+)`/;

const parser = new MarkdownIt({ html: false, linkify: true });
// Otherwise main.py and build.sh are taken for web sites.
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

export function Markdown({ text }: { text: string }): JSX.Element {
  return useMemo(() => {
    if (text.length > MOST_CHARACTERS) return <Output text={text} part="text" />;
    return (
      <div class="prose" data-words>
        {elementsOf(parser.parse(text, {}).values())}
      </div>
    );
  }, [text]);
}

/** The text that `Markdown` shows, with a line for each block. */
export function markdownWords(text: string): string {
  return text.length > MOST_CHARACTERS ? safeText(text) : parser.parse(text, {}).map(wordsIn).join('\n');
}

function wordsIn(token: Token): string {
  if (token.type === 'inline') return (token.children ?? []).map(wordsIn).join('');
  if (token.type === 'image') return imageText(token);
  return token.type.endsWith('break') ? '\n' : safeText(token.content);
}

function imageText(token: Token): string {
  return safeText(`![${token.content}](${token.attrGet('src')})`);
}

/** What a person typed. Pasted code and logs are no Markdown, so all but marked code stays as it was. */
export function TypedText({ text }: { text: string }): JSX.Element {
  return useMemo(() => {
    if (text.length > MOST_CHARACTERS) return <Output text={text} part="text" />;
    const parts = typedParts(text).map((part) =>
      typeof part === 'string' ? <p class="typed">{withCodeSpans(part)}</p> : leafOf(part),
    );
    return (
      <Scroller part="text" text={text}>
        <div class="prose" data-words>
          {parts}
        </div>
      </Scroller>
    );
  }, [text]);
}

/** The text that `TypedText` shows. */
export function typedWords(text: string): string {
  if (text.length > MOST_CHARACTERS) return safeText(text);
  return typedParts(text)
    .map((part) => (typeof part === 'string' ? part.split(CODE_SPAN).join('') : wordsIn(part)))
    .join('\n');
}

/** The fenced code, and the passages around it. */
function typedParts(text: string): (string | Token)[] {
  const lines = text.split(/\r\n?|\n/);
  const typed = (from: number, to?: number): string =>
    safeText(lines.slice(from, to).join('\n')).replace(/^\n+/, '').trimEnd();
  const parts: (string | Token)[] = [];
  let line = 0;
  for (const token of parser.parse(text, {})) {
    if (token.type !== 'fence' || token.level > 0 || !token.map) continue;
    parts.push(typed(line, token.map[0]), token);
    line = token.map[1];
  }
  return [...parts, typed(line)].filter((part) => part !== '');
}

/** Sets what stands between backticks as code, and leaves the rest as it is. */
export function withCodeSpans(text: string): ComponentChild[] {
  return text.split(CODE_SPAN).map((part, n) => (n % 2 === 1 ? <code key={n}>{part}</code> : part));
}

/** Takes tokens up to the one that closes their parent. */
function elementsOf(tokens: Iterator<Token>): ComponentChild[] {
  const elements: ComponentChild[] = [];
  for (let next = tokens.next(); !next.done && next.value.nesting >= 0; next = tokens.next()) {
    elements.push(next.value.nesting > 0 ? parentOf(next.value, elementsOf(tokens)) : leafOf(next.value));
  }
  return elements;
}

function parentOf(token: Token, children: ComponentChild[]): ComponentChild {
  if (token.hidden) return children;
  if (token.tag === 'a') return linkOf(String(token.attrGet('href') ?? ''), children);
  // An answer's headings are no part of the page's own outline.
  if (token.type === 'heading_open') return <p class={`title ${token.tag}`}>{children}</p>;
  // In a browser, an empty `start` makes a list count from 0.
  if (token.tag === 'ol') return <ol start={Number(token.attrGet('start') ?? 1)}>{children}</ol>;
  return h(token.tag, { style: token.attrGet('style') }, children);
}

function linkOf(href: string, children: ComponentChild[]): JSX.Element {
  return /^https?:\/\//i.test(href) ? (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  ) : (
    <span class="reference" title={href}>
      {children}
    </span>
  );
}

function leafOf(token: Token): ComponentChild {
  switch (token.type) {
    case 'inline':
      return elementsOf((token.children ?? []).values());
    case 'fence':
    case 'code_block':
      return <CodeBlock text={token.content} language={token.info.trim().split(/\s/)[0]} />;
    case 'code_inline':
      return <code>{safeText(token.content)}</code>;
    case 'softbreak':
    case 'hardbreak':
      return <br />;
    case 'hr':
      return <hr />;
    case 'image':
      return imageText(token);
    default:
      return safeText(token.content);
  }
}
