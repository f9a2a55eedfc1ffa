import { shortEnding } from '../../display/entry-label.js';
import { judgeCommand } from '../../pipeline/commands/judge.js';
import type { Draft } from '../../pipeline/model.js';
import { isMadeEdit, outcomeOf } from '../../pipeline/outcome.js';
import { projectPath } from '../../pipeline/paths/logged-paths.js';
import { createRedactor } from '../../pipeline/secrets/redactor.js';
import { SessionFold } from '../../pipeline/stages/fold.js';
import { strip } from '../../pipeline/stages/strip.js';
import type { SessionSoFar } from '../../sources/live.js';
import { BUDGET, excerpt, frame, listed } from '../frame.js';

const COMMANDS_SHOWN = 6;
const FAILURE_LINES = 5;

/** What an agent needs to go on after a compaction: the task, the files changed, the last commands, an open failure. */
export async function compactionNote(log: SessionSoFar, project: string, patterns: readonly string[]): Promise<string> {
  const { batches, isWhole } = log;
  const entries = await entriesOf(batches);
  // Whole fields are redacted before they are cut, which could leave a secret's start unrecognised.
  const { redact } = createRedactor(patterns);
  const quote = (text: string | null, bytes: number): string => excerpt(redact(text ?? ''), bytes);

  const [task, ...later] = entries
    .filter(
      ({ kind, text, status, subagent }) => kind === 'prompt' && subagent === null && text?.trim() && status === null,
    )
    // A plan that the person approved may open the session.
    .filter(({ generated }, n) => !generated || n === 0);
  const edits = entries.filter(isMadeEdit);
  const files = new Set(edits.reverse().map(({ path }) => redact(projectPath(path ?? '', project))));
  const commands = entries.filter(({ kind, status }) => kind === 'command' && status !== 'running');
  const lastRuns = new Map(
    commands.filter(({ status }) => status !== 'refused').map((command) => [command.text, command]),
  );
  const recent = commands.slice(-COMMANDS_SHOWN).map((command) => ({
    ...command,
    exit_code: command.exitCode,
    outcome: outcomeOf({ ...command, ...judgeCommand(command) }),
  }));
  const failure = recent.findLast(({ outcome, text, key }) => outcome === 'failed' && lastRuns.get(text)?.key === key);

  const lines = [
    task && `Task: ${quote(task.text, 700)}`,
    ...later.slice(-2).map(({ text }) => `Later request: ${quote(text, 300)}`),
    files.size > 0 && `Files changed, latest first: ${listed([...files], 700)}`,
    recent.length > 0 && 'Last commands:',
    ...recent.map((command) => `  ${quote(command.text, 120)} → ${quote(shortEnding(command), 20)}`),
    failure && `Open failure: ${quote(failure.text, 120)}`,
    ...lastLines(redact(failure?.output ?? '')).map((line) => `  ${excerpt(line, 130)}`),
  ].filter((line) => typeof line === 'string');
  const subject = `This session up to its compaction${isWhole ? '' : ', without the middle of its long log'}`;
  return frame(subject, lines, BUDGET.compaction);
}

async function entriesOf(batches: SessionSoFar['batches']): Promise<readonly Draft[]> {
  // These entries are never stored, so the ids that their keys are made from do not matter.
  const fold = new SessionFold('');
  for await (const batch of batches) fold.add(batch);
  return strip(fold.finish({ id: '', readerVersion: 0 })).entries;
}

function lastLines(output: string): string[] {
  return output
    .split('\n')
    .filter((line) => line.trim() !== '')
    .slice(-FAILURE_LINES);
}
