import { UserError } from '../../pipeline/errors.js';
import type { InstallOptions, Piece, Placement } from './piece.js';
import { readPlacement, readSettingsFile, type SettingsFile } from './settings-file.js';

/** What will happen to one file. Making a plan writes nothing; `applyPlan` does. */
export interface Change extends Placement {
  readonly action: 'create' | 'update' | 'delete' | 'none';
  readonly before: SettingsFile;
  readonly after: string;
}

export function planInstall(places: readonly Placement[], options: InstallOptions): Change[] {
  const wanted = places.filter((place) => !place.repairOnly || readPlacement(place).launches);
  return plan(wanted, ({ piece }, text) => piece.add(text, options));
}

export function planUninstall(places: readonly Placement[]): Change[] {
  return plan(places, ({ piece }, text) => piece.remove(text));
}

/** Takes back a plan that was applied. */
export function planUndo(applied: readonly Change[]): Change[] {
  return plan(applied, ({ before }) => before.text);
}

/** Names every file that is in the way at once, so that one round of mending is enough. */
function plan<Where extends Placement>(
  places: readonly Where[],
  edit: (place: Where, text: string) => string,
): Change[] {
  const changes: Change[] = [];
  const obstacles: string[] = [];
  for (const place of places) {
    const { piece, path } = place;
    try {
      const before = readSettingsFile(path);
      // Two paths can be links to one file. The later edit then builds on the earlier.
      const text = changes.findLast((change) => change.before.realPath === before.realPath)?.after ?? before.text;
      const after = edit(place, text);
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
  // A link to a file that we only added to is the person's, even when that file is empty.
  return after === '' && (piece.owns || !before.isLink) ? 'delete' : 'update';
}
