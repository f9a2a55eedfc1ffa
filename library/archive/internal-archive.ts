import { statSync } from 'node:fs';
import { UserError } from '../../pipeline/errors.js';
import type { CommandRecord } from '../../query/commands/command-record.js';
import { type Filter, parseFilter } from '../../query/filter.js';
import type { FilterOptions } from '../../query/filter-options.js';
import type { SearchOptions, SearchResult } from '../../query/search-result.js';
import type { Outline } from '../../query/sessions/exchanges.js';
import type { Forgettable } from '../../query/sessions/forgettable.js';
import type { FileHistory } from '../../query/sessions/results.js';
import type { Resumable } from '../../query/sessions/resume.js';
import type { UnknownProject } from '../../query/sessions/unknown-projects.js';
import type { SqlValue } from '../../query/sql-value.js';
import { openPublished, type Published } from '../../sinks/duckdb/publish/published.js';
import { lastChecked } from '../../sinks/duckdb/publish/side-files.js';
import type { Archive, LimitOptions } from './archive.js';
import { limitOf, orderOf } from './options.js';
import { openReader } from './reader.js';
import { type SessionCalls, sessionCalls } from './session-calls.js';
import { stalenessOf } from './staleness.js';
import { isUpToDate } from './up-to-date.js';
import { type ViewerCalls, viewerCalls } from './viewer-calls.js';
import { rowObject, type Views, viewsOf } from './views.js';

/** `Archive`, and what only the command line, the viewer, the MCP server and the hooks need. */
export interface InternalArchive extends Archive, SessionCalls, Omit<Views, 'stats'>, ViewerCalls {
  /** When a run last compared the archive with its stores. */
  lastChecked(): Date;
  /** A sentence, if the nightly run seems to have stopped. */
  staleness(): string | undefined;
  /** With `plain`, the query is mere words, such as a prompt: it has no operators, and gets no suggestion. */
  search(query: string, options?: SearchOptions & { readonly plain?: boolean }): Promise<SearchResult>;
  /** The latest sessions, or those of a search's `hits`, each with a few of its turns. */
  outlines(options: LimitOptions & { readonly hits?: SearchResult['hits'] }): Promise<Outline[]>;
  /** Like `blame`, but the path is never taken to start at the current folder. */
  fileHistory(path: string, options?: LimitOptions): Promise<FileHistory[]>;
  /** Null unless the command, started in `folder`, failed in one of its latest runs. */
  commandRecord(line: string, folder: string): Promise<CommandRecord | null>;
  /** Those of the projects that no session belongs to, each with the name that was probably meant. */
  unknownProjects(projects: readonly string[]): Promise<UnknownProject[]>;
  resumable(id: string): Promise<Resumable>;
  /** All that forgetting these sessions and projects would erase. */
  forgettable(ids: readonly string[], projects: readonly string[]): Promise<Forgettable[]>;
  /** All that forgetting a source would erase. */
  sessionsOfSource(source: string): Promise<Forgettable[]>;
  /** The same open archive, as an agent may see it. */
  restrictedTo(restriction: Restriction): RestrictedArchive;
  /** Stops the query that is running, which then throws. SQL is stopped by its own signal. */
  interrupt(): void;
}

/** What an agent may see. */
export interface Restriction extends Pick<Filter, 'withoutProjects' | 'withoutSessions'> {
  /** The project of every call that names none. */
  readonly project?: string;
}

/** The calls that obey a restriction. SQL and the totals cannot. */
export type RestrictedArchive = Pick<
  InternalArchive,
  | 'search'
  | 'list'
  | keyof SessionCalls
  | 'how'
  | 'fix'
  | 'blame'
  | 'outlines'
  | 'fileHistory'
  | 'commandRecord'
  | 'unknownProjects'
>;

/** `Settings` will do. */
interface Location {
  readonly db: string;
  /** Replaces the name that the archive has recorded. */
  readonly name?: string | null | undefined;
}

/** An archive of an earlier release is upgraded in a temporary copy. */
export async function openInternalArchive({ db, name }: Location): Promise<InternalArchive> {
  return archiveOf(await openReader(db), name);
}

