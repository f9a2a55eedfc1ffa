import { spawn, spawnSync } from 'node:child_process';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { type Fields, junieLog } from '../../fixtures/stores.js';
import { type RunOptions, run } from '../../library/write/run.js';
import { Database } from '../../sinks/duckdb/engine.js';
import { attached } from './attached.js';
import { type CommandResult, callCommand } from './in-process.js';

export const BIN = resolve('dist/cli/main.js');

/** A scratch machine with its own stores, home, config file and archive. */
export class World {
  readonly dir = realpathSync(mkdtempSync(join(tmpdir(), 'deja-etl-test-')));
  readonly db = this.path('data/history.duckdb');
  readonly config = this.path('home/.config/deja-etl/config.jsonc');
  readonly env: NodeJS.ProcessEnv = {
    PATH: process.env.PATH,
    TZ: 'UTC',
    NODE_OPTIONS: `--require ${JSON.stringify(resolve('test/support/scratch-account.cjs'))}`,
    HOME: this.path('home'),
    USERPROFILE: this.path('home'),
    JUNIE_HOME: this.path('home/.junie'),
    DEJA_ETL_DB: this.db,
    DEJA_JUNIE_ROOT: this.path('junie'),
    DEJA_JETBRAINS_ROOT: this.path('jetbrains'),
  };

  constructor() {
    for (const name of ['junie', 'jetbrains']) mkdirSync(this.path(name));
    this.configure({});
  }

  path(name: string): string {
    return resolve(this.dir, name);
  }

  write(name: string, content: string | Uint8Array): void {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content);
  }

  read(name: string): string {
    return readFileSync(this.path(name), 'utf8');
  }

  remove(name: string): void {
    rmSync(this.path(name), { recursive: true, force: true });
  }

  configure(config: Fields): void {
    this.write(this.config, JSON.stringify(config));
  }

  /** Writes the log of a Junie session. */
  junie(id: string, events: readonly Fields[], start?: number): void {
    this.write(`junie/${id}/events.jsonl`, junieLog(events, start));
  }

  /** Loads the stores in this process, which is much quicker than the command. */
  run(options: RunOptions = {}) {
    const roots = options.demo ? {} : { junieRoots: [this.path('junie')], jetbrainsRoots: [this.path('jetbrains')] };
    return run({ db: this.db, config: this.config, ...roots, ...options });
  }

  /** Takes a copy of an archive that is already built, and of the files beside it. That is far quicker than a run. */
  copyArchive(from: string, to = this.db): void {
    mkdirSync(dirname(to), { recursive: true, mode: 0o700 });
    rmSync(to, { force: true });
    copyFileSync(from, to);
    for (const side of ['.checked', '.lock']) if (existsSync(from + side)) copyFileSync(from + side, to + side);
  }

  /** Calls the command in this process, with the world's variables and folder. */
  call(args: readonly string[], input = ''): Promise<CommandResult> {
    return callCommand(args, { env: this.env, cwd: this.dir, input });
  }

  /** Runs the built command, for tests of the process itself. It takes several times as long as `call`. */
  cli(args: readonly string[], input = ''): CommandResult {
    const options = { env: this.env, cwd: this.dir, input, encoding: 'utf8', maxBuffer: 2 ** 28 } as const;
    const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, ...args], options);
    return { status, stdout, stderr };
  }

  start(args: readonly string[]) {
    return spawn(process.execPath, [BIN, ...args], { env: this.env, cwd: this.dir });
  }

  /** Lends the archive as plain DuckDB. */
  async open<Result>(work: (db: Database) => Promise<Result>, path = this.db): Promise<Result> {
    const db = await Database.open(path, { access_mode: 'READ_ONLY' });
    return work(db).finally(() => db.close());
  }

  /** The values of each row. */
  rows(sql: string): Promise<unknown[][]> {
    return attached(this.db, async (db) => (await db.rows<object>(sql)).map(Object.values));
  }

  dispose(): void {
    // A run in the background may still be ending. Under another name, the folder gets no more of its files.
    const moved = `${this.dir}-gone`;
    if (existsSync(this.dir)) renameSync(this.dir, moved);
    this.remove(moved);
  }
}

/** A world that lasts for the current test. */
export function newWorld(): World {
  const world = new World();
  onTestFinished(() => world.dispose());
  return world;
}
