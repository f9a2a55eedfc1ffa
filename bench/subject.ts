import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { junieLog, prompt } from '../fixtures/stores.js';
import { makeStore, type StoreOptions, type Truth } from './make-store.js';

export interface Timing {
  readonly seconds: number;
  readonly mib: number;
  readonly stdout: string;
}

const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

const COUNTS = `
  SELECT (SELECT count(*) FROM sessions) AS sessions, count(*) FILTER (kind = 'prompt') AS prompts,
    count(*) FILTER (kind = 'command') AS commands, count(*) FILTER (kind = 'command' AND status = 'failed') AS failed_commands,
    count(*) FILTER (kind = 'edit') AS edits, count(*) FILTER (kind = 'file_view') AS file_views,
    (SELECT count(*) FROM usage) AS usage, sum(length(output)) FILTER (kind = 'command') AS output_chars
  FROM entries`;

/** A synthetic history in a scratch folder, and the built command pointed at it. */
export class Subject implements Disposable {
  readonly dir = mkdtempSync(join(tmpdir(), 'deja-etl-bench-'));
  readonly db = join(this.dir, 'data', 'history.duckdb');
  readonly truth: Truth;
  #addedPrompts = 0;

  constructor(options: StoreOptions = {}) {
    this.truth = makeStore(this.dir, options);
    // Otherwise the first timed run shares the disk with the write-back.
    spawnSync('sync');
  }

  command(args: readonly string[], input = ''): Timing {
    return this.#time([beside('../dist/cli/main.js'), ...args], input);
  }

  firstRun(): Timing {
    rmSync(join(this.dir, 'data'), { recursive: true, force: true });
    return this.command(['run']);
  }

  plainParse(): Timing {
    return this.#time([beside('plain-parse.js'), this.dir]);
  }

  openOnly(): Timing {
    return this.#time([beside('open-only.js')]);
  }

  addPrompt(session: string): void {
    const log = join(this.dir, 'junie', session, 'events.jsonl');
    appendFileSync(log, junieLog([prompt(`added-${this.#addedPrompts++}`, 'one more thing')]));
  }

  /** A fast run that loses rows proves nothing. */
  checkCounts(): void {
    const [loaded] = JSON.parse(this.command(['sql', '--json', COUNTS]).stdout);
    const { bytes, queries, ...counts } = this.truth;
    const expected = { ...counts, prompts: counts.prompts + this.#addedPrompts };
    if (!isDeepStrictEqual(loaded, expected)) {
      throw new Error(`The archive holds ${JSON.stringify(loaded)}, not ${JSON.stringify(expected)}`);
    }
  }

  [Symbol.dispose](): void {
    rmSync(this.dir, { recursive: true, force: true });
  }

  #time(args: readonly string[], input = ''): Timing {
    const home = join(this.dir, 'home');
    const env = {
      HOME: home,
      JUNIE_HOME: join(home, '.junie'),
      DEJA_ETL_DB: this.db,
      DEJA_JUNIE_ROOT: join(this.dir, 'junie'),
      DEJA_JETBRAINS_ROOT: join(this.dir, 'jetbrains'),
    };
    const began = performance.now();
    const done = spawnSync(process.execPath, ['--require', beside('peak-memory.cjs'), ...args], {
      env,
      input,
      encoding: 'utf8',
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    });
    const seconds = (performance.now() - began) / 1000;
    if (done.status !== 0) throw new Error(`${args.join(' ')} exited ${done.status}: ${done.stderr}`);
    return { seconds, mib: Number(done.output[3]) / 1024, stdout: done.stdout };
  }
}
