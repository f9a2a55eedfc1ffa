import { UserError } from '../../pipeline/errors.js';
import type { Homes } from './homes.js';
import { presentHookEntries } from './hook-entries.js';
import { inspectWiring } from './inspect.js';
import type { InstallOptions, Piece } from './piece.js';
import { readSettingsFile, type SettingsFile } from './settings-file.js';
import { type Place, placesOf, type Target } from './targets.js';

/** What will happen to one file. Making a plan writes nothing; `applyPlan` does. */
export interface Change extends Place {
  readonly action: 'create' | 'update' | 'delete' | 'none';
  readonly before: SettingsFile;
  readonly after: string;
}

export function planInstall(target: Target, homes: Homes, options: InstallOptions): Change[] {
  const places = [...placesOf(target, homes), ...(target === 'junie' ? earlierHooks(homes) : [])];
  return plan(places, (piece, text) => piece.add(text, options));
}

/** Hooks left by `junie-auto` follow the server, or the two would start different programs on different archives. */
function earlierHooks(homes: Homes): Place[] {
  return inspectWiring(homes)
    .filter(({ target, piece }) => target === 'junie-auto' && piece === 'hooks')
    .map(({ path }) => ({ piece: presentHookEntries, path }));
}

/** Either name for Junie removes the hooks too: nobody who uninstalls expects them to keep firing. */
export function planUninstall(target: Target, homes: Homes): Change[] {
  return plan(placesOf(target === 'junie' ? 'junie-auto' : target, homes), (piece, text) => piece.remove(text));
}

/** Names every file that is in the way at once, so that one round of mending is enough. */
function plan(places: readonly Place[], edit: (piece: Piece, text: string) => string): Change[] {
  const changes: Change[] = [];
  const obstacles: string[] = [];
  for (const { piece, path } of places) {
    try {
      const before = readSettingsFile(path);
      // Two paths can be links to one file. The later edit then builds on the earlier.
      const text = changes.findLast((change) => change.before.realPath === before.realPath)?.after ?? before.text;
      const after = edit(piece, text);
      changes.push({ piece, path, before, after, action: after === text ? 'none' : actionFor(piece, before, after) });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      obstacles.push(`${path} ${error.message}`);
    }
  }
  if (obstacles.length > 0) throw new UserError([...obstacles, 'Nothing was written.'].join('\n'));
  return changes;
}

function actionFor(piece: Piece, before: SettingsFile, after: string): Change['action'] {
  if (!before.stats) return 'create';
  // A linked rules file is the person's even when it is empty.
  return after === '' && !(piece.name === 'rules' && before.isLink) ? 'delete' : 'update';
}
