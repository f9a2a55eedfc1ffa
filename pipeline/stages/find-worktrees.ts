import type { Draft, Session } from '../model.js';
import type { Reading, Stage } from '../ports.js';
import type { ProjectFinder } from '../projects/project-finder.js';
import { eachSession } from './each-session.js';

/** Has the finder look at each session's folder. It precedes redaction, which can change the path. */
export function findWorktrees(projects: ProjectFinder): Stage<Reading, Reading> {
  return eachSession((session: Session<Draft>) => {
    if (session.facts.projectDir) projects.lookAt(session.facts.projectDir.value);
    return session;
  });
}
