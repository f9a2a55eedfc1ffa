import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { cellText } from '../../../display/json.js';
import { safeLine } from '../../../pipeline/text/safe-text.js';
import type { SqlValue } from '../../../query/sql-value.js';
import type { SqlReply } from '../../server/sql-process.js';
import { Output } from '../../transcript/code.js';
import { MoreButton } from '../parts/buttons.js';
import { Sentence } from '../parts/notice.js';
import { sessionPath } from '../state/address.js';
import { useLimit } from '../state/load.js';

/** A second column of one name gets a number. */
const LINKED = /^((session|entry)_id|forked_from)([:_]\d+)?$/;
const CELL_CHARACTERS = 80;

export function ResultTable({ reply: { columns, types, rows, truncated } }: { reply: SqlReply }): JSX.Element {
  const [limit, showMore] = useLimit(200, null);
  const classOf = (n: number): string | undefined => (types[n] === 'number' ? 'number' : undefined);
  return (
    <>
      {truncated && (
        <div class="banner">
          <Sentence text="The result is cut here and in the CSV. `deja-etl sql --format csv` gives all of it." />
        </div>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what it can focus. */}
      <section class="result" aria-label="Result" tabIndex={0}>
        <table class="table">
          <thead>
            <tr>
              {columns.map((name, n) => (
                <th key={name} class={classOf(n)}>
                  {safeLine(name)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, limit).map((row, index) => (
              <tr key={index}>
                {columns.map((name, n) => (
                  <td key={name} class={classOf(n)}>
                    <Cell value={row[n] ?? null} column={name} type={types[n]} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
        {rows.length > limit && <MoreButton onClick={showMore} />}
      </section>
    </>
  );
}

function Cell({
  value,
  column,
  type,
}: {
  value: SqlValue;
  column: string;
  type: SqlReply['types'][number] | undefined;
}): JSX.Element {
  if (value === null) return <i class="soft">NULL</i>;
  const text = cellText(value, type);
  if (LINKED.test(column)) return <a href={sessionPath(text)}>{safeLine(text).slice(0, CELL_CHARACTERS)}</a>;
  return text.length > CELL_CHARACTERS || text.includes('\n') ? (
    <LongText text={text} />
  ) : (
    <span>{safeLine(text)}</span>
  );
}

function LongText({ text }: { text: string }): JSX.Element {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{safeLine(text.slice(0, CELL_CHARACTERS))}…</summary>
      {open && <Output text={text} />}
    </details>
  );
}
