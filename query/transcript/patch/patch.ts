import { hasTraitsSql } from '../../../pipeline/kinds.js';
import { type DiffFit, RENAMED_FROM } from '../../../pipeline/model.js';
import { isMadeEdit } from '../../../pipeline/outcome.js';
import { isAbsolute, projectPath } from '../../../pipeline/paths/logged-paths.js';
import { maskMarkers } from '../../../pipeline/secrets/markers.js';
import { wasCapped } from '../../../pipeline/text/capped-field.js';
import { type Hunk, parseHunks } from '../../../pipeline/text/hunks.js';
import type { Database } from '../../../sinks/duckdb/engine.js';
import { namesFile, tidyPath } from '../../sessions/file-match.js';
import type { TranscriptEntry, TranscriptSession } from '../../sessions/results.js';
import { isAgentsOwn } from '../agents-files.js';
import { streamRows } from '../entries.js';
import type { LeftOutEdit, SessionPatch } from '../results.js';
import type { Selection } from '../selection.js';
import { UNPLACED, WorkTree } from './work-tree.js';

interface Row extends Pick<TranscriptEntry, 'entry_id' | 'seq' | 'kind' | 'tool' | 'status' | 'diff' | 'truncated'> {
  readonly path: string;
  readonly summary: string | null;
  readonly diff_fit: DiffFit | null;
}

const EDITS = `${hasTraitsSql('diff')} AND path IS NOT NULL`;
const COLUMNS = 'entry_id, seq, kind, tool, status, diff, truncated, path, summary, diff_fit';
/** A hunk that finds no line, and no context after it, says that the file is empty. */
const EMPTY_FILE: readonly Hunk[] = [{ at: 0, lines: [] }];

/** The session's edits as one patch, exact or not at all. `only` names a file or a folder, as for `blame`. */
export async function readPatch(db: Database, selection: Selection, only?: string): Promise<SessionPatch> {
  const { session } = selection;
  const paths = only === undefined ? undefined : await pathsNamed(db, selection, only);
  const rows = streamRows<Row>(
    db,
    { ...selection, parameters: { ...selection.parameters, paths } },
    COLUMNS,
    paths ? `${EDITS} AND list_contains($paths::VARCHAR[], path)` : EDITS,
  );
  const tree = new WorkTree();
  const leftOut: LeftOutEdit[] = [];
  const unknownEndings = new Set<string>();
  /** For each path, the first edit that changed the file and is not in the patch. */
  const gaps = new Map<string, number>();
  let edits = 0;
  for await (const row of rows) {
    const { entry_id, seq, path } = row;
    const oldPath = oldPathOf(row, session);
    if (isAgentsOwn(path) && isAgentsOwn(oldPath)) continue;
    const gap = gaps.get(oldPath) ?? gaps.get(path);
    const hunks = hunksOf(row, oldPath);
    let reason: string | null;
    if (typeof hunks === 'string') reason = hunks;
    else if (gap !== undefined) reason = `it follows #${gap}, which is left out`;
    else reason = tree.apply({ change: row.tool, path, oldPath, hunks });

    if (reason === null) {
      edits++;
      if (row.diff_fit === null && row.diff) unknownEndings.add(path);
      continue;
    }
    leftOut.push({ entry_id, seq, path, reason });
    if (mayHaveChangedFile(row)) gaps.set(oldPath, gap ?? seq).set(path, gap ?? seq);
  }
  return { session, patch: tree.patch(), edits, left_out: leftOut, line_endings_unknown: [...unknownEndings] };
}

/** The paths that `typed` names, and every other name that those files had in the session. */
async function pathsNamed(db: Database, { session, steps, parameters }: Selection, typed: string): Promise<string[]> {
  const rows = await db.rows<Pick<Row, 'path' | 'tool' | 'summary'>>(
    `SELECT DISTINCT path, tool, summary FROM ${steps} AND ${EDITS}`,
    parameters,
  );
  const wanted = tidyPath(typed);
  const project = { dir: session.project_dir, root: null, name: session.project };
  const otherNames = new Map<string, string[]>();
  for (const row of rows) {
    const names = [row.path, oldPathOf(row, session)];
    for (const name of names) otherNames.set(name, [...(otherNames.get(name) ?? []), ...names]);
  }
  const paths = new Set([...otherNames.keys()].filter((path) => wanted === '.' || namesFile(wanted, path, project)));
  for (const path of paths) for (const other of otherNames.get(path) ?? []) paths.add(other);
  return [...paths];
}

function oldPathOf(
  { path, tool, summary }: Pick<Row, 'path' | 'tool' | 'summary'>,
  session: TranscriptSession,
): string {
  const logged = tool === 'rename' && summary?.startsWith(RENAMED_FROM) && summary.slice(RENAMED_FROM.length);
  return logged ? projectPath(logged, session.project_dir) : path;
}

function mayHaveChangedFile(row: Row): boolean {
  return isMadeEdit(row) || (row.kind === 'edit' && row.status === 'running');
}

/** The hunks of an edit, or the reason that they cannot be trusted. */
function hunksOf(row: Row, oldPath: string): readonly Hunk[] | string {
  const { kind, status, tool, path, diff, diff_fit, truncated } = row;
  if (kind === 'proposal') return 'it was only proposed';
  if (status === 'refused') return 'it was refused';
  if (!isMadeEdit(row)) return status === 'failed' ? 'it failed' : `it did not finish (${status})`;
  if (![path, oldPath].every(isInProject)) return "the file is outside the session's folder";
  if ([path, oldPath, diff ?? ''].some((text) => maskMarkers(text) !== text)) return 'a secret in it was redacted';
  if (truncated) return wasCapped(diff) ? 'it was cut to 1 MiB' : 'part of it was cut';
  // The text of a deleted file may be known from an earlier edit.
  if (diff === null) return tool === 'delete' ? [] : 'the file is binary, or the log does not have its text';
  const hunks = parseHunks(diff, diff_fit === 'crlf' ? '\r\n' : '\n');
  if (hunks === null) return UNPLACED;
  if (diff_fit !== 'loose') return tool === 'delete' && diff === '' ? EMPTY_FILE : hunks;
  // Hunks without numbers have whole lines, and lack only their place. A passage may start or end inside a line.
  const lacksOnlyPlace = hunks.length > 0 ? hunks.every(({ at }) => at === null) : tool === 'rename';
  return lacksOnlyPlace && (tool === 'modify' || tool === 'rename') ? hunks : UNPLACED;
}

/** Git applies no patch above its folder, or inside `.git`. */
function isInProject(path: string): boolean {
  return !isAbsolute(path) && !/:\/\/|^~\/|(?:^|[\\/])\.(?:\.?|git)(?:[\\/]|$)/i.test(path);
}
