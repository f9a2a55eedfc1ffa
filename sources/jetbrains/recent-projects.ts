import { join, posix } from 'node:path';
import type { Findings } from '../../pipeline/findings.js';
import { fileState } from '../files.js';
import { expandMacros } from './macros.js';
import { readXmlFile } from './xml-file.js';
import { descendants, parseElement } from './xml-tree.js';

const LISTS = ['recentProjects.xml', 'recentSolutions.xml'];
/** Rider lists a solution or project file where other IDEs list the folder. */
const SOLUTION_FILE = /\.(?:sln[xf]?|[cf]sproj|vbproj|uproject)$/i;

/** The project folder of each workspace id that this IDE lists. */
export function readRecentProjects(ideFolder: string, home: string, findings: Findings): Map<string, string> {
  const projects = new Map<string, string>();
  for (const name of LISTS) {
    const file = fileState(join(ideFolder, 'options', name));
    const text = readXmlFile(file, 'application', 'projectWorkspaceId', findings);
    if (text === null) continue;
    for (const entry of descendants(parseElement({ text, line: 1 }, file.path, findings), 'entry')) {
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
