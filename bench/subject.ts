import { spawn, spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { junieLog, prompt } from '../fixtures/stores.js';
import { Viewer } from './viewer.js';

export interface Timing {
  readonly seconds: number;
  readonly mib: number;
  readonly stdout: string;
}

const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

const COMMAND = beside('../dist/cli/main.js');
const STORES = ['junie', 'jetbrains', 'claude', 'codex'];

const COUNTS = {
  sessions: 'count(*) FROM sessions',
  prompts: "count(*) FROM entries WHERE kind = 'prompt'",
  commands: 'count(*) FROM commands',
  failed_commands: "count(*) FROM commands WHERE outcome = 'failed'",
  edits: 'count(*) FROM edits',
  file_views: 'count(*) FROM file_views',
  usage: 'count(*) FROM usage',
  output_chars: 'sum(length(output)) FROM commands',
};

/** A synthetic history in a scratch folder, and the built command pointed at it. */
export class Subject<Truth> implements Disposable {
  readonly dir = mkdtempSync(join(tmpdir(), 'deja-etl-bench-'));
  readonly db = join(this.dir, 'data', 'history.duckdb');
  readonly truth: Truth;
  addedPrompts = 0;
  #env: NodeJS.ProcessEnv = {
    PATH: process.env.PATH,
    HOME: join(this.dir, 'home'),
    JUNIE_HOME: join(this.dir, 'home', '.junie'),
    DEJA_ETL_DB: this.db,
    ...Object.fromEntries(STORES.map((name) => [`DEJA_${name.toUpperCase()}_ROOT`, join(this.dir, name)])),
  };

  /** `write` fills the folder, and returns what it holds. */
  constructor(write: (dir: string) => Truth) {
    for (const name of STORES) mkdirSync(join(this.dir, name));
    this.truth = write(this.dir);
    // Otherwise the first timed run shares the disk with the write-back.
    spawnSync('sync');
  }

  /** Reads the stores of this home folder, in place of its own. Nothing is written there. */
  readFrom(home: string): void {
    this.#env = { PATH: process.env.PATH, HOME: home, DEJA_ETL_DB: this.db, DEJA_ETL_MODELS: join(this.dir, 'none') };
  }

  /** The processes that `work` starts before it returns have these variables too. */
  with<Result>(variables: NodeJS.ProcessEnv, work: () => Result): Result {
    const usual = this.#env;
    this.#env = { ...usual, ...variables };
    try {
      return work();
    } finally {
      this.#env = usual;
    }
  }

  command(args: readonly string[], input = '', exitCodes?: readonly number[]): Timing {
    return this.#time([COMMAND, ...args], input, exitCodes);
  }

  firstRun(flags: readonly string[] = []): Timing {
    rmSync(join(this.dir, 'data'), { recursive: true, force: true });
    return this.command(['run', ...flags]);
  }

  plainParse(): Timing {
    return this.#time([beside('plain-parse.js'), this.dir]);
  }

  bareNode(): Timing {
    return this.#time(['-e', '']);
  }

  openOnly(): Timing {
    return this.#time([beside('open-only.cjs')]);
  }

  /** Adds a prompt to a Junie session, or starts one with it. */
  addPrompt(session: string): void {
    const folder = join(this.dir, 'junie', session);
    mkdirSync(folder, { recursive: true });
    appendFileSync(join(folder, 'events.jsonl'), junieLog([prompt(`added-${this.addedPrompts++}`, 'one more thing')]));
  }

  /** A fast run that loses rows proves nothing. */
  checkCounts(expected: Partial<Record<keyof typeof COUNTS, number>>): void {
    const counts = Object.entries(COUNTS).flatMap(([name, sql]) =>
      name in expected ? `(SELECT ${sql}) AS ${name}` : [],
    );
    const [loaded] = JSON.parse(this.command(['sql', '--json', `SELECT ${counts.join()}`]).stdout);
    if (!isDeepStrictEqual(loaded, expected)) {
      throw new Error(`The archive holds ${JSON.stringify(loaded)}, not ${JSON.stringify(expected)}`);
    }
  }

  /** Asks for a background run, as a hook does. Each process that follows loads `preload` first. */
  requestRun(preload: string): void {
    const module = new URL('../dist/library/background/request.js', import.meta.url).href;
    const env = { ...this.#env, NODE_OPTIONS: `--require ${JSON.stringify(preload)}` };
    spawnSync(process.execPath, ['-e', `import(${JSON.stringify(module)}).then((m) => m.requestRun({}))`], { env });
  }

  startViewer(...flags: string[]): Promise<Viewer> {
    return Viewer.of(
      spawn(process.execPath, [COMMAND, 'ui', '--port', '0', '--no-open', ...flags], { env: this.#env }),
    );
  }

  [Symbol.dispose](): void {
    rmSync(this.dir, { recursive: true, force: true });
  }

  #time(args: readonly string[], input = '', exitCodes: readonly number[] = [0]): Timing {
    const began = performance.now();
    const done = spawnSync(process.execPath, ['--require', beside('peak-memory.cjs'), ...args], {
      env: this.#env,
      input,
      encoding: 'utf8',
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    });
    const seconds = (performance.now() - began) / 1000;
    if (!exitCodes.includes(done.status ?? -1))
      throw new Error(`${args.join(' ')} exited ${done.status}: ${done.stderr}`);
    return { seconds, mib: Number(done.output[3]) / 1024, stdout: done.stdout };
  }
}
