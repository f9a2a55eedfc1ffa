import { basename } from 'node:path';
import { groupBy } from '../../pipeline/lists.js';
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

const SET_ASIDE = /^([^.]+)\.(?:orphaned-.*\.jsonl|jsonl\.superseded-.*)$/;
/** The folder also holds images and documents. */
const SAVED_OUTPUT = /\.(?:txt|json)$/;
export const NO_FILES: SessionFiles = {
  id: null,
  log: null,
  setAside: [],
  subagents: [],
  sideCalls: null,
  savedOutputs: new Map(),
};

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
  const listed = ({ name, path }: Child, files: SessionFiles): Listed[] => [
    { name: `${project.name}/${name}`, path, files },
  ];
  return [...groupBy(listFolder(project.path, report), sessionIdOf)].flatMap(([id, children]) => {
    if (id === null) {
      const alone = (child: Child): SessionFiles => ({ ...NO_FILES, subagents: [subagentOf(child)] });
      return children.filter(isSubagentLog).flatMap((child) => listed(child, alone(child)));
    }
    const folder = children.find(({ name }) => name === id);
    const log = children.find(({ name }) => name === id + LOG);
    const setAside = children.filter((child) => child !== folder && child !== log);
    // Claude Code's clean-up can delete a log and leave its sub-agents.
    return listed(log ?? setAside[0] ?? children[0], {
      ...(folder ? folderFiles(folder.path, report) : NO_FILES),
      id,
      log: log ? fileState(log.path) : null,
      setAside: setAside.sort((a, b) => setAsideAt(a) - setAsideAt(b)).map(({ path }) => fileState(path)),
    });
  });
}

/** The session that a file or folder is named after. */
function sessionIdOf(child: Child): string | null {
  const { name, isFolder } = child;
  if (isFolder && !name.endsWith(LOG)) return name;
  if (isSubagentLog(child)) return null;
  return SET_ASIDE.exec(name)?.[1] ?? (name.endsWith(LOG) ? name.slice(0, -LOG.length) : null);
}

function setAsideAt({ name }: Child): number {
  return Number(/\.(?:orphaned|superseded)-(\d+)/.exec(name)?.[1] ?? 0);
}

function folderFiles(folder: string, report: ReadReport): SessionFiles {
  const files = filesBelow(childPath(folder, 'subagents'), SUBAGENT_DEPTH, report);
  const paths = new Map(files.map(({ name, path }) => [name, path]));
  const named = (name: string): FileState | null => {
    const path = paths.get(name);
    return path === undefined ? null : fileState(path);
  };
  const saved = ownChildren(folder, report)
    .filter(({ name, isFolder }) => isFolder && name === 'tool-results')
    .flatMap(({ path }) => ownChildren(path, report))
    .filter(({ name, isFolder }) => !isFolder && SAVED_OUTPUT.test(name));
  return {
    ...NO_FILES,
    subagents: files.filter(isSubagentLog).map((file) => subagentOf(file, named)),
    sideCalls: named('calls.jsonl.record'),
    savedOutputs: new Map(saved.map(({ name, path }) => [name, fileState(path)])),
  };
}

/** Leaves out links. A saved output is archived as it is, so one could bring any file into the archive. */
function ownChildren(folder: string, report: ReadReport): Child[] {
  return listFolder(folder, report).filter(({ name, path }) => path === childPath(folder, name));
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
  return {
    agentId: name.slice('agent-'.length),
    log: fileState(file.path),
    meta: neighbour?.(`${name}.meta.json`) ?? null,
  };
}

function unitOf(root: string, { name, path, files: session }: Listed): Found[] {
  const logs = [
    session.log,
    ...session.setAside,
    session.sideCalls,
    ...session.subagents.flatMap(({ log, meta }) => [log, meta]),
  ].filter((file): file is FileState => file?.exists === true);
  if (logs.length === 0) return [];
  const files = [...logs, ...session.savedOutputs.values()];
  return [{ root, path, name, ...measured(files), read: (report) => readSession(session, report) }];
}
