import { bareLine, type CommandLine, readCommandLine } from '../../pipeline/commands/command-line.js';
import { UserError } from '../../pipeline/errors.js';
import { groupBy } from '../../pipeline/lists.js';
import { IS_RUN } from '../../pipeline/outcome.js';
import { below, projectPath } from '../../pipeline/paths/logged-paths.js';
import { stemOf } from '../../search/text/stem.js';
import { type Database, numbered, type Parameters } from '../../sinks/duckdb/engine.js';
import { type Filter, filterSql } from '../filter.js';
import { readToRoot, type ToRoot } from '../sessions/project-paths.js';
import type { EntryMark, SessionLabel } from '../sessions/results.js';
import { LABEL_COLUMNS, labelOf } from '../sessions/session-label.js';
import { partWithoutPaths, withoutPaths, withRootPaths } from './command-key.js';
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
  readonly last: (Omit<EntryMark, 'occurred_at'> & { readonly session_no: number; readonly ms: number | null }) | null;
}

interface Keyed extends Spelling {
  /** Equal for the spellings of one command. */
  readonly key: string;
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

/** Only so many of the most used spellings are ranked. */
const MOST_SPELLINGS = 2000;
/** Up to so many are fetched, which mostly spares a second look for their other runs. */
const MOST_FETCHED = 10_000;
/** How many commands beyond the limit are counted in full, since some may turn out not to work. */
const RUNNERS_UP = 30;
const PART_CHARACTERS = 200;
/** A line of this length counts half, since a long one is seldom fit to use again. */
const PLAIN_CHARACTERS = 100;
/** What a run is worth, by where it has the words. */
const FIT = { phrase: 8, name: 4, description: 2, anywhere: 0.5, aside: 0.001 };
/** More than two sums of the same scores can differ by, as a share. */
const ROUNDING = 1e-9;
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
  const holdsWords = words.map((_, n) => `contains(lower(concat(text, ' ', summary)), $word${n})`).join(' AND ');
  const [matching, toRoot] = await Promise.all([
    spellingsWhere(db, holdsWords, numbered('word', words), filter, MOST_FETCHED),
    readToRoot(db),
  ]);
  const keyed = (spelling: Spelling): Keyed => ({
    ...spelling,
    key: withRootPaths(bareLine(spelling.text).command, toRoot).replace(/[ \t]+/g, ' '),
  });
  const spellings = matching.map(keyed);
  const best = bestGroups(spellings.slice(0, MOST_SPELLINGS), limit + RUNNERS_UP, typed, words);

  // A command's other runs may have another description or none, and they count too.
  const working = (all: readonly Keyed[]): CommandGroup[] => {
    const runs = groupBy(all, ({ key }) => key);
    return best.flatMap(({ key }) => groupsOf(runs.get(key) ?? [], () => 1)).filter(hasWorked);
  };
  // If the command itself has the words, all its runs have been found.
  const isWhole = ({ key }: CommandGroup): boolean =>
    matching.length < MOST_FETCHED && words.every((word) => withoutPaths(key).toLowerCase().includes(word));
  const doubtful = best.findIndex((group) => !isWhole(group));
  const certain = new Set(best.slice(0, doubtful < 0 ? best.length : doubtful).map(({ key }) => key));
  let groups = working(spellings.filter(({ key }) => certain.has(key)));
  if (groups.length < limit && doubtful >= 0) {
    const parts = best.slice(doubtful).map(({ key }) => partWithoutPaths(key).slice(0, PART_CHARACTERS));
    const others = await spellingsHolding(db, parts, filter);
    groups = [...groups, ...working(others.map(keyed).filter(({ key }) => !certain.has(key)))];
  }
  return describe(db, groups.slice(0, limit), toRoot);
}

