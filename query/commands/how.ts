import { type CommandLine, readCommandLine } from '../../pipeline/commands/command-line.js';
import { UserError } from '../../pipeline/errors.js';
import { IS_RUN } from '../../pipeline/outcome.js';
import { below, projectPath } from '../../pipeline/paths/logged-paths.js';
import { stemOf } from '../../search/text/stem.js';
import { type Database, numbered } from '../../sinks/duckdb/engine.js';
import { type Filter, filterSql } from '../filter.js';
import { readToRoot, type ToRoot } from '../sessions/project-paths.js';
import type { EntryMark, SessionLabel } from '../sessions/results.js';
import { LABEL_COLUMNS, labelOf } from '../sessions/session-label.js';
import { withRootPaths } from './command-key.js';
import type { WorkingCommand } from './results.js';

/** The runs of one exact command line. */
interface Spelling {
  readonly text: string;
  readonly details: string | null;
  readonly worked: number;
  readonly zeros: number;
  readonly failed: number;
  readonly last_ms: number | null;
  /** The last run that passed. */
  readonly last: (EntryMark & { readonly session_no: number }) | null;
}

interface CommandGroup {
  readonly fit: number;
  worked: number;
  confirmed: number;
  /** Runs that worked only as far as a pipe's exit code tells. */
  masked: number;
  failed: number;
  latest: Spelling;
}

const MOST_SPELLINGS = 2000;
const FILLER = /^(?:how|do|did|does|i|we|you|to|the|a|an|my|our|in|on|of|for|with|run|command)$/;

/** Commands that hold all the words and have worked, most used first. */
export async function findCommands(
  db: Database,
  query: string,
  filter: Filter,
  limit: number,
): Promise<WorkingCommand[]> {
  const typed = query.toLowerCase().match(/\S+/g) ?? [];
  if (typed.length === 0) throw new UserError('Give a word of the command, such as "gradlew" or "docker compose".');
  // A question, such as "how do I run the tests?", matches no command as typed, so the roots of its main words are tried.
  const roots = typed.flatMap((word) => (FILLER.test(word) ? [] : rootOf(word.replace(/(?<=.)\?$/, ''))));
  const spellings = await spellingsWith(db, roots.length > 0 ? roots : typed, filter);
  const toRoot = await readToRoot(db);
  let groups = groupsOf(spellings, typed, toRoot);
  if (groups.length === 0 && roots.length > 0) groups = groupsOf(spellings, roots, toRoot);
  return describe(db, groups.slice(0, limit), toRoot);
}

/** The front that a word shares with its stem: "migrations" gives "migrat". */
function rootOf(word: string): string {
  const stem = /^[a-z]{5,}$/.test(word) ? stemOf(word) : word;
  return word.startsWith(stem) ? stem : stem.slice(0, -1);
}

async function spellingsWith(db: Database, words: readonly string[], filter: Filter): Promise<Spelling[]> {
  const { session, time, parameters } = await filterSql(db, filter);
  return db.rows<Spelling>(
    `SELECT text, max(summary) AS details, count(*) FILTER (outcome = 'passed') AS worked,
       count(*) FILTER (outcome = 'passed' AND exit_code = 0) AS zeros,
       count(*) FILTER (outcome = 'failed') AS failed,
       max(epoch_ms(occurred_at)) FILTER (outcome = 'passed') AS last_ms,
       arg_max(struct_pack(session_no, entry_id, seq, occurred_at), (coalesce(epoch_ms(occurred_at), 0), seq))
         FILTER (outcome = 'passed') AS last
     FROM _etl.own_steps
     WHERE ${IS_RUN} AND text IS NOT NULL AND ${time}
       AND session_no IN (SELECT session_no FROM _etl.shown_sessions WHERE ${session})
       AND ${words.map((_, n) => `contains(lower(concat(text, ' ', summary)), $word${n})`).join(' AND ')}
     GROUP BY text ORDER BY count(*) DESC, last_ms DESC, text LIMIT ${MOST_SPELLINGS}`,
    { ...parameters, ...numbered('word', words) },
  );
}

function groupsOf(spellings: readonly Spelling[], words: readonly string[], toRoot: ToRoot): CommandGroup[] {
  const groups = new Map<string, CommandGroup>();
  const lastTime = ({ last, last_ms }: Spelling): number => (last === null ? -1 : (last_ms ?? 0));
  for (const spelling of spellings) {
    const line = readCommandLine(spelling.text);
    const fit = fitOf(line, spelling.details, words);
    if (fit === 0) continue;
    const key = withRootPaths(line.command, toRoot).replace(/[ \t]+/g, ' ');
    const group = groups.get(key) ?? { fit, worked: 0, confirmed: 0, masked: 0, failed: 0, latest: spelling };
    groups.set(key, group);
    group.worked += spelling.worked;
    group.confirmed += line.masked ? 0 : spelling.zeros;
    group.masked += line.masked ? spelling.worked : 0;
    group.failed += spelling.failed;
    if (lastTime(spelling) > lastTime(group.latest)) group.latest = spelling;
  }
  // Runs that passed only because of a pipe, such as `| tail`, count only if they outnumber the failures.
  return [...groups.values()]
    .filter(({ worked, masked, failed }) => worked > masked || worked > failed)
    .sort((a, b) => b.fit - a.fit || b.worked - a.worked || lastTime(b.latest) - lastTime(a.latest));
}

/** 3 if the command is about the words, 2 if its description is, 1 if it only looks (`cat gradlew`), else 0. */
function fitOf({ command, actions }: CommandLine, details: string | null, words: readonly string[]): number {
  const holdsAll = (text: string): boolean =>
    // A short word is inside too many others: "ls" is not in "tools".
    words.every((word) =>
      /^[a-z]{1,3}$/.test(word) ? new RegExp(`(?<![a-z])${word}`).test(text) : text.includes(word),
    );
  const line = command.toLowerCase();
  if (!holdsAll(`${line}\n${details?.toLowerCase() ?? ''}`)) return 0;
  const doing = actions.flat().join(' ').toLowerCase();
  if (holdsAll(line) && words.some((word) => line.startsWith(word) || doing.includes(word))) return 3;
  return actions.length > 0 ? 2 : 1;
}

async function describe(db: Database, groups: readonly CommandGroup[], toRoot: ToRoot): Promise<WorkingCommand[]> {
  if (groups.length === 0) return [];
  const sessions = await db.rows<SessionLabel & { session_no: number; root: string | null }>(
    `SELECT session_no, ${LABEL_COLUMNS}, project_root AS root FROM _etl.shown_sessions WHERE list_contains($sessionNos, session_no)`,
    { sessionNos: groups.flatMap(({ latest }) => latest.last?.session_no ?? []) },
  );
  return groups.flatMap(({ latest, worked, confirmed, failed }) => {
    const session = sessions.find(({ session_no }) => session_no === latest.last?.session_no);
    if (!session || !latest.last) return [];
    const { root } = session;
    const { session_no, ...last } = latest.last;
    const line = readCommandLine(latest.text);
    const folder = toRoot(line.directory ?? '.');
    const atRoot = folder === '.' || (root && below(root, folder) === '');
    const directory = atRoot ? null : projectPath(folder, root);
    return { command: line.command, directory, worked, confirmed, failed, ...labelOf(session), ...last };
  });
}
