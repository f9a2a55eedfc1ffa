import type { JSX } from 'preact';
import { cellText } from '../../../display/json.js';
import { safeLine } from '../../../pipeline/text/safe-text.js';
import type { SqlValue } from '../../../query/sql-value.js';
import type { SqlReply } from '../../server/sql-process.js';
import { Output } from '../../transcript/code.js';
import { MoreButton } from '../parts/buttons.js';
import { sessionPath } from '../state/address.js';
import { useShown } from '../state/place.js';
import { useScrollPlace } from '../state/scroll-place.js';
import { useUnfolded } from './unfolded.js';

/** A second column of one name gets a number. */
const LINKED = /^((session|entry)_id|forked_from)([:_]\d+)?$/;
const CELL_CHARACTERS = 80;

export function ResultTable({ sql, reply: { columns, types, rows } }: { sql: string; reply: SqlReply }): JSX.Element {
  const [limit, showMore] = useShown('rows', sql, 200);
  const [unfolded, setUnfolded] = useUnfolded('cells', sql);
  const box = useScrollPlace<HTMLElement>('rows', sql, true);
  const classOf = (n: number): string | undefined => (types[n] === 'number' ? 'number' : undefined);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what it can focus.
    <section ref={box} class="result" aria-label="Result" tabIndex={0}>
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
                  <Cell
                    value={row[n] ?? null}
                    column={name}
                    type={types[n]}
                    open={unfolded.includes(`${index} ${n}`)}
                    onToggle={(open) => setUnfolded(`${index} ${n}`, open)}
                  />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > limit && <MoreButton onClick={showMore} />}
    </section>
  );
}

interface CellProps {
  readonly value: SqlValue;
  readonly column: string;
  readonly type: SqlReply['types'][number] | undefined;
  /** Of a long text. */
  readonly open: boolean;
  onToggle(open: boolean): void;
}

function Cell({ value, column, type, open, onToggle }: CellProps): JSX.Element {
  if (value === null) return <i class="soft">NULL</i>;
  const text = cellText(value, type);
  if (LINKED.test(column)) return <a href={sessionPath(text)}>{safeLine(text).slice(0, CELL_CHARACTERS)}</a>;
  if (text.length <= CELL_CHARACTERS && !text.includes('\n')) return <span>{safeLine(text)}</span>;
  return (
    <details open={open} onToggle={({ currentTarget }) => onToggle(currentTarget.open)}>
      <summary>{safeLine(text.slice(0, CELL_CHARACTERS))}…</summary>
      {open && <Output text={text} />}
    </details>
  );
}
