import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { type DiffRow, diffRows } from '../../pipeline/text/hunks.js';
import { Block, Code, Scroller } from './code.js';

const PIECE_LINES = 200;
const MOST_HIGHLIGHTED_CHARACTERS = 40_000;

export function Diff({ diff, path }: { diff: string; path: string | null }): JSX.Element {
  // The same elements again spare Preact a walk over each line whenever the transcript scrolls.
  const pieces = useMemo(() => {
    const lines = diffRows(diff.replaceAll('\r\n', '\n').replace(/\n$/, ''));
    const language = diff.length <= MOST_HIGHLIGHTED_CHARACTERS ? path?.split(/[./\\]/).at(-1) : undefined;
    const starts = Array.from({ length: Math.ceil(lines.length / PIECE_LINES) }, (_, n) => n * PIECE_LINES);
    return starts.map((start) => (
      <div key={start} class={starts.length > 1 ? 'piece' : undefined}>
        {lines.slice(start, start + PIECE_LINES).map((line) => lineOf(line, language))}
      </div>
    ));
  }, [diff, path]);
  return (
    <Block copy={diff} name="diff">
      <Scroller>{pieces}</Scroller>
    </Block>
  );
}

function lineOf({ type, mark, text, number }: DiffRow, language: string | undefined): JSX.Element {
  const isCode = type === 'same' || type === 'remove' || type === 'add';
  return (
    <div class={`diff-line ${isCode ? type : 'hunk'}`} data-number={number}>
      {isCode ? <Code text={text} language={language} /> : <Code text={mark + text} />}
    </div>
  );
}
