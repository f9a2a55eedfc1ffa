import { basename, join } from 'node:path';
import { hashOf } from '../../pipeline/hash.js';
import type { ReadReport } from '../../pipeline/read-report.js';
import { fieldsOf, nonBlankOf, timeOf } from '../io/fields.js';
import { childPath, type FileState, fileState, foldersIn, listFolder } from '../io/files.js';
import { readJsonFile } from '../io/json-file.js';
import { checkoutOf } from './checkouts.js';
import { GENERATION, type Message, type StoredSession } from './stored-session.js';

/** A session in the JSON files of versions before 1.2. */
export interface TreeSession {
  /** The `storage` folder. */
  readonly storage: string;
  readonly id: string;
  readonly file: FileState;
  readonly project: FileState;
  readonly messages: readonly FileState[];
}

/** A session of the JSON files that versions before 1.2 wrote. None if its own file cannot be read. */
export function treeSession(files: TreeSession, report: ReadReport): StoredSession[] {
  const info = readJsonFile(files.file, report);
  if (!info) return [];
  const time = fieldsOf(info.time);
  const directory = nonBlankOf(info.directory);
  return [
    {
      id: files.id,
      database: null,
      generation: GENERATION.tree,
      parentId: nonBlankOf(info.parentID),
      forkedFrom: null,
      directory,
      checkout: checkoutOf(directory, readJsonFile(files.project, report) ?? {}),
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

export function stateOf(files: readonly FileState[]): string {
  return hashOf(files.map(({ path, state }) => `${basename(path)} ${state}`).join());
}

function jsonFilesIn(folder: string, report: ReadReport): FileState[] {
  return listFolder(folder, report).flatMap(({ name, path, isFolder }) =>
    !isFolder && name.endsWith('.json') ? fileState(path) : [],
  );
}

/** The files of messages' parts are many, and are not listed: a message's own file is rewritten when it ends. */
export function treeSessions(storage: string, report: ReadReport): TreeSession[] {
  const projects = foldersIn(childPath(storage, 'session'), report);
  return projects.flatMap(({ name, path }) => {
    const project = fileState(childPath(childPath(storage, 'project'), `${name}.json`));
    return jsonFilesIn(path, report).map((file) => {
      const id = basename(file.path, '.json');
      return {
        storage,
        id,
        file,
        project,
        messages: jsonFilesIn(childPath(childPath(storage, 'message'), id), report),
      };
    });
  });
}
