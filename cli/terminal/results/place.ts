import type { Command } from 'commander';
import { quote } from 'shlex';
import { localDay } from '../../../display/format.js';
import { safeLine } from '../../../pipeline/text/safe-text.js';
import type { SessionLabel } from '../../../query/sessions/results.js';
import { suggestion } from '../../invocation.js';
import { style } from '../output.js';

/** Where a result is in the history: at one entry, or without `seq` in a session as a whole. */
export interface ResultPlace extends SessionLabel {
  readonly seq?: number | undefined;
  readonly occurred_at: string | null;
}

/** Where and when something was: `140237-p7qx #5  2026-09-15  shop`. */
export function placeOf({ session_id, seq, occurred_at, project }: ResultPlace, ids: ShortIds): string {
  const id = style.cyan(safeLine(ids.get(session_id) ?? session_id));
  return [seq === undefined ? id : `${id} ${style.dim(`#${seq}`)}`, localDay(occurred_at), safeLine(project ?? '')]
    .filter(Boolean)
    .join('  ');
}

/** Tells how to open the first result. */
export function readFirstHint(
  command: Command,
  { session_id, seq }: Omit<ResultPlace, 'occurred_at'>,
  ids: ShortIds,
): string {
  const show = `show ${quote(ids.get(session_id) ?? session_id)}${seq === undefined ? '' : ` --from ${seq}`}`;
  return `Read the first: ${safeLine(suggestion(command, show))}`;
}

/** The short id of each session. */
export type ShortIds = ReadonlyMap<string, string>;
