import { basename } from 'node:path';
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
import { historyOf } from './history.js';
import { readSession, type SessionFiles, type SubagentFiles } from './read-session.js';

const LOG = '.jsonl';
/** A project's folder is named after its path, with `-` for all but letters and digits. */
const PROJECT_NAME = /^(?:-|[A-Za-z]--)/;
/** Workflows nest their sub-agents two folders down. The bound also ends a circle of links. */
const SUBAGENT_DEPTH = 3;
/** A log of fewer bytes may be nothing but bookkeeping, so the prompt history is asked too. */
const SURELY_A_CONVERSATION = 16 * 1024;

interface Listed {
  readonly name: string;
  readonly path: string;
  readonly files: SessionFiles;
}

export function discoverRoot(root: string): Found[] {
  const report = new ReadReport();
  const logged = new Set<string>();
  const units = projectFolders(root, report)
    .flatMap((project) => sessionsIn(project, report))
    .flatMap((session) => {
      const { id, log } = session.files;
      if (id !== null && log && log.size >= SURELY_A_CONVERSATION) logged.add(id);
      return unitOf(root, session);
    });
  const isHome = basename(root) !== 'projects' && !PROJECT_NAME.test(basename(root));
  return withRootUnits([[root, report]], isHome ? [...units, ...historyOf(root, logged)] : units);
}

/** The root is the home, its `projects` folder, or one project's folder. No other folder of a home is listed. */
function projectFolders(root: string, report: ReadReport): Pick<Child, 'name' | 'path'>[] {
  const children = foldersIn(root, report);
  const projects = children.find(({ name }) => name === 'projects');
  if (projects) return foldersIn(projects.path, report);
  if (basename(root) === 'projects') return children;
  return [{ name: basename(root), path: root }, ...children].filter(({ name }) => PROJECT_NAME.test(name));
}

function sessionsIn(project: Pick<Child, 'name' | 'path'>, report: ReadReport): Listed[] {
  const children = listFolder(project.path, report);
  const names = new Set(children.map(({ name }) => name));
  const folders = new Map(children.map(({ name, path }) => [name, path]));
  return children.flatMap((child) => {
    const unit = (files: SessionFiles): Listed[] => [
      { name: `${project.name}/${child.name}`, path: child.path, files },
    ];
    // Claude Code's clean-up can delete a log and leave its sub-agents.
    if (child.isFolder && names.has(child.name + LOG)) return [];
    if (child.isFolder) return unit({ id: child.name, log: null, ...folderFiles(child.path, report) });
    if (isSubagentLog(child)) return unit({ id: null, log: null, subagents: [subagentOf(child)], sideCalls: null });
    if (!child.name.endsWith(LOG)) return [];
    const id = child.name.slice(0, -LOG.length);
    return unit({ id, log: fileState(child.path), ...folderFiles(folders.get(id), report) });
  });
}

function folderFiles(folder: string | undefined, report: ReadReport): Pick<SessionFiles, 'subagents' | 'sideCalls'> {
  if (folder === undefined) return { subagents: [], sideCalls: null };
  const files = filesBelow(childPath(folder, 'subagents'), SUBAGENT_DEPTH, report);
  const paths = new Map(files.map(({ name, path }) => [name, path]));
  const named = (name: string): FileState | null => {
    const path = paths.get(name);
    return path === undefined ? null : fileState(path);
  };
  return {
    subagents: files.filter(isSubagentLog).map((file) => subagentOf(file, named)),
    sideCalls: named('calls.jsonl.record'),
  };
}

function filesBelow(folder: string, depth: number, report: ReadReport): Child[] {
  if (depth === 0) return [];
  return listFolder(folder, report).flatMap((child) =>
    child.isFolder ? filesBelow(child.path, depth - 1, report) : child,
  );
}

function isSubagentLog({ name }: Child): boolean {
  return name.startsWith('agent-') && name.endsWith(LOG);
}

function subagentOf(file: Child, neighbour?: (name: string) => FileState | null): SubagentFiles {
  const name = file.name.slice(0, -LOG.length);
  return { name, log: fileState(file.path), meta: neighbour?.(`${name}.meta.json`) ?? null };
}

function unitOf(root: string, { name, path, files: session }: Listed): Found[] {
  const files = [session.log, session.sideCalls, ...session.subagents.flatMap(({ log, meta }) => [log, meta])].filter(
    (file): file is FileState => file?.exists === true,
  );
  if (files.length === 0) return [];
  return [{ root, path, name, ...measured(files), read: (report) => readSession(session, report) }];
}
