import type { Database } from '../../sinks/duckdb/engine.js';
import { type Filter, filterSql } from '../filter.js';
import { CommandLessons } from './command-lessons.js';
import { findCorrections } from './corrections.js';
import { errorLesson } from './error-lessons.js';
import { groupsOf, LEAST_SESSIONS, sessionsOf, stepsByProject } from './project-steps.js';
import type { CommandLesson, ErrorLesson, LessonsResult, Recurrence } from './results.js';

/** What each project's history teaches, with at most `limit` of each sort. What was met in the most sessions comes first. */
export async function findLessons(db: Database, filter: Filter, limit: number): Promise<LessonsResult> {
  const sql = await filterSql(db, { ...filter, kinds: [] });
  const commands: CommandLesson[] = [];
  const errors: ErrorLesson[] = [];
  for await (const steps of stepsByProject(db, sql)) {
    const finder = new CommandLessons(steps);
    for (const failures of groupsOf(steps, ({ errorKey }) => (errorKey === null ? [] : [errorKey])).values()) {
      if (sessionsOf(failures) < LEAST_SESSIONS) continue;
      commands.push(...finder.from(failures));
      const lesson = errorLesson(failures.filter((step) => !finder.explained.has(step)));
      if (lesson) errors.push(lesson);
    }
  }
  const corrections = await findCorrections(db, sql);
  const beyond = ({ length }: readonly unknown[]): number => Math.max(0, length - limit);
  return {
    commands: commands.sort(widestFirst).slice(0, limit),
    errors: errors.sort(widestFirst).slice(0, limit),
    corrections: corrections.slice(0, limit),
    omitted: { commands: beyond(commands), errors: beyond(errors), corrections: beyond(corrections) },
  };
}

function widestFirst(a: Recurrence, b: Recurrence): number {
  return b.sessions - a.sessions || b.failures - a.failures;
}