/** A copy of this size is upgraded in about a second. */
const QUICK_UPGRADE_BYTES = 4_000_000;

/** For a hook, which has time to upgrade a copy only of a small archive. */
export async function openQuickly({ db, name }: Location): Promise<InternalArchive> {
  if (statSync(db).size <= QUICK_UPGRADE_BYTES) return openInternalArchive({ db, name });
  const published = await openPublished(db);
  if (published && isUpToDate(published.meta)) return archiveOf(published, name);
  published?.close();
  throw new UserError('the archive needs a `deja-etl run` of this release.');
}

// Each call imports its query, so that a command loads only the code that it runs.

function archiveOf(published: Published, name: Location['name']): InternalArchive {
  const { db, path, meta } = published;
  const pricesDate = async (): Promise<string | null> => meta.prices_date ?? null;
  const views = viewsOf({ db, archive: name ?? meta.archive_name, pricesDate }, meta.demo === 'true');
  return {
    ...views,
    ...viewerCalls(db),
    ...restrictedCalls(db, {}),
    lastChecked: () => lastChecked(path),
    staleness: () => stalenessOf(published),
    async sql(text, parameters) {
      const { columns, batches } = await views.streamSql(text, { parameters });
      const rows: Record<string, SqlValue>[] = [];
      for await (const batch of batches) for (const row of batch) rows.push(rowObject(columns, row));
      return rows;
    },
    async shortIds(sessions) {
      const { shortIds } = await import('../../query/sessions/session-id.js');
      const ids = sessions.map(({ session_id }) => session_id);
      return shortIds(db, ids);
    },
    async resumable(id) {
      const { findResumable } = await import('../../query/sessions/resume.js');
      return findResumable(db, id);
    },
    async forgettable(ids, projects) {
      const { findForgettable } = await import('../../query/sessions/forgettable.js');
      return findForgettable(db, ids, projects);
    },
    async sessionsOfSource(source) {
      const { sessionsOfSource } = await import('../../query/sessions/forgettable.js');
      return sessionsOfSource(db, source);
    },
    restrictedTo: (restriction) => restrictedCalls(db, restriction),
    interrupt: () => db.connection.interrupt(),
    close: async () => published.close(),
  };
}

function restrictedCalls(db: Published['db'], { project, ...hidden }: Restriction): RestrictedArchive {
  const filter = (options: FilterOptions = {}): Filter => ({
    ...parseFilter({ ...options, project: options.project ?? project }),
    ...hidden,
  });
  return {
    async search(query, options = {}) {
      const { search } = await import('../../query/search.js');
      return search(db, query, filter(options), limitOf('search', options), options);
    },
    async list(options = {}) {
      const { listSessions } = await import('../../query/sessions/list.js');
      return listSessions(db, filter(options), limitOf('list', options), orderOf(options));
    },
    ...sessionCalls(db, filter),
    async how(query, options = {}) {
      const { findCommands } = await import('../../query/commands/how.js');
      return { query, commands: await findCommands(db, query, filter(options), limitOf('how', options)) };
    },
    async fix(error, options = {}) {
      const { findFixes } = await import('../../query/commands/fix.js');
      return { fixes: await findFixes(db, error, filter(options), limitOf('fix', options)) };
    },
    async blame(path, options = {}) {
      const { blameTypedPath } = await import('../../query/sessions/blame.js');
      return blameTypedPath(db, path, filter(options), limitOf('blame', options));
    },
    async fileHistory(path, options = {}) {
      const { blameFile } = await import('../../query/sessions/blame.js');
      return blameFile(db, path, filter(options), limitOf('blame', options));
    },
    async outlines(options) {
      const { outlineSessions } = await import('../../query/sessions/exchanges.js');
      return outlineSessions(db, filter(options), limitOf('list', options), options.hits);
    },
    async commandRecord(line, folder) {
      const { commandRecord } = await import('../../query/commands/command-record.js');
      return commandRecord(db, line, folder, filter());
    },
    async unknownProjects(projects) {
      const { unknownProjects } = await import('../../query/sessions/unknown-projects.js');
      return unknownProjects(db, projects, hidden.withoutProjects);
    },
  };
}
