import { spawn, spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { junieLog, prompt } from '../fixtures/stores.js';
import { rootNames } from '../library/settings/root-names.js';
import { UserError } from '../pipeline/errors.js';
import { SOURCE_NAMES, SOURCES } from '../sources/registry.js';
import { Viewer } from './viewer.js';

export interface Timing {
  readonly seconds: number;
  readonly mib: number;
  readonly stdout: string;
  readonly stderr: string;
}

const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

const COMMAND = beside('../dist/cli/main.js');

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

export type Counts = Partial<Record<keyof typeof COUNTS, number>>;

/** A synthetic history in a scratch folder, and the built command pointed at it. */
export class Subject<Truth> implements Disposable {
  readonly dir = mkdtempSync(join(tmpdir(), 'deja-etl-bench-'));
  readonly db = join(this.dir, 'data', 'history.duckdb');
  readonly truth: Truth;
  addedPrompts = 0;
  #env: Record<string, string> = {
    PATH: process.env.PATH ?? '',
    HOME: join(this.dir, 'home'),
    JUNIE_HOME: join(this.dir, 'home', '.junie'),
    DEJA_ETL_DB: this.db,
    ...Object.fromEntries(SOURCE_NAMES.map((name) => [rootNames(name).variable, join(this.dir, name)])),
  };

  /** `write` fills the folder, and returns what it holds. */
  constructor(write: (dir: string) => Truth) {
    for (const name of ['home', ...SOURCE_NAMES]) mkdirSync(join(this.dir, name));
    this.truth = write(this.dir);
    // Otherwise the first timed run shares the disk with the write-back.
    spawnSync('sync');
  }

  /** Reads the stores of this home folder, in place of its own. It is not the command's home, so nothing is written there. */
  readFrom(home: string): void {
    const machine = { home, accountHome: home, platform: process.platform, variables: {} };
    const found = SOURCES.flatMap(({ name, defaultRoots }) => {
      const root = defaultRoots(machine).find((path) => existsSync(path));
      return root === undefined ? [] : [[rootNames(name).variable, root]];
    });
    if (found.length === 0)
      throw new UserError(`${home} is not a home folder with an agent's history, such as .claude.`);
    this.#env = { ...this.#env, ...Object.fromEntries(found) };
  }

  emptyHome(): void {
    rmSync(join(this.dir, 'home'), { recursive: true });
    mkdirSync(join(this.dir, 'home'));
  }

  /** How to start the command as a server. */
  launch(args: readonly string[]): { command: string; args: string[]; env: Record<string, string> } {
    return { command: process.execPath, args: [COMMAND, ...args], env: this.#env };
  }

  /** The processes that `work` starts before it returns have these variables too. */
  with<Result>(variables: Readonly<Record<string, string>>, work: () => Result): Result {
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

  /** With an archive that is up to date. */
  loaded(): this {
    this.command(['run']);
    return this;
  }

  plainParse(): Timing {
    return this.#time([
      beside('plain-parse.js'),
      ...SOURCE_NAMES.flatMap((name) => this.#env[rootNames(name).variable] ?? []),
    ]);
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
  checkCounts(expected: Counts): void {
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
    const { command, args, env } = this.launch(['ui', '--port', '0', '--no-open', ...flags]);
    return Viewer.of(spawn(command, args, { env, cwd: this.dir }));
  }

  [Symbol.dispose](): void {
    rmSync(this.dir, { recursive: true, force: true });
  }

  #time(args: readonly string[], input = '', exitCodes: readonly number[] = [0]): Timing {
    const began = performance.now();
    const done = spawnSync(process.execPath, ['--require', beside('peak-memory.cjs'), ...args], {
      env: this.#env,
      cwd: this.dir,
      input,
      maxBuffer: 2 ** 29,
      encoding: 'utf8',
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    });
    const seconds = (performance.now() - began) / 1000;
    if (!exitCodes.includes(done.status ?? -1))
      throw new Error(`${args.join(' ')} exited ${done.status}: ${done.stderr || done.stdout}`);
    return { seconds, mib: Number(done.output[3]) / 1024, stdout: done.stdout, stderr: done.stderr };
  }
}
