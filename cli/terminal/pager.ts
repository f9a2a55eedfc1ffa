import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';

/** `less` quits at once if the text fits, keeps colours, and leaves the text on the screen. Git sets the same. */
const DEFAULTS = { LESS: 'FRX', LV: '-c' };
/** Our output is UTF-8 in any locale. Without one, `less` would show each arrow as three bytes. */
const CHARSET = { LESSCHARSET: 'utf-8' };

/** Takes the output of a command in a terminal. Once there is more than a screenful, it starts `$PAGER`. */
export class Pager {
  readonly #command: string;
  #held = '';
  #rows = 0;
  #output: NodeJS.WritableStream | null = null;
  #closed: Promise<unknown> = Promise.resolve();

  /** Null if `PAGER` is empty or `cat`. */
  static chosen(): Pager | null {
    const command = (process.env.PAGER ?? 'less').trim();
    return command === '' || command === 'cat' ? null : new Pager(command);
  }

  private constructor(command: string) {
    this.#command = command;
  }

  /** Waits while the reader is on an earlier page. False once they have quit. */
  async write(text: string): Promise<boolean> {
    this.#held += text;
    if (this.#output === null) {
      this.#rows += rowsOf(text);
      if (this.#rows < (process.stdout.rows || 24)) return true;
      this.#output = this.#start() ?? process.stdout;
    }
    const output = this.#output;
    const error = await new Promise((resolve) => output.write(this.#held, resolve));
    this.#held = '';
    return !error;
  }

  /** Waits until the reader has left. */
  async end(): Promise<void> {
    if (this.#output === null) process.stdout.write(this.#held);
    else if (this.#output !== process.stdout) this.#output.end();
    await this.#closed;
  }

  /** Null if there is no such program. */
  #start(): NodeJS.WritableStream | null {
    const child = startShell(this.#command);
    if (!child?.stdin) return null;
    // Ctrl-C is the pager's to handle. If we ended first, it would be left on a terminal that the shell has taken back.
    process.on('SIGINT', () => {});
    this.#closed = new Promise((resolve) => child.on('exit', resolve).on('error', resolve));
    // The write that failed gets the error too.
    return child.stdin.on('error', () => {});
  }
}

/** `PAGER` is a line for the shell, such as `LESS=R less -S`. */
function startShell(line: string): ChildProcess | null {
  const [, quoted, bare = ''] =
    /^(?:\w+=(?:"[^"]*"|'[^']*'|\S)*\s+)*(?:("[^"]*"|'[^']*')|([^\s;|&<>]+))/.exec(line) ?? [];
  const program = quoted ?? bare;
  const isWindows = process.platform === 'win32';
  const lookUp = isWindows ? `if not exist ${program} where ${program}` : `command -v ${program}`;
  if (spawnSync(lookUp, { shell: true, stdio: 'ignore' }).status !== 0) return null;
  return spawn(isWindows ? line : `trap : INT; ${line}`, {
    shell: true,
    stdio: ['pipe', 'inherit', 'inherit'],
    env: { ...DEFAULTS, ...CHARSET, ...process.env },
  });
}

/** About how many rows of the screen a text takes. */
function rowsOf(text: string): number {
  const columns = process.stdout.columns || 80;
  const lines = stripVTControlCharacters(text).replace(/\n$/, '').split('\n');
  return lines.reduce((rows, line) => rows + Math.max(1, Math.ceil(line.length / columns)), 0);
}
