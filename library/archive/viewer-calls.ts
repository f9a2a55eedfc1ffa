import { parseFilter } from '../../query/filter.js';
import type { Choices } from '../../query/viewer/choices.js';
import type { RecurringError } from '../../query/viewer/errors.js';
import type { EditedFile, FileChanges } from '../../query/viewer/files.js';
import type { SessionMap } from '../../query/viewer/session-map.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import type { LimitOptions } from './archive.js';
import { limitOf } from './options.js';

/** The calls that only the viewer needs. */
export interface ViewerCalls {
  choices(): Promise<Choices>;
  sessionMap(id: string): Promise<SessionMap>;
  /** The `seq` of each entry that holds the text. `sessionId` is whole. */
  findInSession(sessionId: string, text: string): Promise<number[]>;
  editedFiles(words: string, options: LimitOptions): Promise<EditedFile[]>;
  fileChanges(path: string, options: LimitOptions): Promise<FileChanges>;
  recurringErrors(options: LimitOptions): Promise<RecurringError[]>;
}

export function viewerCalls(db: Database): ViewerCalls {
  return {
    async choices() {
      const { readChoices } = await import('../../query/viewer/choices.js');
      return readChoices(db);
    },
    async sessionMap(id) {
      const { mapSession } = await import('../../query/viewer/session-map.js');
      return mapSession(db, id);
    },
    async findInSession(sessionId, text) {
      const { findInSession } = await import('../../query/viewer/session-map.js');
      return findInSession(db, sessionId, text);
    },
    async editedFiles(words, options) {
      const { editedFiles } = await import('../../query/viewer/files.js');
      return editedFiles(db, words, parseFilter(options), limitOf('list', options));
    },
    async fileChanges(path, options) {
      const { fileChanges } = await import('../../query/viewer/files.js');
      return fileChanges(db, path, parseFilter(options), limitOf('blame', options));
    },
    async recurringErrors(options) {
      const { recurringErrors } = await import('../../query/viewer/errors.js');
      return recurringErrors(db, parseFilter(options), limitOf('list', options));
    },
  };
}
