import { systemCode } from './errors.js';
import { TooLargeError, watchHeap } from './memory.js';
import type { Problem } from './model.js';

const MAX_UNKNOWN_KINDS = 100;
const KIND_NAME = /^[A-Za-z][\w.$-]{0,119}$/;
/** Any other message may quote the input. */
const HARMLESS_MESSAGE = /^(?:Maximum call stack size exceeded|Invalid (?:string|array) length)$/;

/** What a reader can report. `sources/problem-advice.ts` does not compile until it has advice for each. */
export type ProblemCode =
  | 'unreadable'
  | 'database-busy'
  | 'no-temporary-folder'
  | 'bad-json'
  | 'bad-base64'
  | 'bad-zstd'
  | 'bad-yaml'
  | 'bad-database'
  | 'bad-xml'
  | 'cut-xml'
  | 'bad-chat'
  | 'line-too-long'
  | 'row-too-large'
  | 'file-too-large'
  | 'zstd-too-large'
  | 'too-deep'
  | 'unit-too-large'
  | 'unit-failed'
  | 'unknown-version';

/** What a report says, as plain data. */
export type ReportData = Pick<ReadReport, 'problems' | 'unknownKinds' | 'ignored' | 'opened' | 'projectUnread'>;

/** What one reading of a unit dropped, and why. Its size does not grow with the input. */
export class ReadReport {
  readonly #problems = new Map<string, Problem>();
  readonly unknownKinds = new Map<string, number>();
  /** Records that hold no history, such as status noise, and records of unknown kinds. */
  ignored = 0;
  /** False once a file could not be read, so that the unit is tried again. */
  opened = true;
  /** True when a file that may name the project could not be read whole. One that is half written is no damage. */
  projectUnread = false;
  /** True once nothing of the unit may be loaded. */
  refused = false;
  /** Throws once the reading has filled half of the heap. For a loop that can gather much without giving a batch. */
  readonly checkHeap = watchHeap();

  /** The report that another thread made. */
  static from({ problems, ...rest }: ReportData): ReadReport {
    const report = Object.assign(new ReadReport(), rest);
    for (const problem of problems) report.#problems.set(`${problem.code} ${problem.path}`, problem);
    return report;
  }

  get problems(): Problem[] {
    return [...this.#problems.values()];
  }

  /** `detail` is our own wording: parsers quote their input in their errors, secrets included. */
  damage(path: string, line: number | null, code: ProblemCode, detail: string): void {
    const key = `${code} ${path}`;
    const known = this.#problems.get(key) ?? { path, line, code, detail, occurrences: 0 };
    this.#problems.set(key, { ...known, occurrences: known.occurrences + 1 });
  }

  /** Records that the system refused to read a file. Any other error is our bug, and is thrown again. */
  unreadable(path: string, error: unknown): void {
    const code = systemCode(error);
    if (code === undefined) throw error;
    this.postpone(path, 'unreadable', `could not be read (${code})`);
  }

  /** Records a problem that kept a file from being read. The next run tries again, whether or not it has changed. */
  postpone(path: string, code: ProblemCode, detail: string): void {
    this.opened = false;
    this.damage(path, null, code, detail);
  }

  /** Gives the unit up, because of what it made us throw. A part of it could lack the facts that keep a session out. */
  refuse(path: string, error: unknown): void {
    if (this.refused) return;
    this.refused = true;
    if (error instanceof TooLargeError) this.damage(path, null, 'unit-too-large', error.message);
    else this.damage(path, null, 'unit-failed', `deja-etl failed on it (${causeOf(error)})`);
  }

  adopt(other: ReadReport): void {
    for (const [key, problem] of other.#problems) this.#problems.set(key, problem);
    this.opened &&= other.opened;
  }

  unknown(kind: string): void {
    const fits = this.unknownKinds.has(kind) || this.unknownKinds.size < MAX_UNKNOWN_KINDS;
    const name = fits && KIND_NAME.test(kind) ? kind : '(other)';
    this.unknownKinds.set(name, (this.unknownKinds.get(name) ?? 0) + 1);
  }
}

function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return 'no known cause';
  return HARMLESS_MESSAGE.test(error.message) ? error.message : (systemCode(error) ?? error.name);
}
