import { Readable, Writable } from 'node:stream';

/** What a command leaves behind. */
export interface CommandResult {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

interface Surroundings {
  readonly env: NodeJS.ProcessEnv;
  readonly cwd: string;
  readonly input: string;
  /** Whether stdout passes for a terminal. */
  readonly isTTY?: boolean;
}

let isLent = false;

/**
 * Runs the command in this process, which has these variables, this folder and three pipes for that long.
 * Hooks, `mcp` and `ui` end their process or never return, so they need one of their own.
 */
export async function callCommand(
  args: readonly string[],
  { env, cwd, input, isTTY }: Surroundings,
): Promise<CommandResult> {
  const { runProgram } = await import('../../cli/program.js');
  if (isLent) throw new Error('A process has one stdout. Await each call before the next.');
  const [stdout, stderr] = [Object.assign(new Pipe(), { isTTY }), new Pipe()];
  const before = { env: { ...process.env }, cwd: process.cwd(), exitCode: process.exitCode };
  process.chdir(cwd);
  isLent = true;
  process.exitCode = undefined;
  setVariables(env);
  const restoreStreams = setStreams({ stdin: Readable.from([Buffer.from(input)]), stdout, stderr });
  try {
    await runProgram(args);
    return { status: Number(process.exitCode ?? 0), stdout: stdout.text(), stderr: stderr.text() };
  } finally {
    process.exitCode = before.exitCode;
    restoreStreams();
    setVariables(before.env);
    process.chdir(before.cwd);
    isLent = false;
  }
}

/** In place, since only the real `process.env` reaches `os.homedir()` and child processes. */
export function setVariables(variables: NodeJS.ProcessEnv): void {
  for (const name of Object.keys(process.env)) if (variables[name] === undefined) delete process.env[name];
  for (const [name, value] of Object.entries(variables)) {
    if (value !== undefined && process.env[name] !== value) process.env[name] = value;
  }
}

function setStreams(streams: Record<'stdin' | 'stdout' | 'stderr', Readable | Writable>): () => void {
  const { stdin, stdout, stderr } = Object.getOwnPropertyDescriptors(process);
  for (const [name, value] of Object.entries(streams)) Object.defineProperty(process, name, { value });
  return () => void Object.defineProperties(process, { stdin, stdout, stderr });
}

/** Keeps bytes, so that a lone surrogate comes out as it would from a real pipe. */
class Pipe extends Writable {
  readonly #chunks: Buffer[] = [];

  override _write(chunk: Buffer, _: BufferEncoding, done: () => void): void {
    this.#chunks.push(chunk);
    done();
  }

  text(): string {
    return Buffer.concat(this.#chunks).toString();
  }
}
