import type { Facts, Item, Update } from '../../../pipeline/model.js';
import type { Batch } from '../../../pipeline/ports.js';
import type { ReadReport } from '../../../pipeline/read-report.js';
import { claims } from '../../decoders/claim.js';
import { compactionCause } from '../../decoders/dialogue.js';
import { inTimeOrder } from '../../decoders/time-order.js';
import { type Fields, fieldsOf, idOf, integerOf, isoTimeOf, nonBlankOf, textOf, timeOf } from '../../io/fields.js';
import type { FileState } from '../../io/files.js';
import { readJsonFile } from '../../io/json-file.js';
import { readJsonList } from '../../io/json-list.js';
import { Conversation } from './conversation.js';

/** The history files in the folder of a session. */
export interface SessionFolder {
  readonly id: string;
  readonly manifest: FileState;
  readonly messages: FileState;
  readonly compaction: FileState;
  /** By the file's name, less its extensions. */
  readonly subagents: ReadonlyMap<string, FileState>;
}

/** Above what a task of the same id says. */
const FROM_MANIFEST = 2;

/** The sources of the agents whose sessions the desktop app can import. */
const IMPORTED = new Map([
  ['claude-code', 'claude'],
  ['codex', 'codex'],
  ['opencode', 'opencode'],
]);

/** Reads a folder in `sessions/`: the session, its sub-agents and its latest compaction. */
export function readSession(folder: SessionFolder, report: ReadReport): Batch {
  const manifest = readJsonFile(folder.manifest, report) ?? {};
  if (nonBlankOf(manifest.cwd) === null) report.projectUnread ||= folder.manifest.exists;
  if ((integerOf(manifest.version) ?? 1) > 1) {
    report.damage(folder.manifest.path, null, 'unknown-version', 'the session is of a version later than 1');
  }
  const read = (file: FileState, agentFile: string | null): Update[] => {
    const conversation = new Conversation(agentFile, manifest, report);
    for (const message of readJsonList(file, 'messages', report)) conversation.add(message);
    return conversation.updates;
  };
  const logs = [
    read(folder.messages, null),
    ...Array.from(folder.subagents, ([name, file]) => read(file, name)),
    readCompaction(folder.compaction, report),
  ];
  const { parent, copiedAt, doneBy } = parentOf(fieldsOf(manifest.metadata));
  const updates = inTimeOrder(logs).map((update) =>
    (update.time ?? copiedAt) < copiedAt ? { ...update, inherited: true, doneBy } : update,
  );
  return { sessionId: `cline:${folder.id}`, updates, facts: factsOf(folder.id, manifest, parent) };
}

/** The session that this one was forked or imported from. What is older than `copiedAt` is its work. */
function parentOf({ fork, importedFrom }: Fields): { parent: string | null; copiedAt: number; doneBy?: string } {
  const moment = (value: unknown): number => isoTimeOf(value) ?? timeOf(value) ?? 0;
  const { forkedFromSessionId, forkedAt } = fieldsOf(fork);
  if (idOf(forkedFromSessionId)) return { parent: `cline:${forkedFromSessionId}`, copiedAt: moment(forkedAt) };
  const { tool, sourceSessionId, importedAt } = fieldsOf(importedFrom);
  const source = IMPORTED.get(textOf(tool) ?? '');
  const parent = source && idOf(sourceSessionId) ? `${source}:${sourceSessionId}` : null;
  return { parent, copiedAt: moment(importedAt), doneBy: parent ?? undefined };
}

function factsOf(id: string, manifest: Fields, forkedFrom: string | null): Facts {
  const { title, git } = fieldsOf(manifest.metadata);
  // A restored checkpoint names no parent, so the session that began first owns what both hold. An id starts with that time.
  const createdAt = timeOf(/^\d{13}(?!\d)/.exec(id)?.[0]) ?? isoTimeOf(manifest.started_at);
  return claims([FROM_MANIFEST], {
    title: nonBlankOf(title),
    projectDir: nonBlankOf(manifest.cwd) ?? nonBlankOf(manifest.workspace_root),
    gitBranch: nonBlankOf(fieldsOf(git).branch),
    startedAt: isoTimeOf(manifest.started_at) ?? createdAt,
    createdAt,
    forkedFrom,
  });
}

/** All else in that file is a copy of the session's messages. */
function readCompaction(file: FileState, report: ReadReport): Update[] {
  const updates: Update[] = [];
  for (const message of readJsonList(file, 'messages', report)) {
    const { kind, summary, generatedAt, tokensBefore } = fieldsOf(message.metadata);
    if (kind !== 'compaction_summary') continue;
    const [time, text, tokens] = [timeOf(generatedAt), nonBlankOf(summary), integerOf(tokensBefore)];
    const step = `compaction ${time}`;
    const item: Item = {
      kind: 'compaction',
      status: 'completed',
      text,
      summary: compactionCause(null, tokens || null),
    };
    updates.push({ step, origin: `${step} ${text}`, time, ordinal: 0, items: [item] });
  }
  return updates;
}
