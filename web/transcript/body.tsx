import type { JSX } from 'preact';
import { CodeBlock, Output } from './code.js';
import type { Body } from './entry-parts.js';
import { Markdown, TypedText } from './markdown.js';

export function EntryBody({ of: { form, text } }: { of: Body }): JSX.Element {
  switch (form) {
    case 'command':
      return <CodeBlock text={text} language="bash" />;
    case 'plain':
      return <Output text={text} part="text" />;
    case 'typed':
      return <TypedText text={text} />;
    case 'markdown':
      return <Markdown text={text} />;
  }
}