/** The spellings that hold any of these pieces of a key. */
function spellingsHolding(db: Database, parts: readonly string[], filter: Filter): Promise<Spelling[]> {
  const holdsAny = parts.map((_, n) => `contains(spaced, $part${n})`).join(' OR ');
  // The list binds a name to the text, which would otherwise be spaced anew for each part.
  const condition = `list_transform([regexp_replace(text, '[ \\t]{2,}|\\t', ' ', 'g')], lambda spaced: ${holdsAny})[1]`;
  return spellingsWhere(db, condition, numbered('part', parts), filter);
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
  const order = 'runs DESC, last_ms DESC, text';
  return db.manyRows<Spelling>(
    `SELECT text, string_agg(summary, chr(10)) AS details, count(*) AS runs,
       count(*) FILTER (outcome = 'passed') AS worked,
       count(*) FILTER (outcome = 'passed' AND exit_code = 0) AS zeros,
       count(*) FILTER (outcome = 'failed') AS failed,
       max(epoch_ms(occurred_at)) FILTER (outcome = 'passed') AS last_ms,
       arg_max(struct_pack(session_no, entry_id, seq, ms := epoch_ms(occurred_at)), (coalesce(epoch_ms(occurred_at), 0), seq))
         FILTER (outcome = 'passed') AS last
     FROM _etl.own_steps
     WHERE ${IS_RUN} AND text IS NOT NULL AND ${time}
       AND session_no IN (SELECT session_no FROM _etl.shown_sessions WHERE ${session})
       AND (${condition})
     GROUP BY text ${most ? `ORDER BY ${order} LIMIT ${most}` : ''}`,
    order,
    { ...parameters, ...values },
  );
}

/**
 * The first `count` in rank of the commands that have worked. A fit takes long to find, so the ways are tried by the
 * most that each could score, until no other can be among the first.
 */
function bestGroups(
  spellings: readonly Keyed[],
  count: number,
  typed: readonly string[],
  words: readonly string[],
): CommandGroup[] {
  const bestFit = typed.length > 1 ? FIT.phrase : FIT.name;
  const ways = [...groupBy(spellings, ({ key }) => shapeOf(key))]
    .map(([shape, own]) => ({ shape, own, runs: own.reduce((sum, { worked }) => sum + worked, 0) }))
    .map(({ shape, own, runs }) => ({ shape, own, most: wayScore(shape, bestFit * runs) }))
    .sort((a, b) => b.most - a.most);
  const found: CommandGroup[] = [];
  let highest: number[] = [];
  for (const { shape, own, most } of ways) {
    if (most === 0 || most * (1 + ROUNDING) < (highest[count - 1] ?? 0)) break;
    const groups = groupsOf(own, (line, { details }) => fitOf(line, details, typed, words));
    for (const group of groups) if (group.worked > 0) found.push(group);
    const score = groups.reduce((sum, group) => sum + wayScore(shape, group.score), 0);
    if (score > (highest[count - 1] ?? 0)) highest = [...highest, score].sort((a, b) => b - a).slice(0, count);
  }
  const places = new Map(spellings.map(({ key }, place) => [key, place] as const).reverse());
  found.sort((a, b) => (places.get(a.key) ?? 0) - (places.get(b.key) ?? 0));
  return ranked(found).slice(0, count);
}

function groupsOf(
  spellings: readonly Keyed[],
  fitFor: (line: CommandLine, spelling: Spelling) => number,
): CommandGroup[] {
  const groups = new Map<string, CommandGroup>();
  for (const spelling of spellings) {
    const line = readCommandLine(spelling.text);
    const fit = fitFor(line, spelling);
    if (fit === 0) continue;
    const { key } = spelling;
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
    const shape = shapeOf(group.key);
    const way = ways.get(shape) ?? { score: 0, groups: [] };
    ways.set(shape, way);
    way.score += wayScore(shape, group.score);
    way.groups.push(group);
  }
  const sorted = [...ways.values()].sort((a, b) => b.score - a.score);
  return [...sorted.flatMap(({ groups }) => groups.slice(0, 1)), ...sorted.flatMap(({ groups }) => groups.slice(1))];
}

function shapeOf(key: string): string {
  return withoutProse(key).replace(/\b\d+\b/g, '0');
}

function wayScore(shape: string, score: number): number {
  return score / (1 + shape.length / PLAIN_CHARACTERS);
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
    const { entry_id, seq, ms } = latest.last;
    const last = { entry_id, seq, occurred_at: ms === null ? null : new Date(ms).toISOString() };
    const line = bareLine(latest.text);
    const folder = toRoot(line.directory ?? '.');
    const atRoot = folder === '.' || (root && below(root, folder) === '');
    const directory = atRoot ? null : projectPath(folder, root);
    return { command: line.command, directory, worked, confirmed, failed, ...labelOf(session), ...last };
  });
}
