import { basename, dirname, join } from 'node:path';
import type { Batch, Found } from '../../pipeline/ports.js';
import { ReadReport } from '../../pipeline/read-report.js';
import { type Fields, fieldsOf, idOf, listOf, nonBlankOf, textOf } from '../io/fields.js';
import { fileState, foldersIn, listFolder, measured, withRootUnits } from '../io/files.js';
import { readJsonFile } from '../io/json-file.js';
import { readRecords } from '../io/json-lines.js';
import { historyOf } from './history.js';
import type { Rollout } from './records.js';
import type { Listing, Threads } from './threads.js';

const LOG_FOLDERS = ['sessions', 'archived_sessions'];
/** Year, month and day. */
const DATE_LEVELS = 3;
/** Claude Code names a log after its session. Cursor's, which Codex imports too, lie in `agent-transcripts`. */
const CLAUDE_LOG = /^(?!.*[\\/]agent-transcripts[\\/]).*[\\/]([^\\/]+)\.jsonl$/;
const DATE_FOLDER = /^\d+$/;
const ROLLOUT_NAME = /^(rollout-(?:\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-)?(.+?)(?:_(.+))?)\.jsonl(\.zst)?$/;

/** Opens no rollout: which session a file belongs to is worked out only when it is read. */
export function discoverRollouts(roots: readonly string[]): Found[] {
  const listing: Listing = { rollouts: new Map(), originals: new Map() };
  let threads: Threads | undefined;
  const unitOf = (root: string, rollout: Rollout, title: string | undefined): Found => {
    const original = listing.originals.get(rollout.threadId);
    return {
      root,
      path: rollout.path,
      name: rollout.name,
      ...measured([rollout], original ? [title, original] : title),
      async *read(report) {
        // The reader brings a Zstandard decoder, and on most nights there is nothing to read.
        const { readRollout, Threads } = await import('./read-rollout.js');
        threads ??= new Threads(listing);
        yield* readRollout(rollout, title, threads, report);
      },
    };
  };
  return roots.flatMap((root) => {
    const report = new ReadReport();
    const home = LOG_FOLDERS.includes(basename(root)) ? dirname(root) : root;
    const rollouts = listRollouts(root, home, report);
    for (const rollout of rollouts)
      if (!listing.rollouts.get(rollout.threadId)?.push(rollout)) listing.rollouts.set(rollout.threadId, [rollout]);
    for (const [id, original] of readImports(home, report)) listing.originals.set(id, original);
    const titles = readTitles(home, report);
    const units = rollouts.map((rollout) => unitOf(root, rollout, titles.get(rollout.threadId)));
    const history = historyOf(root, new Set(rollouts.map(({ threadId }) => threadId)), titles);
    return withRootUnits([[root, report]], [...units, ...history]);
  });
}

/** The home that holds a rollout, or null if it is not where Codex keeps one. */
export function homeOfRollout(path: string): string | null {
  let folder = dirname(path);
  while (DATE_FOLDER.test(basename(folder))) folder = dirname(folder);
  return LOG_FOLDERS.includes(basename(folder)) ? dirname(folder) : null;
}

/** In the order of their names, which start with the time, so that a thread comes before its forks and sub-agents. */
function listRollouts(root: string, home: string, report: ReadReport): Rollout[] {
  const folders = foldersIn(home, report).filter(({ name }) => LOG_FOLDERS.includes(name));
  // A backup of `sessions` may have any name.
  const stores = folders.length > 0 ? folders.map(({ path }) => path) : [root];
  const byName = new Map<string, Rollout>();
  for (const rollout of stores.flatMap((store) => rolloutsIn(store, DATE_LEVELS, report))) {
    // Of a plain and a compressed file, Codex itself reads the plain one.
    if (byName.get(rollout.name)?.compressed ?? true) byName.set(rollout.name, rollout);
  }
  return [...byName.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

function rolloutsIn(folder: string, levels: number, report: ReadReport): Rollout[] {
  return listFolder(folder, report).flatMap(({ name: fileName, path, isFolder }): Rollout[] => {
    if (isFolder) return levels > 0 && DATE_FOLDER.test(fileName) ? rolloutsIn(path, levels - 1, report) : [];
    const [, name, threadId, revertId = null, zst] = ROLLOUT_NAME.exec(fileName) ?? [];
    if (!name || !threadId) return [];
    const file = fileState(path);
    return file.exists ? [{ ...file, name, threadId, revertId, compressed: zst !== undefined }] : [];
  });
}

/** The names that threads were given. The last row for a thread wins. */
function readTitles(home: string, report: ReadReport): Map<string, string> {
  const file = fileState(join(home, 'session_index.jsonl'));
  const titles = new Map<string, string>();
  const take = (row: Fields): void => {
    const [id, title] = [textOf(row.id), nonBlankOf(row.thread_name)];
    if (id !== null && title !== null) titles.set(id, title);
  };
  Array.from(readRecords(file, report, take));
  return titles;
}

/** Each thread that Codex made of a Claude Code session, with that session's id. */
function readImports(home: string, report: ReadReport): [string, string][] {
  const imports = readJsonFile(fileState(join(home, 'external_agent_session_imports.json')), report);
  return listOf(imports?.records).flatMap((record): [string, string][] => {
    const { imported_thread_id: thread, source_path: path } = fieldsOf(record);
    const [id, original] = [idOf(thread), CLAUDE_LOG.exec(textOf(path) ?? '')?.[1]];
    return id && original ? [[id, `claude:${original}`]] : [];
  });
}

/** One rollout, without the others that it may refer to. */
export async function* readAlone(rollout: Rollout, report: ReadReport): AsyncIterable<Batch> {
  const { readRollout, Threads } = await import('./read-rollout.js');
  yield* readRollout(rollout, undefined, new Threads({ rollouts: new Map(), originals: new Map() }), report);
}
