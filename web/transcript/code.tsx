import type { ComponentChildren, JSX } from 'preact';
import { useContext, useMemo } from 'preact/hooks';
import { safeText } from '../../pipeline/text/safe-text.js';
import { HostContext } from './host.js';
import { Scroller } from './scroller.js';

/** Whole lines, where they are short enough. The browser lays out only the pieces that are in view. */
const PIECE = /[\s\S]{1,8000}(?:\n|$)|[\s\S]{1,8000}/gu;

interface CodeProps {
  readonly text: string;
  /** A name or a file's extension. */
  readonly language?: string | undefined;
}

export function Code({ text, language }: CodeProps): JSX.Element {
  const { highlight } = useContext(HostContext);
  const html = useMemo(() => (language ? highlight(safeText(text), language) : null), [text, language, highlight]);
  if (html === null) return <code>{safeText(text)}</code>;
  // highlight.js escapes the code, and adds only spans.
  return <code dangerouslySetInnerHTML={{ __html: html }} />;
}

export function CodeBlock({ text, language }: CodeProps): JSX.Element {
  return (
    <Block copy={text} name="code">
      <pre data-words>
        <Code text={text.replace(/\n$/, '')} language={language} />
      </pre>
    </Block>
  );
}

/** What a program printed, of any length. */
export function Output({ text, part = 'output' }: { text: string; part?: 'text' | 'output' }): JSX.Element {
  const pieces = useMemo(() => safeText(text).trimEnd().match(PIECE) ?? [], [text]);
  return (
    <Block copy={text} name="output">
      <Scroller part={part} text={text}>
        <div data-words>
          {pieces.map((piece, n) => (
            <pre key={n} class={pieces.length > 1 ? 'piece' : undefined}>
              {piece}
            </pre>
          ))}
        </div>
      </Scroller>
    </Block>
  );
}

/** A box for code, with a button that copies the text as it was stored. */
export function Block(props: { copy: string; name: string; children: ComponentChildren }): JSX.Element {
  const { CopyButton } = useContext(HostContext);
  return (
    <div class={`block block-${props.name}`}>
      {props.children}
      {CopyButton && <CopyButton text={props.copy} label={`Copy the ${props.name}`} />}
    </div>
  );
}
