import { basename, dirname, join } from 'node:path';
import type { Facts, Update } from '../../pipeline/model.js';
import type { Batch } from '../../pipeline/ports.js';
import { withFolders } from '../../pipeline/projects/folders.js';
import { ReadReport } from '../../pipeline/read-report.js';
import { claims } from '../decoders/claim.js';
import { nonBlankOf } from '../io/fields.js';
import { type FileState, fileState } from '../io/files.js';
import { type Line, readLines, splitLines } from '../io/lines.js';
import { readSlice } from '../io/slice.js';
import { EventDecoder } from './events.js';
import { HeadlessTask } from './headless-task.js';
import { directoryInState } from './logged-state.js';
import { FROM_FOLDER_NAME, FROM_STATE } from './ranks.js';
import { parseLines } from './records.js';
import { readSummary } from './session-index.js';
import { LogClock, timeInName } from './times.js';

export interface SessionFolder {
  readonly name: string;
  readonly events: FileState;
  readonly state: FileState;
  readonly summary: FileState;
  readonly indexed: Facts;
}

// A log can be gigabytes. Of a long one, the head holds the first task and the tail the present state.
const HEAD_BYTES = 2 ** 20;
const TAIL_BYTES = 48 * 2 ** 20;

/** Reads the session of this log for a caller in a hurry. */
export function readInPart(log: string): { batches: AsyncIterable<Batch>; isWhole: boolean } {
  const folder = dirname(log);
  const events = fileState(log);
  const [state, summary] = [fileState(join(folder, 'state.json')), fileState(join(folder, 'summary.json'))];
  const isWhole = events.size <= HEAD_BYTES + TAIL_BYTES;
  const files = { name: basename(folder), events, state, summary, indexed: {} };
  return { batches: readSession(files, new ReadReport(), isWhole ? readLines : headAndTail), isWhole };
}

function* headAndTail(log: string): Iterable<Line[]> {
  for (const bytes of [HEAD_BYTES, -TAIL_BYTES]) yield* splitLines([readSlice(log, bytes)]);
}

export async function* readSession(
  folder: SessionFolder,
  report: ReadReport,
  linesOf: typeof readLines = readLines,
): AsyncIterable<Batch> {
  const { name, events, state, summary, indexed } = folder;
  const sessionId = `junie:${name}`;
  const createdAt = timeInName(name);
  const summarised = readSummary(summary, report);
  const listed = { ...summarised, ...indexed };
  const decoder = new EventDecoder(report, new LogClock(createdAt, listed.createdAt?.value));
  let stateDirectory: string | null = null;
  yield {
    sessionId,
    updates: [HeadlessTask.START],
    facts: claims([FROM_FOLDER_NAME], { createdAt, startedAt: createdAt }),
  };
  yield { sessionId, updates: [], facts: indexed };
  yield { sessionId, updates: [], facts: summarised };

  try {
    if (events.exists) {
      for (const lines of linesOf(events.path)) {
        const updates: Update[] = [];
        for (const record of parseLines(lines, events.path, report)) {
          for (const update of decoder.decode(record)) updates.push(update);
        }
        if (!listed.projectDir && !decoder.facts.projectDir) stateDirectory ??= directoryInState(lines);
        yield { sessionId, updates };
      }
    }
  } catch (error) {
    report.unreadable(events.path, error);
    // Without the whole log, there is no telling whether the state's task is one of its prompts.
    return;
  }
  yield {
    sessionId,
    updates: [],
    facts: withFolders(
      { ...claims([FROM_STATE, 1], { projectDir: stateDirectory }), ...decoder.facts },
      decoder.folders,
    ),
  };

  if (!state.exists) return;
  report.projectUnread ||= state.size === 0;
  // Its streaming parser is heavy, and every command imports this file.
  const { readState } = await import('./state-file.js');
  const { task, directory } = readState(state, report);
  yield {
    sessionId,
    updates: decoder.headless.update(task),
    facts: claims([FROM_STATE], { projectDir: nonBlankOf(directory) }),
  };
}
