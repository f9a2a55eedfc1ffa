// The steps that may have made a change. The query narrows them by file and time.
import { IS_MADE_EDIT, IS_RUN } from '../../pipeline/outcome.js';
import { lastSegment } from '../../pipeline/paths/logged-paths.js';
import { diffRows } from '../../pipeline/text/hunks.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import type { FilterSql } from '../filter.js';
import { fullPath } from '../sessions/file-match.js';
import { changedKeys, isTelling, squeezed } from './line-keys.js';

export interface Step {
  readonly session_no: number;
  readonly seq: number;
  readonly turn: number;
  /** Epoch milliseconds. */
  readonly time: number;
  readonly dir: string | null;
  /** The filter lets it through. Others take part too, or their lines would go to the next best session. */
  readonly shown: boolean;
}

/** An edit, or a command that holds the text of a file. */
export interface Writing extends Step {
  /** The file's last segment. */
  readonly name: string;
  /** In full. A command does not tell. */
  readonly path: string | null;
  readonly keys: ReadonlySet<string>;
  /** How many telling lines it added, and removed. */
  readonly added: number;
  readonly removed: number;
  /** Its side of the diff without line ends, which a formatter may have moved, and the same before it. */
  readonly after: string;
  readonly before: string;
}

/** Epoch milliseconds, both included. */
export type Span = readonly [from: number, to: number];

const MOST_SPANS = 20;
const LAST_TIME = Date.UTC(9999, 0);
/** A redirection to a file, an edit in place, or a script's call. */
const WRITES = String.raw`\b(cat|echo|printf)\b[^\n]*[^2&]> *[^&/ ]|\bcat *>|\btee |\bsed -i|\bperl -\w*i|\.write|writeFile|apply_patch`;

export function stepColumns({ session, time }: FilterSql): string {
  return `session_no, seq, turn, epoch_ms(occurred_at) AS time, project_dir AS dir,
    coalesce(${session} AND ${time}, false) AS shown`;
}

/** A condition on `occurred_at`, with constants, by which DuckDB skips row groups. There is at least one span. */
export function during(spans: readonly Span[]): string {
  const moment = (time: number): string => `'${new Date(Math.max(0, Math.min(time, LAST_TIME))).toISOString()}'`;
  const between = ([from, to]: Span): string => `occurred_at BETWEEN ${moment(from)} AND ${moment(to)}`;
  const all = between([Math.min(...spans.map(([from]) => from)), Math.max(...spans.map(([, to]) => to))]);
  return spans.length > MOST_SPANS ? all : `${all} AND (${spans.map(between).join(' OR ')})`;
}

/** The edits of the files with these last segments, or of any file. */
export async function readEdits(
  db: Database,
  sql: FilterSql,
  names: string[] | null,
  spans: Span[],
): Promise<Writing[]> {
  if (names?.length === 0 || spans.length === 0) return [];
  const named = names ? "parse_filename(path, 'both_slash') IN (SELECT unnest($names))" : 'path IS NOT NULL';
  const apart = joined(spans);
  const batches: (Step & { path: string; diff: string | null })[][] = [];
  // With more spans at once, the diffs between them would be read too.
  for (let at = 0; at < apart.length; at += MOST_SPANS) {
    const select = `SELECT ${stepColumns(sql)}, path, diff FROM _etl.own_steps JOIN _etl.shown_sessions USING (session_no)`;
    const where = `${IS_MADE_EDIT} AND ${during(apart.slice(at, at + MOST_SPANS))} AND ${named}`;
    batches.push(await db.rowsApart(`${select} WHERE ${where}`, { ...sql.parameters, names }));
  }
  return batches.flat().map(({ diff, ...edit }) => {
    const rows = diffRows(diff ?? '');
    const side = (...types: string[]): string[] => rows.flatMap(({ type, text }) => (types.includes(type) ? text : []));
    return {
      ...edit,
      ...contentOf(side('add'), side('remove')),
      name: lastSegment(edit.path),
      path: fullPath(edit.path, edit),
      after: squeezed(side('add', 'same').join('')),
      before: squeezed(side('remove', 'same').join('')),
    };
  });
}

/** Commands that name one of the files and write something, as a here-document or a script does. */
export async function readScripts(db: Database, sql: FilterSql, names: string[], spans: Span[]): Promise<Writing[]> {
  if (names.length === 0) return [];
  const commands = await db.rowsApart<Step & { text: string }>(
    `SELECT ${stepColumns(sql)}, text FROM _etl.own_steps JOIN _etl.shown_sessions USING (session_no)
     WHERE ${IS_RUN} AND ${during(spans)} AND regexp_matches(text, $writes)`,
    { ...sql.parameters, writes: WRITES },
  );
  return commands.flatMap(({ text, ...step }) => {
    const named = names.filter((name) => text.includes(name));
    if (named.length === 0) return [];
    const lines = text.split('\n').map((line) => line.replace(/^\+/, ''));
    const script = textWriting(step, lines);
    return named.map((name) => ({ ...script, name }));
  });
}

/** A step that holds lines of a file, and does not say where the file is. */
export function textWriting(step: Step, lines: readonly string[]): Writing {
  return { ...step, ...contentOf(lines, []), after: squeezed(lines.join('')), before: '', name: '', path: null };
}

function contentOf(added: readonly string[], removed: readonly string[]): Pick<Writing, 'keys' | 'added' | 'removed'> {
  const keys = new Set(changedKeys(added, removed));
  const count = (sign: string): number => [...keys].filter((key) => key.startsWith(sign) && isTelling(key)).length;
  return { keys, added: count('+'), removed: count('-') };
}

/** The same times, in spans that do not overlap. */
function joined(spans: readonly Span[]): Span[] {
  const apart: [from: number, to: number][] = [];
  for (const [from, to] of spans.toSorted(([a], [b]) => a - b)) {
    const last = apart.at(-1);
    if (last && Math.floor(from) <= last[1]) last[1] = Math.max(last[1], to);
    else apart.push([from, to]);
  }
  return apart;
}
