import { UserError } from '../pipeline/errors.js';
import { ENTRY_KINDS, type EntryKind } from '../pipeline/kinds.js';
import { projectSelector } from '../pipeline/paths/typed-paths.js';
import { unlisted } from '../pipeline/projects/private-list.js';
import { ProjectFinder } from '../pipeline/projects/project-finder.js';
import { PROJECT_COLUMNS, type Project, selecting } from '../pipeline/projects/projects.js';
import { parseTimeRange } from '../pipeline/time-range.js';
import type { Database, Parameters } from '../sinks/duckdb/engine.js';
import { requireSource, WORKTREE_SUFFIXES } from '../sources/registry.js';
import { type BranchSql, branchSql } from './filter-branches.js';
import type { FilterOptions } from './filter-options.js';
import { visitorsOf } from './sessions/visitors.js';

/** Checked filter options. An empty list lets everything through. */
export interface Filter {
  readonly projects: readonly string[];
  readonly sources: readonly string[];
  readonly branches: readonly string[];
  readonly kinds: readonly EntryKind[];
  /** Epoch milliseconds: the first that counts, and the first that no longer does. */
  readonly from: number | null;
  readonly to: number | null;
  readonly zone?: string | undefined;
  /** What an agent must not be shown. */
  readonly withoutProjects?: readonly string[];
  readonly withoutSessions?: readonly string[];
  readonly withoutTitles?: readonly Borrower[];
}

/** A session whose title may be that of one which is not to be shown. Its opening comes from its own work. */
export interface Borrower {
  readonly session_id: string;
  readonly session_no: number;
  readonly opening: string | null;
}

/** Conditions for a WHERE clause, each `true` when it has nothing to say, and the values that they name. */
export interface FilterSql {
  /** Over the columns of `sessions`. */
  readonly session: string;
  /** When and where a step was: over `occurred_at`, `branch` and `session_no`. */
  readonly time: string;
  /** Over those and `kind`. */
  readonly entry: string;
  readonly parameters: Parameters;
}

export function parseFilter(options: FilterOptions = {}): Filter {
  const kinds = [options.kind ?? []].flat().flatMap((list) => list.split(/, */).map(kindOf));
  const from = options.since === undefined ? null : parseTimeRange(options.since).from;
  const to = options.until === undefined ? null : parseTimeRange(options.until).to;
  if (from !== null && to !== null && from >= to) {
    throw new UserError(`--since ${options.since} is later than --until ${options.until}.`);
  }
  const projects = [options.project ?? []].flat().map(filterSelector);
  const sources = [options.source ?? []].flat().map((name) => requireSource(name).name);
  const branches = [options.branch ?? []].flat();
  if (branches.some((name) => name.trim() === '')) throw new UserError('The name of the branch is empty.');
  return { projects, sources, branches, kinds, from, to, zone: options.zone };
}

/** `.` is the project that one is in, which in a worktree is all of it. A folder that is named selects only itself. */
export function filterSelector(typed: string): string {
  const selector = projectSelector(typed);
  if (!/^\.[\\/]?$/.test(typed)) return selector;
  // It needs no aliases, since `project_root` already follows them.
  return new ProjectFinder(WORKTREE_SUFFIXES).projectOnDisk(selector).root;
}

function kindOf(name: string): EntryKind {
  const kind = ENTRY_KINDS.find((known) => known === name);
  if (!kind) throw new UserError(`There is no kind "${name}". The kinds are ${ENTRY_KINDS.join(', ')}.`);
  return kind;
}

const PROJECT_KEY = "concat(project_dir, '/', project)";

/** The public views have no `session_no`, so there the caller gives every step its `branch`. */
const PUBLIC_BRANCH: BranchSql = { session: 'true', step: 'list_contains($branches, branch)' };

/** Over the public views, `sessions` is a subquery with every session that the condition will be put to. */
export async function filterSql(db: Database, filter: Filter, sessions?: string): Promise<FilterSql> {
  const { sources, branches, kinds, from, to, withoutProjects = [] } = filter;
  const withoutSessions = [...(filter.withoutSessions ?? []), ...(await visitorsOf(db, withoutProjects))];
  const projects = await projectKeys(db, filter, sessions ?? '_etl.sessions');
  const onBranch = branches.length === 0 ? undefined : sessions ? PUBLIC_BRANCH : await branchSql(db, branches);
  const all = (...conditions: (string | false | undefined)[]): string =>
    conditions.filter(Boolean).join(' AND ') || 'true';
  const times = [
    from !== null && 'epoch_ms(occurred_at) >= $from',
    to !== null && 'epoch_ms(occurred_at) < $to',
    onBranch?.step,
  ] as const;
  return {
    session: all(
      projects !== null && `list_contains($projects, ${PROJECT_KEY})`,
      sources.length > 0 && 'list_contains($sources, source)',
      onBranch?.session,
      withoutSessions.length > 0 && 'NOT list_contains($withoutSessions, session_id)',
    ),
    time: all(...times),
    entry: all(...times, kinds.length > 0 && 'list_contains($kinds, kind)'),
    parameters: { projects, sources, branches, withoutSessions, from, to, kinds },
  };
}

/** Projects are matched here and not in SQL, so that a filter and `exclude` cannot disagree on what a folder covers. */
async function projectKeys(db: Database, filter: Filter, sessions: string): Promise<string[] | null> {
  const { projects, withoutProjects = [] } = filter;
  if (projects.length + withoutProjects.length === 0) return null;
  const known = await db.rows<Project & { key: string }>(
    `SELECT DISTINCT ${PROJECT_COLUMNS}, ${PROJECT_KEY} AS key FROM ${sessions}`,
  );
  const isSelected = selecting(projects, known);
  return unlisted(known, withoutProjects)
    .filter((project) => projects.length === 0 || isSelected(project))
    .map((project) => project.key);
}
