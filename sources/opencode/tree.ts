import { basename, join } from 'node:path';
import type { ReadReport } from '../../pipeline/read-report.js';
import { fieldsOf, nonBlankOf, timeOf } from '../io/fields.js';
import { readJsonFile } from '../io/json-file.js';
import { jsonFilesIn, stateOf, type TreeSession } from './discover.js';
import { GENERATION, type Message, type StoredSession } from './stored-session.js';

/** A session of the JSON files that versions before 1.2 wrote. None if its own file cannot be read. */
export function treeSession(files: TreeSession, report: ReadReport): StoredSession[] {
  const info = readJsonFile(files.file, report);
  if (!info) return [];
  const time = fieldsOf(info.time);
  return [
    {
      id: files.id,
      database: null,
      generation: GENERATION.tree,
      parentId: nonBlankOf(info.parentID),
      forkedFrom: null,
      directory: nonBlankOf(info.directory),
      title: nonBlankOf(info.title),
      version: nonBlankOf(info.version),
      createdAt: timeOf(time.created),
      updatedAt: timeOf(time.updated),
      state: () => stateOf([files.file, ...files.messages]),
      messages: (report) => messagesOf(files, report),
    },
  ];
}

function* messagesOf({ storage, messages }: TreeSession, report: ReadReport): Iterable<Message> {
  const heads = messages.flatMap((file) => {
    const record = readJsonFile(file, report);
    if (!record) return [];
    // A prompt's `summary` repeats the files that its turn edited.
    const data = { ...record, summary: record.summary === true };
    const time = fieldsOf(record.time);
    const [createdAt, updatedAt] = [timeOf(time.created), timeOf(time.completed)];
    return { id: basename(file.path, '.json'), type: nonBlankOf(record.role), createdAt, updatedAt, data };
  });
  // They are listed by id, which only breaks a tie: the clock inside ids wrapped in August 2026.
  for (const head of heads.sort((a, b) => (a.createdAt ?? 0) - (b.createdAt ?? 0))) {
    const parts = jsonFilesIn(join(storage, 'part', head.id), report).map((file) => readJsonFile(file, report));
    // No fingerprint covers these files, so a mended one would go unnoticed.
    if (parts.includes(null)) report.opened = false;
    yield { ...head, parts };
  }
}
