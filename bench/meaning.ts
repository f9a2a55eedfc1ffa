// What search by meaning costs, on the reference history or on the logs in a home folder.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { RunResult, SearchResult } from '../library/index.js';
import { UserError } from '../pipeline/errors.js';
import { sideFiles } from '../sinks/duckdb/publish/side-files.js';
import { Snapshot } from '../sinks/duckdb/publish/snapshot.js';
import { compare, type Figure, median } from './figures.js';
import { makeStore } from './make-store.js';
import { times } from './make-store-text.js';
import { Subject, type Timing } from './subject.js';

const QUERIES = [
  'why the tests fail after the merge',
  'make the first start faster',
  'where the settings are read from',
] as const;

export async function meaningMode([models, home]: readonly string[]): Promise<Figure[]> {
  if (models === undefined) throw new UserError('Usage: npm run bench -- meaning MODELS [HOME]');
  using subject = new Subject((dir) => home ?? makeStore(dir));
  if (home !== undefined) subject.readFrom(resolve(home));
  const loadSeconds = median(times(3, () => subject.firstRun().seconds));
  const plainBytes = statSync(subject.db).size;
  const on = { DEJA_ETL_MODELS: resolve(models) };
  // One process loads and embeds, which takes the most memory.
  const first = subject.with(on, () => subject.firstRun(['--json']));
  if (embeddedIn(first) === 0) throw new Error(`Nothing was embedded. Does ${models} hold the model?`);
  const night = (): Timing => subject.command(['run']);
  const figures: Figure[] = [
    ['embedding/load', first.seconds / loadSeconds - 1, 5],
    ['MiB', first.mib, 450],
    ['growth %', 100 * (statSync(subject.db).size / plainBytes - 1), 15],
    ['unchanged/without', compare(9, () => subject.with(on, night), night).ratio, 1.1],
    ...(await searches(subject, on, '')),
  ];
  await multiply(subject.db, 10);
  if (embeddedIn(subject.with(on, () => subject.command(['run', '--json']))) > 0)
    throw new Error('Copies were embedded.');
  return [...figures, ...(await searches(subject, on, 'tenfold '))];
}

function embeddedIn({ stdout }: Timing): number {
  const { passages_embedded, embedding_error }: RunResult = JSON.parse(stdout);
  if (embedding_error !== null) throw new Error(embedding_error);
  return passages_embedded;
}

async function searches(
  subject: Subject<unknown>,
  on: Readonly<Record<string, string>>,
  size: string,
): Promise<Figure[]> {
  // A search that finds only partial hits exits 1.
  const search = (query: string): Timing => subject.command(['search', query, '--json'], '', [0, 1]);
  const ratios = QUERIES.map((query) => {
    const withMeaning = (): Timing => subject.with(on, () => search(query));
    const { meaning }: SearchResult = JSON.parse(withMeaning().stdout);
    if (!meaning) throw new Error(`"${query}" was not searched by meaning.`);
    return compare(5, withMeaning, () => search(query)).ratio;
  });
  await using ours = await subject.with(on, () => subject.startViewer('--no-update'));
  await using baseline = await subject.startViewer('--no-update');
  const more: number[] = [];
  for (let n = 0; n < 21; n++) {
    const path = `/api/search?q=${QUERIES[n % QUERIES.length]}&limit=${10 + n}`;
    const [a, b] = [await ours.ask(path), await baseline.ask(path)];
    more.push(1000 * (a.seconds - b.seconds));
  }
  return [
    [`${size}search/without`, median(ratios), 2],
    [`viewer's extra ms`, median(more), 30],
  ];
}

/**
 * Repeats every session under new ids, for the next run to index. No text is new, so the model has no work. Each
 * session's row holds its own vectors, so a search reads and compares as many as if all differed.
 */
async function multiply(archive: string, factor: number): Promise<void> {
  const snapshot = await Snapshot.stage(archive, sideFiles(archive).staging, '1GB');
  try {
    const { db } = snapshot;
    const { last } = await db.row<{ last: number }>('SELECT max(session_no) AS last FROM _etl.sessions');
    for (let n = 1; n < factor; n++) {
      const renumbered = `session_no + ${n * last} AS session_no`;
      await db.script(`
        INSERT INTO _etl.sessions SELECT * REPLACE (
          ${renumbered}, session_id || '-${n}' AS session_id, native_id || '-${n}' AS native_id
        ) FROM _etl.sessions WHERE session_no <= ${last};
        INSERT INTO _etl.steps SELECT * REPLACE (${renumbered}, entry_id || '-${n}' AS entry_id, NULL AS origin)
        FROM _etl.steps WHERE session_no <= ${last}`);
    }
    await db.run("DELETE FROM _etl.meta WHERE key = 'index_version'");
    await snapshot.publish(archive);
  } finally {
    await snapshot.discard();
  }
}
