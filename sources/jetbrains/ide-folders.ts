import { basename, dirname, join } from 'node:path';
import { ReadReport } from '../../pipeline/read-report.js';
import { type Child, foldersIn } from '../io/files.js';
import type { Environment } from '../source.js';
import { configFolder } from '../system-folders.js';

export const WORKSPACES = 'workspace';
export const TASK_LOGS = 'aia-task-history';

/** Android Studio keeps the same files under this vendor's name, beside Chrome and others that are not read. */
const GOOGLE = 'Google';
/** A Gateway backend has a folder for each project below this one. */
const GATEWAY = /^RemoteDev-/;

/** The config roots of the IDEs on this machine. An IDE installed as a Flatpak has one of its own. */
export function configRoots(env: Environment): string[] {
  const apps = env.platform === 'linux' ? foldersIn(join(env.home, '.var', 'app'), new ReadReport()) : [];
  const flatpaks = apps.flatMap(({ name, path }) => {
    if (name.startsWith('com.jetbrains.')) return join(path, 'config', 'JetBrains');
    return name.startsWith('com.google.AndroidStudio') ? join(path, 'config', GOOGLE) : [];
  });
  return [join(configFolder(env), 'JetBrains'), join(configFolder(env), GOOGLE), ...flatpaks];
}

/** The settings folders under a root, each with the name of its IDE, such as `PyCharm2025.2` or `RemoteDev-PY`. */
export function ideFolders(root: string, report: ReadReport): Pick<Child, 'name' | 'path'>[] {
  const rootName = basename(root);
  const children = foldersIn(root, report).filter(
    ({ name }) => rootName !== GOOGLE || name.startsWith('AndroidStudio'),
  );
  const paths = children.flatMap((child) =>
    GATEWAY.test(child.name) ? [child, ...foldersIn(child.path, report)] : [child],
  );
  // A backup often holds one IDE's folder and not the root above it.
  const isIde = children.some(({ name }) => name === WORKSPACES || name === TASK_LOGS);
  return (isIde ? [{ name: rootName, path: root }, ...paths] : paths).map(({ name, path }) => {
    const parent = basename(dirname(path));
    return { name: GATEWAY.test(parent) ? parent : name, path };
  });
}
