import { type CommandLine, readCommandLine } from '../../pipeline/commands/command-line.js';
import { UserError } from '../../pipeline/errors.js';
import { IS_RUN } from '../../pipeline/outcome.js';
import { below, projectPath } from '../../pipeline/paths/logged-paths.js';
import { stemOf } from '../../search/text/stem.js';
import { type Database, numbered, type Parameters } from '../../sinks/duckdb/engine.js';
import { type Filter, filterSql } from '../filter.js';
import { readToRoot, type ToRoot } from '../sessions/project-paths.js';
import type { EntryMark, SessionLabel } from '../sessions/results.js';
import { LABEL_COLUMNS, labelOf } from '../sessions/session-label.js';
import { partWithoutPaths, withRootPaths } from './command-key.js';
import { scriptsOf, withoutProse } from './command-prose.js';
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
  readonly key: string;
  /** The sum of the fits of the runs that worked. */
  score: number;
  worked: number;
  confirmed: number;
  /** Runs that worked only as far as a pipe's exit code tells. */
  masked: number;
  failed: number;
  latest: Spelling;
}

const MOST_SPELLINGS = 2000;
/** How many commands beyond the limit are counted in full, since some may turn out not to work. */
const RUNNERS_UP = 30;
const PART_CHARACTERS = 200;
/** A line of this length counts half, since a long one is seldom fit to use again. */
const PLAIN_CHARACTERS = 100;
/** What a run is worth, by where it has the words. */
const FIT = { phrase: 8, name: 4, description: 2, anywhere: 0.5, aside: 0.001 };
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
  const words = roots.length > 0 ? roots : typed;
  const toRoot = await readToRoot(db);
  const keyOf = (line: CommandLine): string => withRootPaths(line.command, toRoot).replace(/[ \t]+/g, ' ');
  const holdsWords = words.map((_, n) => `contains(lower(concat(text, ' ', summary)), $word${n})`).join(' AND ');
  const matching = await spellingsWhere(db, holdsWords, numbered('word', words), filter, MOST_SPELLINGS);
  const found = groupsOf(matching, keyOf, (line, { details }) => fitOf(line, details, typed, words));
  const best = ranked(found.filter(({ worked }) => worked > 0)).slice(0, limit + RUNNERS_UP);
  if (best.length === 0) return [];

  // A command's other runs may have another description or none, and they count too.
  const parts = best.map(({ key }) => partWithoutPaths(key).slice(0, PART_CHARACTERS));
  const holdsPart = parts.map((_, n) => `contains(regexp_replace(text, '[ \\t]{2,}|\\t', ' ', 'g'), $part${n})`);
  const all = await spellingsWhere(db, holdsPart.join(' OR '), numbered('part', parts), filter);
  const whole = new Map(groupsOf(all, keyOf, () => 1).map((group) => [group.key, group]));
  const groups = best.flatMap(({ key }) => whole.get(key) ?? []).filter(hasWorked);
  return describe(db, groups.slice(0, limit), toRoot);
}

/** The front that a word shares with its stem: "migrations" gives "migrat". */
function rootOf(word: string): string {
  const stem = /^[a-z]{5,}$/.test(word) ? stemOf(word) : word;
  return word.startsWith(stem) ? stem : stem.slice(0, -1);
}

async function spellingsWhere(
  db: Database,
  condition: string,
  values: Parameters,
  filter: Filter,
  most?: number,
): Promise<Spelling[]> {
  const { session, time, parameters } = await filterSql(db, filter);
  return db.rows<Spelling>(
    `SELECT text, string_agg(DISTINCT summary, chr(10)) AS details, count(*) FILTER (outcome = 'passed') AS worked,
       count(*) FILTER (outcome = 'passed' AND exit_code = 0) AS zeros,
       count(*) FILTER (outcome = 'failed') AS failed,
       max(epoch_ms(occurred_at)) FILTER (outcome = 'passed') AS last_ms,
       arg_max(struct_pack(session_no, entry_id, seq, occurred_at), (coalesce(epoch_ms(occurred_at), 0), seq))
         FILTER (outcome = 'passed') AS last
     FROM _etl.own_steps
     WHERE ${IS_RUN} AND text IS NOT NULL AND ${time}
       AND session_no IN (SELECT session_no FROM _etl.shown_sessions WHERE ${session})
       AND (${condition})
     GROUP BY text ORDER BY count(*) DESC, last_ms DESC, text ${most ? `LIMIT ${most}` : ''}`,
    { ...parameters, ...values },
  );
}

