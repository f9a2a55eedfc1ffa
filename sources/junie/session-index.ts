import { join } from 'node:path';
import type { Facts } from '../../pipeline/model.js';
import { ReadReport } from '../../pipeline/read-report.js';
import { claims } from '../decoders/claim.js';
import { type Fields, nonBlankOf, textOf } from '../io/fields.js';
import { type FileState, fileState, tryReading } from '../io/files.js';
import { readJsonFile } from '../io/json-file.js';
import { recordOn } from '../io/json-record.js';
import { readLines } from '../io/lines.js';
import { FROM_INDEX, FROM_SUMMARY } from './ranks.js';
import { loggedTime } from './times.js';

/** What `index.jsonl` says of each session, by folder name. Of several rows for one session, the last wins. */
export function readIndex(root: string, report: ReadReport): Map<string, Facts> {
  const file = fileState(join(root, 'index.jsonl'));
  const index = new Map<string, Facts>();
  tryReading(file, report, () => {
    report.projectUnread = file.size === 0;
    for (const lines of readLines(file.path)) {
      for (const line of lines) {
        const row = recordOn(line, file.path, report);
        report.projectUnread ||= row === null && !line.ended;
        const id = textOf(row?.sessionId);
        if (row && id !== null) index.set(id, { ...index.get(id), ...factsOf(row, FROM_INDEX) });
      }
    }
  });
  return index;
}

export function projectInIndex(root: string, id: string): string | null {
  return readIndex(root, new ReadReport()).get(id)?.projectDir?.value ?? null;
}

/** Newer builds repeat a session's index row in its `summary.json`. Its usage totals restate the log, and are left out. */
export function readSummary(file: FileState, report: ReadReport): Facts {
  return factsOf(readJsonFile(file, report) ?? {}, FROM_SUMMARY);
}

function factsOf(row: Fields, trust: number): Facts {
  const [createdAt, modifiedAt] = [loggedTime(row.createdAt), loggedTime(row.updatedAt)];
  return claims([trust, modifiedAt ?? 0], {
    title: nonBlankOf(row.taskName),
    projectDir: nonBlankOf(row.projectDir),
    createdAt,
    startedAt: createdAt,
    modifiedAt,
  });
}
