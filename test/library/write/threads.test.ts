import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { getHeapStatistics } from 'node:v8';
import { toArray } from 'ix/asynciterable/toarray';
import { expect, onTestFinished, test, vi } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { rootNames } from '../../../library/settings/root-names.js';
import { discover } from '../../../library/settings/roots.js';
import { startThreads, ThreadPool } from '../../../library/write/threads/pool.js';
import { planRun } from '../../../pipeline/plan.js';
import { prepare } from '../../../pipeline/prepare.js';
import { createRedactor } from '../../../pipeline/secrets/redactor.js';
import { readAhead } from '../../../pipeline/stages/read-ahead.js';
import { SOURCE_NAMES } from '../../../sources/registry.js';
import { hits } from '../../support/archive-probes.js';
import { newWorld, type World } from '../../support/world.js';

const NOTE = `ticket ACME-1234 with ghp_${'k3Xq9ZpL2mVw'.repeat(3)}`;
const REDACT = ['ACME-\\d+'];

/** Every kind of store, and a log with damage and an unknown record. */
async function writeStores(world: World) {
  const roots = [];
  for (const source of SOURCE_NAMES) {
    const { STORES } = await import(`../../sources/conformance/${source}.ts`);
    for (const [n, { render }] of STORES.entries()) {
      const path = world.path(`stores/${source}-${n}`);
      for (const [name, content] of Object.entries(await render(['alpha', 'beta'], NOTE)))
        world.write(join(path, name), content);
      roots.push({ source, path, origin: 'flag', exists: true });
    }
  }
  world.junie('damaged', [s.prompt('p', 'one'), { kind: 'NovelEvent' }]);
  appendFileSync(world.path('junie/damaged/events.jsonl'), '{"cut\n');
  return [...roots, { source: 'junie', path: world.path('junie'), origin: 'flag', exists: true }];
}

async function listed(world: World) {
  const roots = await writeStores(world);
  return { roots, due: planRun(await discover(roots), [], false).due };
}

function pool(count: number, roots) {
  const threads = new ThreadPool(count, { roots, redact: REDACT }, 0);
  onTestFinished(() => threads.close());
  return threads;
}

test('a thread makes of a unit what the main thread does', async () => {
  const { roots, due } = await listed(newWorld());
  const threads = pool(2, roots);
  const units = due.filter(({ parts, size }) => !parts && size > 0);
  const plain = ({ unit, sessions, report }) => ({
    unit: unit.id,
    sessions: sessions.map(({ entries, ...session }) => ({
      ...session,
      entries: entries.map(({ usage, ...entry }) => ({
        ...entry,
        usage: usage && { ...usage, estimatedCostUsd: null },
      })),
    })),
    report: { ...report, checkHeap: null, problems: report.problems },
  });
  const there = await Promise.all(units.map((unit) => threads.begin(unit)()));
  const here = await toArray(prepare(createRedactor(REDACT))(readAhead(units)));
  expect(there.map(plain)).toEqual(here.map(plain));
  expect(new Set(units.map(({ source }) => source)).size).toBeGreaterThanOrEqual(6);
  expect(here.flatMap(({ report }) => report.problems)).toHaveLength(1);
  expect(JSON.stringify(there.flatMap(({ sessions }) => sessions.map(({ entries }) => entries)))).not.toContain('ACME');
});

test('a database, a log that changed after the listing, and what an ended thread had are left to the main thread', async () => {
  const world = newWorld();
  const { roots, due } = await listed(world);
  appendFileSync(world.path('junie/damaged/events.jsonl'), '\n');
  const threads = pool(1, roots);
  const [database, changed] = [due.find(({ parts }) => parts), due.find(({ path }) => path.includes('damaged'))];
  const sound = due.find(({ source, size }) => source === 'claude' && size > 0);
  const answers = await Promise.all([database, changed, sound].map((unit) => threads.begin(unit)()));
  expect(answers.map((reading) => reading?.unit ?? null)).toEqual([null, null, sound]);

  const ended = pool(1, roots);
  const begun = ended.begin(sound);
  await ended.close();
  expect([await begun(), await ended.begin(sound)()]).toEqual([null, null]);
});

test('the archive does not depend on the number of threads', async () => {
  const world = newWorld();
  const flags = (await writeStores(world)).flatMap(({ source, path }) => [rootNames(source).flag, path]);
  world.configure({ redact: REDACT });
  const loadWith = async (threads: string) => {
    world.remove('data');
    world.env.DEJA_ETL_THREADS = threads;
    const { status, stderr } = world.cli(['run', ...flags]);
    const tables = [
      '* FROM _etl.steps',
      '* EXCLUDE (run_id) FROM _etl.sessions',
      '* FROM _etl.units',
      '* FROM _etl.postings',
    ];
    return [status, stderr, ...(await Promise.all(tables.map((from) => world.rows(`SELECT ${from}`))))];
  };
  const alone = await loadWith('1');
  expect([alone[0], alone[2].length > 100]).toEqual([3, true]);
  expect(await loadWith('2')).toEqual(alone);
  expect(await loadWith('5')).toEqual(alone);
});

test('a small run starts no thread, unless they are asked for', async () => {
  const { roots, due } = await listed(newWorld());
  onTestFinished(() => void vi.unstubAllEnvs());
  const count = async (asked: string): Promise<number> => {
    vi.stubEnv('DEJA_ETL_THREADS', asked);
    const threads = startThreads(due, { roots, redact: [] });
    await threads?.close();
    return threads?.count ?? 0;
  };
  expect([await count(''), await count('1'), await count('2'), await count('4')]).toEqual([0, 0, 1, 2]);
  await expect(count('many')).rejects.toThrow('DEJA_ETL_THREADS must be a number from 1 to 16.');
});

test("a thread has the main thread's heap, since to run out of it can end the process", async () => {
  const started = new Promise((resolve) => process.once('worker', resolve));
  const { roots, due } = await listed(newWorld());
  await pool(1, roots).begin(due.find(({ source }) => source === 'claude'))();
  const { maxOldGenerationSizeMb } = (await started).resourceLimits;
  expect(maxOldGenerationSizeMb * 2 ** 20).toBeGreaterThan(0.9 * getHeapStatistics().heap_size_limit);
});

test('where no thread may start, the main thread reads and indexes', async () => {
  const world = newWorld();
  for (const id of ['a', 'b']) world.junie(id, [s.prompt('p', `heron ${'pool '.repeat(150_000)}`)]);
  const permission = process.allowedNodeEnvironmentFlags.has('--permission') ? '' : 'experimental-';
  world.env.NODE_OPTIONS = `--${permission}permission --allow-fs-read=* --allow-fs-write=* --allow-addons`;
  world.env.DEJA_ETL_THREADS = '4';
  expect(world.cli(['run']).status).toBe(0);
  expect(await hits(world, 'heron')).toEqual(['junie:a', 'junie:b']);
});
