import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Archive, openArchive } from '../library/index.js';
import { UserError } from '../pipeline/errors.js';
import { splitSessionId } from '../pipeline/model.js';

const USAGE = `Usage: npm run bench -- ranking QUERIES CORPUS...
QUERIES is a JSON list of { query, relevant: [session id, ...], style?, corpus? }.
A CORPUS is an archive, or a folder that holds logs as a home folder does, itself or in its home/.
A query's corpus is such a name, without .duckdb.`;

const COMMAND = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const PLACES = [1, 5];

export interface LabelledQuery {
  readonly query: string;
  /** The sessions that answer it, by their ids with or without the source. */
  readonly relevant: readonly string[];
  readonly style?: string;
  /** Without it, the query is put to every corpus. */
  readonly corpus?: string;
}

/** Where the first right session stood, from 1. */
export interface Outcome {
  readonly style: string | undefined;
  readonly byWords: number;
  /** Undefined if the search did not use meaning. */
  readonly withMeaning: number | undefined;
}

/** Prints how often a right session comes first, and among five. There is no limit, since the corpus is the caller's. */
export async function rankingMode([file, ...corpora]: readonly string[]): Promise<void> {
  if (file === undefined || corpora.length === 0) throw new UserError(USAGE);
  const queries: unknown = JSON.parse(readFileSync(file, 'utf8'));
  if (!Array.isArray(queries) || !queries.every(isLabelled))
    throw new UserError(`${file} is no list of queries.\n${USAGE}`);
  const outcomes: Outcome[] = [];
  for (const path of corpora) {
    const name = basename(resolve(path), '.duckdb');
    const own = queries.filter(({ corpus = name }) => corpus === name);
    if (own.length === 0) throw new UserError(`No query is for the corpus "${name}".`);
    outcomes.push(...(await withArchive(path, (archive) => outcomesOf(archive, own))));
  }
  console.log(tableOf(outcomes).join('\n'));
}

function isLabelled(value: Partial<LabelledQuery> | null): value is LabelledQuery {
  return typeof value?.query === 'string' && Array.isArray(value.relevant);
}

async function withArchive<Result>(corpus: string, use: (archive: Archive) => Promise<Result>): Promise<Result> {
  const scratch = mkdtempSync(join(tmpdir(), 'deja-etl-ranking-'));
  try {
    const archive = await openArchive(statSync(corpus).isDirectory() ? load(resolve(corpus), scratch) : corpus);
    return await use(archive).finally(() => archive.close());
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function load(folder: string, scratch: string): string {
  const home = existsSync(join(folder, 'home')) ? join(folder, 'home') : folder;
  const db = join(scratch, 'history.duckdb');
  const { PATH, DEJA_ETL_MODELS } = process.env;
  const env = { PATH, DEJA_ETL_MODELS, HOME: home, JUNIE_HOME: join(home, '.junie'), XDG_CONFIG_HOME: scratch };
  execFileSync(process.execPath, [COMMAND, 'run', '--db', db], { env, stdio: ['ignore', 'ignore', 'inherit'] });
  return db;
}

export async function outcomesOf(archive: Archive, queries: readonly LabelledQuery[]): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const { query, relevant, style } of queries) {
    const isRight = (id: string): boolean => relevant.includes(id) || relevant.includes(splitSessionId(id).nativeId);
    const ask = async (meaning: boolean) => {
      const options = { limit: Math.max(...PLACES), meaning };
      const result = await archive.search(query, options);
      const place = result.hits.findIndex(({ session_id }) => isRight(session_id)) + 1 || Number.POSITIVE_INFINITY;
      return { place, usedMeaning: 'meaning' in result && result.meaning === true };
    };
    const [words, both] = [await ask(false), await ask(true)];
    outcomes.push({ style, byWords: words.place, withMeaning: both.usedMeaning ? both.place : undefined });
  }
  return outcomes;
}

/** A line for each style, and one for all queries. */
export function tableOf(outcomes: readonly Outcome[]): string[] {
  const hasMeaning = outcomes.some(({ withMeaning }) => withMeaning !== undefined);
  const shares = (places: readonly number[]): string =>
    PLACES.map((most) => ((100 * places.filter((place) => place <= most).length) / places.length).toFixed(1)).join(
      ' / ',
    );
  const line = (name: string, ...cells: string[]): string =>
    name.padEnd(20) + cells.map((cell) => cell.padStart(16)).join('');
  const row = (name: string, some: readonly Outcome[]): string =>
    line(
      name,
      String(some.length),
      shares(some.map(({ byWords }) => byWords)),
      hasMeaning ? shares(some.map(({ byWords, withMeaning = byWords }) => withMeaning)) : 'not used',
    );
  const styles = new Set(outcomes.flatMap(({ style }) => style ?? []));
  return [
    line('first / among five', 'queries', 'words alone', 'with meaning'),
    ...[...styles].map((name) =>
      row(
        name,
        outcomes.filter(({ style }) => style === name),
      ),
    ),
    row('all', outcomes),
  ];
}
