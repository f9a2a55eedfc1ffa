import { spawnSync } from 'node:child_process';
import { messageOf, systemCode, UserError } from '../../../pipeline/errors.js';
import type { Environment } from '../../../sources/source.js';
import { shellLine } from '../command-line.js';
import type { Job } from './job.js';

/** A system's way to start a job every night. */
export interface Scheduler {
  readonly name: string;
  /** The command that manages it. */
  readonly program: string;
  /** What the person should know of missed runs and of the job's messages. */
  readonly note: string;
  /** Whether it serves this account, where having the program does not prove that. */
  isRunning?(env: Environment): boolean;
  setupOf(job: Job, env: Environment): Setup;
}

/** One job in one scheduler. Only the functions call the scheduler. */
export interface Setup {
  /** Written before `add`, and deleted after `remove`. */
  readonly files: readonly { readonly path: string; readonly content: string }[];
  /** What `add` and `remove` do, for a dry run. */
  readonly steps: { readonly add: readonly string[]; readonly remove: readonly string[] };
  isActive(): boolean;
  /** A sentence, if the active job is not the one that `add` would leave. */
  flaw?(): string | undefined;
  /** Also replaces an earlier job of ours. */
  add(): void;
  remove(): void;
}

export type Words = readonly [program: string, ...args: string[]];

export interface CommandResult {
  readonly ok: boolean;
  readonly output: Buffer;
  /** What it wrote to stderr, or why it did not start. */
  readonly errorText: string;
}

const TIMEOUT_MS = 30_000;

export function tryCommand([program, ...args]: Words, env: Environment, input?: Buffer): CommandResult {
  const options = { env: { ...env.variables, LC_ALL: 'C' }, input, timeout: TIMEOUT_MS };
  const { status, stdout, stderr, error } = spawnSync(program, args, options);
  if (!error) return { ok: status === 0, output: stdout, errorText: stderr.toString().trim() };
  const errorText = systemCode(error) === 'ENOENT' ? `${program} is not on the PATH.` : messageOf(error);
  return { ok: false, output: Buffer.alloc(0), errorText };
}

/** Like `tryCommand`, for a command that has to succeed. */
export function runCommand(words: Words, env: Environment, input?: Buffer): void {
  const result = tryCommand(words, env, input);
  if (!result.ok) throw commandError(words, result);
}

export function commandError(words: Words, { errorText }: CommandResult): UserError {
  return new UserError(`\`${shellLine(words)}\` failed${errorText ? `: ${errorText}` : '.'}`);
}

export interface Commands {
  /** Succeeds if the job is active. */
  readonly check: Words;
  readonly add: readonly Words[];
  readonly remove: Words;
}

/** The setup for a scheduler that reads files and is then told about them. */
export function setupByCommands(files: Setup['files'], commands: Commands, env: Environment): Setup {
  const steps = (list: readonly Words[]): string[] => list.map((words) => `run ${shellLine(words, env.platform)}`);
  const isActive = (): boolean => tryCommand(commands.check, env).ok;
  function remove(): void {
    const result = tryCommand(commands.remove, env);
    // A job that the scheduler has already lost is no failure.
    if (!result.ok && isActive()) throw commandError(commands.remove, result);
  }
  function add(): void {
    for (const words of commands.add) runCommand(words, env);
  }
  return { files, steps: { add: steps(commands.add), remove: steps([commands.remove]) }, isActive, add, remove };
}

/** Text for an XML file. The result is ASCII, so it reads the same in whatever encoding a scheduler assumes. */
export function xmlText(text: string): string {
  return text.replace(/[&<>]|[^ -~]/gu, (character) => `&#${character.codePointAt(0)};`);
}
