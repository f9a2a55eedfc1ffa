import { hostname } from 'node:os';
import { hashOf } from '../../pipeline/hash.js';
import type { Database } from '../duckdb/engine.js';
import type { Published } from '../duckdb/publish/published.js';
import { copyRows } from './copy-rows.js';
import { ExportFolder } from './export-folder.js';
import type { ExportResult } from './exported.js';
import { dataFile, TABLES, type Table } from './layout.js';
import {
  MANIFEST_FORMAT,
  manifestFile,
  manifestText,
  type Selection,
  type WrittenFile,
  type WrittenMonth,
} from './manifest.js';
import { copySql, type Month, monthsOf } from './months.js';
import { type Exporter, earlierExportsOf } from './ownership.js';
import { type SelectionChange, selectionOf, selectSessions, storedSessions } from './selection.js';
import { VIEWS_FILE, VIEWS_MARK, viewsFileText } from './views.js';

export interface ExportJob extends SelectionChange {
  readonly folder: string;
  readonly name: string;
  readonly signal?: AbortSignal | undefined;
}

/** Brings an archive's files in a folder up to date. The archive is open with file access, and the caller holds the lock. */
export async function writeExport(archive: Published, job: ExportJob): Promise<ExportResult> {
  const { name } = job;
  const exporter = await exporterOf(archive, name);
  const earlierExports = earlierExportsOf(job.folder, exporter);
  const sessions = await storedSessions(archive.db);
  const selection = selectionOf(job, earlierExports, sessions);
  const months = monthsOf(archive.meta, selectSessions(sessions, selection), selection.content);

  return ExportFolder.use(job.folder, name, async (folder) => {
    let removed = 0;
    for (const former of earlierExports.formerNames)
      removed += await folder.retire(former, earlierExports.own !== undefined);

    const filesOf = ({ month }: Month): string[] => TABLES.map((table) => dataFile(table, name, month));
    const written = new Map<string, WrittenMonth>();
    for (const { month, state } of months) {
      const known = earlierExports.own?.months[month];
      if (known?.state !== state) continue;
      const intact = await Promise.all(TABLES.map((table) => folder.holds(dataFile(table, name, month), known[table])));
      if (intact.every(Boolean)) written.set(month, known);
    }
    const due = months.filter(({ month }) => !written.has(month));
    const record = (): Promise<void> =>
      folder.putText(
        manifestFile(name),
        manifestText({
          format: MANIFEST_FORMAT,
          archive_id: exporter.archiveId,
          location: exporter.location,
          last_run_id: exporter.runIds.at(-1) ?? null,
          prices_date: archive.meta.prices_date,
          selection,
          months: Object.fromEntries([...written].sort(([a], [b]) => (a < b ? -1 : 1))),
        }),
      );

    // First without the months that are due: after a kill, the next export has the selection, and trusts none of them.
    await record();
    // All are drafted before any is published, so a full disk changes no data and readers see a mix only for a moment.
    for (const month of due) written.set(month.month, await draftMonth(archive.db, folder, job, month, selection));
    job.signal?.throwIfAborted();
    for (const file of due.flatMap(filesOf)) await folder.publish(file);
    removed += await folder.prune(new Set(months.flatMap(filesOf)));
    await record();
    if ((await folder.textOf(VIEWS_FILE))?.startsWith(VIEWS_MARK) ?? true)
      await folder.putText(VIEWS_FILE, viewsFileText());

    const rowsOf = (table: Table): number => [...written.values()].reduce((sum, month) => sum + month[table].rows, 0);
    return {
      folder: job.folder,
      name,
      ...selection,
      rows: { sessions: rowsOf('sessions'), entries: rowsOf('entries'), usage: rowsOf('usage') },
      months_written: due.map(({ month }) => month),
      months_unchanged: months.length - due.length,
      files_removed: removed,
      other_names: earlierExports.copyNames,
    };
  });
}

async function exporterOf({ db, meta, path }: Published, name: string): Promise<Exporter> {
  // By position, since a clock can be set back.
  const runs = await db.rows<{ run_id: string }>('SELECT run_id FROM _etl.runs ORDER BY rowid');
  const runIds = runs.map(({ run_id }) => run_id);
  return { name, archiveId: meta.archive_id, location: hashOf(meta.archive_id, hostname(), path), runIds };
}

async function draftMonth(
  db: Database,
  folder: ExportFolder,
  { name, signal }: ExportJob,
  month: Month,
  { content }: Selection,
): Promise<WrittenMonth> {
  const draft = async (table: Table): Promise<WrittenFile> => {
    signal?.throwIfAborted();
    const file = dataFile(table, name, month.month);
    const rows = await copyRows(db, copySql(table, month, content, folder.draftOf(file)));
    return { rows, ...(await folder.measureDraft(file)) };
  };
  return {
    state: month.state,
    sessions: await draft('sessions'),
    entries: await draft('entries'),
    usage: await draft('usage'),
  };
}
