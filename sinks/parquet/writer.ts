import { hostname } from 'node:os';
import { NotFoundError, UserError } from '../../pipeline/errors.js';
import { hashOf } from '../../pipeline/hash.js';
import { inProjects } from '../../pipeline/projects.js';
import type { Database } from '../duckdb/engine.js';
import type { Published } from '../duckdb/publish/published.js';
import { copyRows } from './copy-rows.js';
import { ExportFolder } from './export-folder.js';
import type { ExportResult } from './exported.js';
import { dataFile, dataFiles, TABLES, type Table } from './layout.js';
import {
  MANIFEST_FORMAT,
  manifestFile,
  manifestText,
  type Selection,
  type WrittenFile,
  type WrittenMonth,
} from './manifest.js';
import { copySql, type Month, monthsOf, type VisibleSession, visibleSessions } from './months.js';
import { type Exporter, type Holdings, holdingsOf } from './ownership.js';
import { VIEWS_FILE, VIEWS_MARK, viewsFileText } from './views.js';

export interface ExportJob {
  readonly folder: string;
  readonly name: string;
  /** What is left out stays as the last export to the folder had it. An empty list selects every project. */
  readonly projects?: readonly string[] | undefined;
  readonly content?: boolean | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** Brings an archive's files in a folder up to date. The archive is open with file access, and the caller holds the lock. */
export async function writeExport(archive: Published, job: ExportJob): Promise<ExportResult> {
  const { name } = job;
  const exporter = await exporterOf(archive, name);
  const holdings = holdingsOf(job.folder, exporter);
  const sessions = await visibleSessions(archive);
  const selection = selectionOf(job, holdings, sessions);
  const months = monthsOf(archive, sessions, selection);

  return ExportFolder.use(job.folder, name, async (folder) => {
    let removed = 0;
    for (const former of holdings.formerNames) removed += await folder.retire(former, holdings.own !== undefined);

    const filesOf = ({ month }: Month): string[] => TABLES.map((table) => dataFile(table, name, month));
    const written = new Map<string, WrittenMonth>();
    for (const { month, state } of months) {
      const known = holdings.own?.months[month];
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
      other_names: holdings.copyNames,
    };
  });
}

async function exporterOf({ db, meta, path }: Published, name: string): Promise<Exporter> {
  // By position, since a clock can be set back.
  const runs = await db.rows<{ run_id: string }>('SELECT run_id FROM _etl.runs ORDER BY rowid');
  const runIds = runs.map(({ run_id }) => run_id);
  return { name, archiveId: meta.archive_id, location: hashOf(meta.archive_id, hostname(), path), runIds };
}

/** Each half is kept until it is named again, so that naming a project never starts to share content. */
function selectionOf(
  job: ExportJob,
  { own, earlier, formerNames }: Holdings,
  sessions: readonly VisibleSession[],
): Selection {
  const { folder, name, projects, content } = job;
  const unknown = projects?.find((project) => !sessions.some((session) => inProjects(session, [project])));
  if (unknown !== undefined)
    throw new NotFoundError(`No session is in the project "${unknown}". Nothing was exported.`);
  // Where letter case is no matter, the files of a former name can pass for those of the new one.
  const unlisted =
    !own && formerNames.length === 0 && TABLES.some((table) => dataFiles(folder, table, name).length > 0);
  if (unlisted && (projects === undefined || content === undefined)) {
    throw new UserError(
      `${folder} has files of "${name}" but not their manifest, which says what may be shared. To replace them, run ` +
        '`deja-etl export` with --project or --all-projects, and with --content or --no-content.',
    );
  }
  return {
    projects: [...new Set(projects ?? earlier?.selection.projects)],
    content: content ?? earlier?.selection.content ?? true,
  };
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
