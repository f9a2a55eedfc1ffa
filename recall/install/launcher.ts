import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../sources/source.js';
import { installFolder } from './folder.js';
import { NOTICE, ownFile } from './own-file.js';
import type { Launch, Piece } from './piece.js';

// nvm, fnm, Volta, mise and asdf keep a folder for each version of Node, mostly with its global packages. What links and
// shims they have follow a project's or a shell's choice, which may be too old or lack our package. So a script stands
// in for Node, and looks for both each time.

const IN_VERSIONS = /^(.+)\/v?\d+\.\d+\.\d+\/((?:installation\/)?bin\/node)$/;
const HEAD = `#!/bin/sh\n# ${NOTICE}\n`;
const LARGEST_BYTES = 262_144;

export function launcherPath(env: Environment): string {
  return join(installFolder(env), 'node');
}

/** Undefined unless this Node is one of a version manager's. */
export function launcherFor(node: string): Piece | undefined {
  const [, versions, inVersion] = IN_VERSIONS.exec(node) ?? [];
  if (!versions) return undefined;
  // Only the shell's own commands, since there may be no PATH.
  const script = `${HEAD}# Starts a script with the Node under which it was last installed, or else the newest.
# Given only the script, it says whether there is one.
# It was written for ${JSON.stringify(node)}.
versions='${versions.replaceAll("'", "'\\''")}'
wanted=$1
shift
best=0
for folder in "$versions"/*; do
  version=\${folder##*/}
  version=\${version#v}
  case $version in *[!0-9.]* | *.*.*.*) continue ;; ?*.?*.?*) ;; *) continue ;; esac
  minor=\${version#*.}
  rank=$((\${version%%.*} * 1000000 + \${minor%.*} * 1000 + \${version##*.}))
  case $wanted in "$versions"/*) script=$folder/\${wanted#"$versions"/*/} ;; *) script=$wanted ;; esac
  [ -x "$folder/${inVersion}" ] && [ -f "$script" ] || continue
  if [ "$best" != 0 ] && [ ! "$script" -nt "$found_script" ]; then
    if [ "$script" -ot "$found_script" ] || [ "$rank" -lt "$best" ]; then continue; fi
  fi
  best=$rank found_node=$folder/${inVersion} found_script=$script
done
if [ "$best" = 0 ]; then
  printf 'No Node in %s has deja-etl. Install it again, and run: deja-etl doctor\\n' "$versions" >&2
  exit 127
fi
[ $# = 0 ] || exec "$found_node" "$found_script" "$@"
`;
  return ownFile('launcher', script);
}

/** Which of a launch's programs cannot be found. */
export function lostPrograms({ node, bin }: Partial<Launch>): ('node' | 'bin')[] {
  const isGone = (path: string | undefined): boolean => path !== undefined && !existsSync(path);
  if (node && bin && isLauncher(node)) {
    if (spawnSync(node, [bin]).status === 0) return [];
    return [isGone(bin) ? 'bin' : 'node'];
  }
  return (['node', 'bin'] as const).filter((key) => isGone({ node, bin }[key]));
}

function isLauncher(path: string): boolean {
  if (!existsSync(path)) return false;
  const stats = statSync(path);
  return stats.isFile() && stats.size < LARGEST_BYTES && readFileSync(path, 'utf8').startsWith(HEAD);
}
