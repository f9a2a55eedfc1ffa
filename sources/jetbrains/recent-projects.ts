import { join, posix } from 'node:path';
import type { ReadReport } from '../../pipeline/read-report.js';
import { fileState } from '../io/files.js';
import { readXmlFile } from '../io/xml-file.js';
import { descendants, parseElement } from '../io/xml-tree.js';
import { expandMacros } from './macros.js';

const LISTS = ['recentProjects.xml', 'recentSolutions.xml'];
/** Rider lists a solution or project file where other IDEs list the folder. */
const SOLUTION_FILE = /\.(?:sln[xf]?|[cf]sproj|vbproj|uproject)$/i;

/** The project folder of each workspace id that this IDE lists. */
export function readRecentProjects(ideFolder: string, home: string, report: ReadReport): Map<string, string> {
  const projects = new Map<string, string>();
  for (const name of LISTS) {
    const file = fileState(join(ideFolder, 'options', name));
    const text = readXmlFile(file, 'application', 'projectWorkspaceId', report);
    if (text === null) continue;
    for (const entry of descendants(parseElement({ text, line: 1 }, file.path, report), 'entry')) {
      const [info] = descendants(entry, 'RecentProjectMetaInfo');
      const id = info?.attributes.projectWorkspaceId;
      const { key } = entry.attributes;
      if (!id || !key) continue;
      const path = expandMacros(key, { USER_HOME: home, APPLICATION_CONFIG_DIR: ideFolder });
      // A key outside the home folder can climb out of it: `$USER_HOME$/../../srv/app`.
      const tidy = path.includes('/../') ? posix.normalize(path) : path;
      projects.set(id, SOLUTION_FILE.test(tidy) ? tidy.replace(/[\\/][^\\/]*$/, '') : tidy);
    }
  }
  return projects;
}
