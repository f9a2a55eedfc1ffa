import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { type DiffRow, diffRows } from '../../pipeline/text/hunks.js';
import { safeText } from '../../pipeline/text/safe-text.js';
import { Block, Code } from './code.js';
import { Scroller } from './scroller.js';

const PIECE_LINES = 200;
const MOST_HIGHLIGHTED_CHARACTERS = 40_000;

interface DiffProps {
  readonly diff: string;
  readonly path: string | null;
  /** False if its numbers are not those of the file, as when they count from the start of a replaced passage. */
  readonly placed?: boolean | undefined;
}

export function Diff({ diff, path, placed = true }: DiffProps): JSX.Element {
  // The same elements again spare Preact a walk over each line whenever the transcript scrolls.
  const content = useMemo(() => {
    const lines = shownRows(diff, placed);
    const language = diff.length <= MOST_HIGHLIGHTED_CHARACTERS ? path?.split(/[./\\]/).at(-1) : undefined;
    const starts = Array.from({ length: Math.ceil(lines.length / PIECE_LINES) }, (_, n) => n * PIECE_LINES);
    return (
      <div class={lines.some(({ number }) => number !== null) ? undefined : 'unnumbered'} data-words>
        {starts.map((start) => (
          <div key={start} class={starts.length > 1 ? 'piece' : undefined}>
            {lines.slice(start, start + PIECE_LINES).map((line) => lineOf(line, language))}
          </div>
        ))}
      </div>
    );
  }, [diff, path, placed]);
  return (
    <Block copy={diff} name="diff">
      <Scroller part="diff" text={diff}>
        {content}
      </Scroller>
    </Block>
  );
}

/** The text that `Diff` shows. */
export function diffWords(diff: string, placed = true): string {
  return safeText(shownRows(diff, placed).map(textOf).join('\n'));
}

function shownRows(diff: string, placed: boolean): DiffRow[] {
  const rows = diffRows(diff.replaceAll('\r\n', '\n').replace(/\n$/, ''));
  if (placed) return rows;
  return rows.map((row) => ({ ...row, number: null, ...(row.ranges && { mark: row.text ? '@@ ' : '@@' }) }));
}

function isCode({ type }: DiffRow): boolean {
  return type === 'same' || type === 'remove' || type === 'add';
}

function textOf(row: DiffRow): string {
  return isCode(row) ? row.text : row.mark + row.text;
}

function lineOf(row: DiffRow, language: string | undefined): JSX.Element {
  return (
    <div class={`diff-line ${isCode(row) ? row.type : 'hunk'}`} data-number={row.number}>
      <Code text={textOf(row)} language={isCode(row) ? language : undefined} />
    </div>
  );
}
