import { basename, dirname, join } from 'node:path';
import type { Found } from '../../pipeline/ports.js';
import { ReadReport } from '../../pipeline/read-report.js';
import {
  type Child,
  childPath,
  type FileState,
  fileState,
  foldersIn,
  listFolder,
  measured,
  withRootUnits,
} from '../io/files.js';
import { readSession, type SessionFolder } from './sessions/read-session.js';
import { readTask } from './tasks/read-task.js';
import { TaskIndex } from './tasks/task-index.js';

const STORES = ['tasks', 'sessions'];
const MESSAGES = '.messages.json';
const SHOWN = 'ui_messages.json';

/** Tasks come first: one that was resumed in a newer version goes on as a session of the same id. */
export function discoverRoots(roots: readonly string[]): Found[] {
  const tasks: Found[] = [];
  const others: Found[] = [];
  const discovered = roots.map((root) => [root, new ReadReport()] as const);
  for (const [root, report] of discovered) {
    for (const store of storesOf(root, report)) {
      const index = new TaskIndex(fileState(join(dirname(store), 'state', 'taskHistory.json')));
      const tasksBefore = tasks.length;
      // The folders are listed, because the index loses tasks.
      for (const folder of foldersIn(store, report)) {
        const names = listFolder(folder.path, report).map(({ name }) => name);
        if (names.includes(SHOWN)) tasks.push(taskUnit(root, folder, index));
        else if (names.some((name) => name.endsWith(MESSAGES))) others.push(sessionUnit(root, folder, names));
      }
      if (tasks.length > tasksBefore) others.push(...index.units(root));
    }
  }
  return withRootUnits(discovered, [...tasks, ...others]);
}

/** People also name `~/.cline`, `sessions` itself, or a backup of that under any name. */
function storesOf(root: string, report: ReadReport): string[] {
  const base = STORES.includes(basename(root)) ? dirname(root) : root;
  const stores = [join(base, 'data'), base]
    .map((folder) => foldersIn(folder, report).filter(({ name }) => STORES.includes(name)))
    .find((found) => found.length > 0);
  return stores?.map(({ path }) => path) ?? [root];
}

function sessionUnit(root: string, { name: id, path }: Child, names: readonly string[]): Found {
  const file = (name: string): FileState => fileState(childPath(path, name));
  const agents = names.filter((name) => name.endsWith(MESSAGES) && name !== id + MESSAGES);
  const folder: SessionFolder = {
    id,
    manifest: file(`${id}.json`),
    messages: file(id + MESSAGES),
    compaction: file(`${id}.compaction.json`),
    subagents: new Map(agents.map((name) => [name.slice(0, -MESSAGES.length), file(name)])),
  };
  const files = [folder.messages, folder.manifest, folder.compaction, ...folder.subagents.values()];
  return { root, path, ...measured(files), read: (report) => [readSession(folder, report)] };
}

function taskUnit(root: string, { name: id, path }: Child, index: TaskIndex): Found {
  const shown = fileState(childPath(path, SHOWN));
  const sent = fileState(childPath(path, 'api_conversation_history.json'));
  return {
    root,
    path,
    ...measured([shown, sent]),
    *read(report) {
      const row = index.row(id);
      report.projectUnread ||= index.damaged;
      yield readTask({ id, shown, sent }, row, report);
    },
  };
}