function groupsOf(
  spellings: readonly Spelling[],
  keyOf: (line: CommandLine) => string,
  fitFor: (line: CommandLine, spelling: Spelling) => number,
): CommandGroup[] {
  const groups = new Map<string, CommandGroup>();
  for (const spelling of spellings) {
    const line = readCommandLine(spelling.text);
    const fit = fitFor(line, spelling);
    if (fit === 0) continue;
    const key = keyOf(line);
    const group = groups.get(key) ?? { key, score: 0, worked: 0, confirmed: 0, masked: 0, failed: 0, latest: spelling };
    groups.set(key, group);
    group.score += fit * spelling.worked;
    group.worked += spelling.worked;
    group.confirmed += line.masked ? 0 : spelling.zeros;
    group.masked += line.masked ? spelling.worked : 0;
    group.failed += spelling.failed;
    if (lastTime(spelling) > lastTime(group.latest)) group.latest = spelling;
  }
  return [...groups.values()];
}

function lastTime({ last, last_ms }: Spelling): number {
  return last === null ? -1 : (last_ms ?? 0);
}

/** Lines that differ only in a message or a number are one way to do a thing. They rank together, and one stands for them. */
function ranked(groups: readonly CommandGroup[]): CommandGroup[] {
  const ways = new Map<string, { score: number; groups: CommandGroup[] }>();
  for (const group of groups.toSorted((a, b) => b.score - a.score || lastTime(b.latest) - lastTime(a.latest))) {
    const shape = withoutProse(group.key).replace(/\b\d+\b/g, '0');
    const way = ways.get(shape) ?? { score: 0, groups: [] };
    ways.set(shape, way);
    way.score += group.score / (1 + shape.length / PLAIN_CHARACTERS);
    way.groups.push(group);
  }
  const sorted = [...ways.values()].sort((a, b) => b.score - a.score);
  return [...sorted.flatMap(({ groups }) => groups.slice(0, 1)), ...sorted.flatMap(({ groups }) => groups.slice(1))];
}

/** Runs that passed only because of a pipe, such as `| tail`, count only if they outnumber the failures. */
function hasWorked({ worked, masked, failed }: CommandGroup): boolean {
  return worked > masked || worked > failed;
}

/** Words in a script, or in a command that only looks (`cat gradlew`), are an aside. */
function fitOf(
  { command, actions }: CommandLine,
  details: string | null,
  typed: readonly string[],
  words: readonly string[],
): number {
  const holdsAll = (text: string): boolean =>
    // A short word is inside too many others: "ls" is not in "tools".
    words.every((word) =>
      /^[a-z]{1,3}$/.test(word) ? new RegExp(`(?<![a-z])${word}`).test(text) : text.includes(word),
    );
  const line = withoutProse(command).toLowerCase();
  const description = details?.toLowerCase() ?? '';
  const described = `${line}\n${description}`;
  if (!holdsAll(described)) return holdsAll(`${described}\n${scriptsOf(command).toLowerCase()}`) ? FIT.aside : 0;
  const doing = readCommandLine(line).actions.flat();
  const isAbout = holdsAll(line) && words.some((word) => line.startsWith(word) || doing.join(' ').includes(word));
  if (!isAbout && actions.length === 0) return FIT.aside;
  if (typed.length > 1 && isAbout && line.includes(typed.join(' '))) return FIT.phrase;
  // Programs, tasks and flags say what a command does. Its files and patterns say less.
  if (holdsAll(doing.filter((word) => !/[\s/]/.test(word)).join(' '))) return FIT.name;
  return holdsAll(description) ? FIT.description : FIT.anywhere;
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
