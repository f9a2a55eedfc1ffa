import { basename, dirname, join } from 'node:path';
import type { Draft } from '../../pipeline/model.js';
import { projectPath } from '../../pipeline/paths.js';
import { ReadReport } from '../../pipeline/read-report.js';
import { createRedactor } from '../../pipeline/secrets/redactor.js';
import { SessionFold } from '../../pipeline/stages/fold.js';
import { stripSession } from '../../pipeline/stages/strip.js';
import { fileState } from '../../sources/io/files.js';
import { type Line, splitLines } from '../../sources/io/lines.js';
import { readSession } from '../../sources/junie/read-session.js';
import { BUDGET, excerpt, frame, listed } from '../frame.js';
import { hasFailed, readSlice } from './log-tail.js';

// A log can be gigabytes. Of a long one, the head holds the first task and the tail the present state.
const HEAD_BYTES = 2 ** 20;
const TAIL_BYTES = 48 * 2 ** 20;
const COMMANDS_SHOWN = 6;
const FAILURE_LINES = 5;

/** What an agent needs to go on after a compaction: the task, the files changed, the last commands, an open failure. */
export async function compactionPacket(log: string, project: string, patterns: readonly string[]): Promise<string> {
  const isWhole = fileState(log).size <= HEAD_BYTES + TAIL_BYTES;
  const entries = await entriesOf(log, isWhole);
  // Whole fields are redacted before they are cut, which could leave a secret's start unrecognised.
  const { redact } = createRedactor(patterns);
  const quote = (text: string | null, bytes: number): string => excerpt(redact(text ?? ''), bytes);

  const [task, ...later] = entries.filter(
    ({ kind, text, generated, status }) => kind === 'prompt' && text?.trim() && !generated && status === null,
  );
  const edits = entries.filter(({ kind, status }) => kind === 'edit' && (status ?? 'completed') === 'completed');
  const files = new Set(edits.reverse().map(({ path }) => redact(projectPath(path ?? '', project))));
  const commands = entries.filter(({ kind, status }) => kind === 'command' && status !== 'running');
  const lastRuns = new Map(commands.map((command) => [command.text, command]));
  const recent = commands.slice(-COMMANDS_SHOWN);
  const failure = recent.findLast((command) => hasFailed(command) && lastRuns.get(command.text) === command);

  const lines = [
    task && `Task: ${quote(task.text, 700)}`,
    ...later.slice(-2).map(({ text }) => `Later request: ${quote(text, 300)}`),
    files.size > 0 && `Files changed, latest first: ${listed([...files], 700)}`,
    recent.length > 0 && 'Last commands:',
    ...recent.map((command) => `  ${quote(command.text, 120)} → ${quote(endOf(command), 20)}`),
    failure && `Open failure: ${quote(failure.text, 120)}`,
    ...lastLines(redact(failure?.output ?? '')).map((line) => `  ${excerpt(line, 130)}`),
  ].filter((line) => typeof line === 'string');
  const subject = `This session up to its compaction${isWhole ? '' : ', without the middle of its long log'}`;
  return frame(subject, lines, BUDGET.packet);
}

async function entriesOf(log: string, isWhole: boolean): Promise<readonly Draft[]> {
  const folder = dirname(log);
  const name = basename(folder);
  const [state, summary] = [fileState(join(folder, 'state.json')), fileState(join(folder, 'summary.json'))];
  const files = { name, events: fileState(log), state, summary, indexed: {} };
  const fold = new SessionFold(name);
  for await (const batch of readSession(files, new ReadReport(), isWhole ? undefined : headAndTail)) fold.add(batch);
  return stripSession(fold.finish({ id: name, readerVersion: 0 })).entries;
}

function* headAndTail(log: string): Iterable<Line[]> {
  for (const bytes of [HEAD_BYTES, -TAIL_BYTES]) yield* splitLines([readSlice(log, bytes)]);
}

function endOf({ exitCode, status }: Draft): string {
  return exitCode === null ? (status ?? 'no outcome') : `exit ${exitCode}`;
}

function lastLines(output: string): string[] {
  return output
    .split('\n')
    .filter((line) => line.trim() !== '')
    .slice(-FAILURE_LINES);
}
