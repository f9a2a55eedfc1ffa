import { existsSync, realpathSync } from 'node:fs';
import { basename, delimiter, isAbsolute, join, normalize } from 'node:path';
import { slashed } from '../../pipeline/paths/logged-paths.js';
import type { Environment } from '../../sources/source.js';
import { launcherFor, launcherPath } from './launcher.js';
import type { Launch, Placement } from './piece.js';

// Node reports its own path and a script's with every link followed. That often ends in a folder of one version,
// which the next upgrade deletes.

type Programs = Pick<Launch, 'node' | 'bin'>;

/** The links that package managers move to each new version. */
const LINKS: readonly (readonly [folder: RegExp, link: string])[] = [
  // Homebrew
  [/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/'],
  [/\/Cellar\/[^/]+\/[^/]+\/bin\//, '/bin/'],
  // snap and Scoop
  [/(\/(?:snap|apps)\/[^/]+)\/x?\d[^/]*\//, '$1/current/'],
  // A package that mise installed
  [/(\/installs\/npm-[^/]+)\/[^/]+\//, '$1/latest/'],
  // pnpm, in a project and globally
  [/(?:\/node_modules)?\/\.pnpm\/[^/]+\/node_modules\//, '/node_modules/'],
];

const OF_ONE_VERSION = /\/(?:nix|gnu)\/store\/|\/snap\/[^/]+\/x?\d+\/|\d+\.\d+\.\d+/;
/** Folders on a `PATH` that last only as long as a shell or a project. */
const PASSING = /\/(?:fnm_multishells|\.direnv|\.devbox|\.devenv|node_modules\/\.bin|run\/user)\//;
const SCRIPT = 'node_modules/deja-etl/dist/cli/main.js';

/** Paths to these programs that an upgrade leaves in place, and the files that must be written for that. */
export function lastingPrograms(programs: Programs, env: Environment): Programs & { needs: Placement[] } {
  const { bin } = programs;
  // On Windows, Node reports the link through which it was started.
  const node = PASSING.test(slashed(programs.node)) ? realpathSync(programs.node) : programs.node;
  const folders = (env.variables.PATH?.split(delimiter) ?? []).filter((folder) => isAbsolute(folder));
  const scripts = folders.map((folder) => join(folder, '..', 'lib', SCRIPT));
  const linked = managersLink(node);
  const launcher = linked || env.platform === 'win32' ? undefined : launcherFor(node);
  // A link to the version in use would lose a package that lies in Node's own folder at each switch of version.
  const besideNode = slashed(bin).startsWith(slashed(node).replace(/(?:bin\/)?[^/]+$/, ''));
  const script = managersLink(bin) ?? (launcher && besideNode ? undefined : linkAmong(scripts, bin)) ?? bin;
  if (launcher) {
    const path = launcherPath(env);
    return { node: path, bin: script, needs: [{ piece: launcher, path }] };
  }
  const nodes = folders.map((folder) => join(folder, basename(node)));
  // Nor may Node move on without a script that stays in its folder.
  const onPath = besideNode && script === bin ? undefined : linkAmong(nodes, node);
  return { node: linked ?? onPath ?? node, bin: script, needs: [] };
}

function managersLink(path: string): string | undefined {
  const links = LINKS.flatMap(([folder, link]) =>
    folder.test(slashed(path)) ? normalize(slashed(path).replace(folder, link)) : [],
  );
  // A link counts even while it leads to a newer version: this one is then about to be cleaned up.
  return links.find((link) => existsSync(link));
}

/** Such as a Nix profile, or a link made by hand. */
function linkAmong(candidates: readonly string[], path: string): string | undefined {
  if (!OF_ONE_VERSION.test(slashed(path)) || !existsSync(path)) return undefined;
  return candidates.find(
    (link) =>
      !OF_ONE_VERSION.test(slashed(link)) &&
      !PASSING.test(slashed(link)) &&
      existsSync(link) &&
      realpathSync(link) === realpathSync(path),
  );
}
