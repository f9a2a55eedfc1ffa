export type { Fix, FixOutcome, FixResult, FixStep, HowResult, WorkingCommand } from '../query/commands/results.js';
export type * from '../query/digest/results.js';
export type { FilterOptions } from '../query/filter-options.js';
export type {
  CommandLesson,
  Correction,
  ErrorLesson,
  LessonCure,
  LessonPlace,
  LessonsResult,
  Recurrence,
} from '../query/lessons/results.js';
export type { SearchHit, SearchOptions, SearchResult } from '../query/search-result.js';
export type {
  BlameResult,
  Evidence,
  FileHistory,
  ListedSession,
  ListOrder,
  ListResult,
  Reply,
  SessionLabel,
  Transcript,
  TranscriptEntry,
  TranscriptSession,
} from '../query/sessions/results.js';
export type { SqlParameter, SqlParameters, SqlValue } from '../query/sql-value.js';
export type {
  Cost,
  Group,
  Grouping,
  StatsResult,
  Totals,
  Waste,
  WasteCause,
  WastefulSession,
} from '../query/stats/results.js';
export type {
  CodeBlock,
  LeftOutEdit,
  OutlinePrompt,
  SessionBrief,
  SessionCode,
  SessionOutline,
  SessionPatch,
} from '../query/transcript/results.js';
export type { WhyCommit, WhyResult, WhySession, WhyTurn } from '../query/why/results.js';
export type { SearchMatch } from '../search/match.js';
export type { ExportResult } from '../sinks/parquet/exported.js';
export { type Archive, openArchive } from './archive/archive.js';
export type {
  BlameOptions,
  LimitOptions,
  ListOptions,
  PatchOptions,
  ShowOptions,
  StatsOptions,
  WhyOptions,
} from './archive/options.js';
export type { RecalledNote, RecalledResult } from './recalled/results.js';
export { type RunOptions, type RunResult, run } from './write/run.js';
