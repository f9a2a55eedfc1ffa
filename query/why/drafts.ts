// Code that an agent set down in a plan, or handed to a tool, before a sub-agent or the person put it into a file.
import { hasTraitsSql } from '../../pipeline/kinds.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import type { FilterSql } from '../filter.js';
import { stepsOf } from '../sessions/session-steps.js';
import { squeezed } from './line-keys.js';
import { movedInto } from './match.js';
import type { FileChange } from './repository.js';
import { during, type Span, type Step, stepColumns, textWriting, type Writing } from './steps.js';

/** The drafts that went into these files, as if they were edits of them. */
export async function draftsOf(
  db: Database,
  sql: FilterSql,
  files: readonly FileChange[],
  spans: readonly Span[],
): Promise<Writing[]> {
  if (files.length === 0) return [];
  const texts = await db.rowsApart<Step & { text: string }>(
    `SELECT ${stepColumns(sql)}, text FROM _etl.own_steps JOIN _etl.shown_sessions USING (session_no)
     WHERE kind IN ('plan', 'tool') AND ${during(spans)} AND contains(text, chr(10))`,
    sql.parameters,
  );
  const drafts: Writing[] = [];
  for (const { text, ...step } of texts) {
    const into = (lines: readonly string[]): Writing[] =>
      files.flatMap((file) => movedInto(file, [textWriting(step, lines)]));
    const lines = text.split('\n');
    if (into(lines).length === 0) continue;
    const shown = await shownBefore(db, step);
    drafts.push(...into(lines.filter((line) => !shown.includes(squeezed(line)))));
  }
  return drafts;
}

/** What the person pasted and programs printed. An agent that passes such code on, as to a reviewer, did not write it. */
async function shownBefore(db: Database, { session_no, seq }: Step): Promise<string> {
  const rows = await db.rows<{ text: string | null }>(
    `SELECT if(${hasTraitsSql('person')} AND NOT generated, text, output) AS text FROM ${stepsOf([session_no], `seq < ${seq}`)}`,
  );
  return rows.map(({ text }) => squeezed(text ?? '')).join('\n');
}
