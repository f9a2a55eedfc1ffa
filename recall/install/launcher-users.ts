import { UserError } from '../../pipeline/errors.js';
import type { Environment } from '../../sources/source.js';
import { launcherPath } from './launcher.js';
import { ownFile } from './own-file.js';
import type { Placement } from './piece.js';
import { type Change, planUninstall } from './plan.js';
import { recordPath } from './schedule/record.js';
import { readSettingsFile } from './settings-file.js';
import { placesOf, TARGETS } from './targets.js';

// All targets share one launcher. It lists the files that name it, because an agent can have several homes, and a
// command sees only the one that its variables point to.

const NOTE = '# Named in ';
/** The end of the launcher's path, which reads the same however a file quotes the rest. */
const MENTION = /deja-etl\\?\/node\b/;

/** The launcher, with these places added to its list. */
export function namedIn(launcher: Placement, places: readonly Placement[]): Placement {
  const { flaws: _, ...piece } = launcher.piece;
  const add: typeof piece.add = (text, options) => {
    const paths = [...new Set([...listedIn(text), ...places.map(({ path }) => path)])].sort();
    return piece.add(text, options) + paths.map((path) => `${NOTE}${JSON.stringify(path)}\n`).join('');
  };
  return { ...launcher, piece: { ...piece, add } };
}

/** Adds the launcher's removal to a plan after which nothing names it. */
export function withUnusedLauncher(plan: readonly Change[], env: Environment): Change[] {
  const path = launcherPath(env);
  const text = textAt(path);
  if (!text) return [...plan];
  const inSight = TARGETS.flatMap((target) => placesOf(target, env).map((place) => place.path));
  if ([recordPath(env), ...inSight, ...listedIn(text)].some((user) => mayName(user, plan))) return [...plan];
  return [...plan, ...planUninstall([{ piece: ownFile('launcher', text), path }])];
}

function listedIn(launcher: string): string[] {
  return launcher.split('\n').flatMap((line) => {
    try {
      return line.startsWith(NOTE) ? String(JSON.parse(line.slice(NOTE.length))) : [];
    } catch {
      return [];
    }
  });
}

/** Once the plan is applied. A file that cannot be read may. */
function mayName(path: string, plan: readonly Change[]): boolean {
  const text = textAt(path, plan);
  return text === undefined || MENTION.test(text);
}

function textAt(path: string, plan: readonly Change[] = []): string | undefined {
  try {
    const { realPath, text } = readSettingsFile(path);
    return plan.findLast(({ before }) => before.realPath === realPath)?.after ?? text;
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
