import { readFileSync } from 'node:fs';
import type { Facts } from '../../pipeline/model.js';
import type { Batch } from '../../pipeline/ports.js';
import { withFolders } from '../../pipeline/projects/folders.js';
import type { ReadReport } from '../../pipeline/read-report.js';
import { claims } from '../decoders/claim.js';
import { nonBlankOf } from '../io/fields.js';
import { type FileState, tryReading } from '../io/files.js';
import { readRecords } from '../io/json-lines.js';
import { EventLog } from './events.js';

export interface SessionFiles {
  readonly id: string;
  readonly events: FileState;
  readonly workspace: FileState | null;
}

// The log tells where the session began. The workspace file follows it to other folders and branches.
const FROM_WORKSPACE = 0;
const FROM_LOG = 1;
/** The file has a dozen short lines, of which one can be a whole prompt. */
const MAX_WORKSPACE_BYTES = 2 ** 20;

export async function* readSession({ id, events, workspace }: SessionFiles, report: ReadReport): AsyncIterable<Batch> {
  const sessionId = `copilot:${id}`;
  if (workspace?.exists) {
    const facts = await readWorkspace(workspace, report);
    // A file that was cut at the end of a line is still YAML.
    report.projectUnread ||= !facts.projectDir;
    yield { sessionId, updates: [], facts };
  }
  const log = new EventLog(id, report);
  for (const _ of readRecords(events, report, (record, ordinal) => log.add(record, ordinal))) {
    yield { sessionId, updates: [] };
  }
  const facts = withFolders(claims([FROM_LOG], log.facts), log.folders);
  yield { sessionId, updates: log.updates, repeats: log.injected, facts };
}

async function readWorkspace(file: FileState, report: ReadReport): Promise<Facts> {
  const text = file.size > MAX_WORKSPACE_BYTES ? null : tryReading(file, report, () => readFileSync(file.path, 'utf8'));
  if (text === undefined) return {};
  const { parseDocument } = await import('yaml');
  // With this schema every value is text, as a title such as `2026` must be.
  const document = text === null ? null : parseDocument(text, { schema: 'failsafe' });
  if (!document || document.errors.length > 0) {
    report.damage(file.path, null, 'bad-yaml', 'not YAML in UTF-8 of at most 1 MiB');
    return {};
  }
  const field = (name: string): string | null => nonBlankOf(document.get(name));
  return claims([FROM_WORKSPACE], {
    title: field('name') ?? field('summary'),
    projectDir: field('cwd'),
    gitBranch: field('branch'),
  });
}
