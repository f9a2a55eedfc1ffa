import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Findings } from '../../pipeline/findings.js';
import type { Facts } from '../../pipeline/model.js';
import { claims } from '../claim.js';
import { type Fields, textOf, timeOf, wordsOf } from '../fields.js';
import { attempt, type FileState, fileState } from '../files.js';
import { JSON_DAMAGE, parseRecord, recordOn } from '../json-record.js';
import { inMiB, MAX_LINE_BYTES } from '../limits.js';
import { readLines } from '../lines.js';
import { FROM_INDEX, FROM_SUMMARY } from './ranks.js';

/** What `index.jsonl` says of each session, by folder name. Of several rows for one session, the last wins. */
export function readIndex(root: string, findings: Findings): Map<string, Facts> {
  const file = fileState(join(root, 'index.jsonl'));
  const index = new Map<string, Facts>();
  attempt(file, findings, () => {
    for (const lines of readLines(file.path)) {
      for (const line of lines) {
        const row = recordOn(line, file.path, findings);
        const id = textOf(row?.sessionId);
        if (row && id !== null) index.set(id, { ...index.get(id), ...factsOf(row, FROM_INDEX) });
      }
    }
  });
  return index;
}

/** Newer builds repeat a session's index row in its `summary.json`. Its usage totals restate the log, and are left out. */
export function readSummary(file: FileState, findings: Findings): Facts {
  if (file.size > MAX_LINE_BYTES) {
    findings.damage(file.path, null, 'file-too-large', `the file is larger than the limit of ${inMiB(MAX_LINE_BYTES)}`);
    return {};
  }
  const text = attempt(file, findings, () => readFileSync(file.path, 'utf8'))?.trim();
  const row = text ? parseRecord(text) : {};
  if (typeof row !== 'string') return factsOf(row, FROM_SUMMARY);
  findings.damage(file.path, null, row, JSON_DAMAGE[row]);
  return {};
}

function factsOf(row: Fields, trust: number): Facts {
  const modifiedAt = timeOf(row.updatedAt);
  return claims([trust, modifiedAt ?? 0], {
    title: wordsOf(row.taskName),
    projectDir: wordsOf(row.projectDir),
    startedAt: timeOf(row.createdAt),
    modifiedAt,
  });
}
