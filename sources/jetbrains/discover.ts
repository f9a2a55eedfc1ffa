import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import type { Facts } from '../../pipeline/model.js';
import type { Found } from '../../pipeline/ports.js';
import { ReadReport } from '../../pipeline/read-report.js';
import { claims } from '../decoders/claim.js';
import { fileState, listFolder, measured, withRootUnits } from '../io/files.js';
import { readXmlFile } from '../io/xml-file.js';
import { ideFolders, TASK_LOGS, WORKSPACES } from './ide-folders.js';
import { FROM_ANOTHER_IDE, FROM_OWN_IDE } from './ranks.js';
import { readRecentProjects } from './recent-projects.js';
import { readTaskLog, type SourceOfAgent } from './task-log.js';
import { readWorkspace } from './workspace.js';

/** One product and version, such as `PyCharm2025.2`. */
interface Ide {
  readonly root: string;
  readonly path: string;
  readonly version: number;
  readonly facts: Facts;
  readonly projects: ReadonlyMap<string, string>;
  /** The report of its root. */
  readonly report: ReadReport;
}

export function discoverRoots(roots: readonly string[], sourceOfAgent: SourceOfAgent): Found[] {
  const home = homedir();
  const discovered = roots.map((root) => [root, new ReadReport()] as const);
  const ides = discovered.flatMap(([root, report]) => listIdes(root, home, report));
  ides.sort((a, b) => a.version - b.version);
  // A workspace file keeps its name through upgrades, and may be listed only by another version or product.
  const listed = new Map(ides.flatMap((ide) => [...ide.projects]));
  const workspaces = ides.flatMap((ide) => workspaceUnits(ide, listed, home));
  // The copies of a file are read together, and before the task logs, whose steps go between their prompts.
  workspaces.sort((a, b) => Number(basename(a.path) > basename(b.path)) - Number(basename(a.path) < basename(b.path)));
  const projects = [...new Set(ides.flatMap((ide) => [...ide.projects.values()]))].sort();
  const logs = ides.flatMap((ide) => taskLogUnits(ide, projects, sourceOfAgent));
  return withRootUnits(discovered, [...workspaces, ...logs]);
}

function listIdes(root: string, home: string, report: ReadReport): Ide[] {
  return ideFolders(root, report).map(({ name, path }) => {
    const [, year = 0, release = 0] = /(\d{4})\.(\d+)/.exec(name) ?? [];
    const version = Number(year) * 100 + Number(release);
    const projects = readRecentProjects(path, home, report);
    return { root, path, version, facts: claims([version], { ide: name }), projects, report };
  });
}

function workspaceUnits(ide: Ide, listed: ReadonlyMap<string, string>, home: string): Found[] {
  const files = listFolder(join(ide.path, WORKSPACES), ide.report).filter(({ name }) => name.endsWith('.xml'));
  return files.map(({ name, path }): Found => {
    const id = basename(name, '.xml');
    const own = ide.projects.get(id);
    const project = claims([own ? FROM_OWN_IDE : FROM_ANOTHER_IDE, ide.version], { projectDir: own ?? listed.get(id) });
    const file = fileState(path);
    const workspace = { file, facts: { ...ide.facts, ...project }, version: ide.version, home };
    return { root: ide.root, path, ...measured([file], project), read: (report) => readWorkspace(workspace, report) };
  });
}

/** The files' own units report the damage. */
function hasCutWorkspace(ide: Ide): boolean {
  const report = new ReadReport();
  for (const { name, path } of listFolder(join(ide.path, WORKSPACES), report)) {
    if (name.endsWith('.xml')) readXmlFile(fileState(path), 'project', 'SerializedChat', report);
  }
  return report.projectUnread || report.problems.length > 0;
}

function taskLogUnits(ide: Ide, projects: readonly string[], sourceOfAgent: SourceOfAgent): Found[] {
  // A log is read again when its own IDE lists other projects, since one of them may be the log's.
  const listed = [...new Set(ide.projects.values())].sort().join('\n');
  const folder = join(ide.path, TASK_LOGS);
  const uids = listFolder(folder, ide.report).flatMap(
    ({ name }) => /^(.+)\.(?:events|agentsession)$/.exec(name)?.[1] ?? [],
  );
  let lacksChats: boolean | undefined;
  const mayLackChat = (): boolean => (lacksChats ??= hasCutWorkspace(ide));
  return [...new Set(uids)].map((uid): Found => {
    const events = fileState(join(folder, `${uid}.events`));
    const pointer = fileState(join(folder, `${uid}.agentsession`));
    const log = { uid, events, pointer, facts: ide.facts, projects, sourceOfAgent, mayLackChat };
    const read = (report: ReadReport) => readTaskLog(log, report);
    return { root: ide.root, path: events.path, ...measured([events, pointer], listed), read };
  });
}
