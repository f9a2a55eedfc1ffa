import { randomUUID } from 'node:crypto';
import {
  closeSync,
  existsSync,
  fchmodSync,
  fchownSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf, systemCode, UserError } from '../../pipeline/errors.js';
import { renameFileSync } from '../../pipeline/paths/rename-file.js';
import type { Change } from './plan.js';
import { readSettingsFile } from './settings-file.js';

const DRAFT = '.deja-etl-';

/**
 * Writes every new text beside its file, and only then renames them all into place. A full disk or a
 * read-only folder therefore changes nothing, and a crash leaves each file either old or new.
 */
export function applyPlan(plan: readonly Change[]): void {
  for (const { before } of plan) ignoringSystemErrors(() => removeDrafts(before.realPath));
  const changes = plan.filter(({ action }) => action !== 'none');
  const staged = new Map<Change, string>();
  const newFolders: string[] = [];
  const done: string[] = [];

  const forEachChange = (step: (change: Change) => void): void => {
    for (const change of changes) {
      try {
        step(change);
      } catch (error) {
        for (const temporary of staged.values()) ignoringSystemErrors(() => rmSync(temporary));
        for (const folder of newFolders.toReversed()) ignoringSystemErrors(() => rmdirSync(folder));
        if (!(error instanceof UserError || systemCode(error))) throw error;
        const cause = error instanceof UserError ? error.message : `cannot be written (${messageOf(error)}).`;
        const outcome = done.length > 0 ? `Already changed: ${done.join(', ')}.` : 'Nothing was written.';
        throw new UserError(`${change.path} ${cause}\n${outcome}`);
      }
    }
  };

  forEachChange((change) => {
    if (change.action === 'delete') return;
    const temporary = `${change.before.realPath}${DRAFT}${randomUUID()}.tmp`;
    staged.set(change, temporary);
    makeFolder(dirname(temporary), newFolders);
    writeWithSameMode(temporary, change);
  });
  forEachChange(({ path, before }) => {
    if (readSettingsFile(path).text !== before.text) throw new UserError('was changed by another program. Try again.');
  });
  forEachChange((change) => {
    const temporary = staged.get(change);
    if (temporary) {
      renameFileSync(temporary, change.before.realPath);
    } else {
      rmSync(change.path);
      if (change.piece.owns === 'folder') ignoringSystemErrors(() => rmdirSync(dirname(change.path)));
    }
    done.push(change.path);
  });
}

/** An install that was killed leaves its draft, which would keep a token after the person has taken it out of the file. */
function removeDrafts(path: string): void {
  const drafts = readdirSync(dirname(path)).filter((name) => name.startsWith(basename(path) + DRAFT));
  for (const name of drafts) if (name.endsWith('.tmp')) rmSync(join(dirname(path), name));
}

function makeFolder(folder: string, made: string[]): void {
  if (existsSync(folder)) return;
  makeFolder(dirname(folder), made);
  mkdirSync(folder, { recursive: true });
  made.push(folder);
}

/** The copy has the old file's owner and mode before it has any content: other servers' tokens may be in it. */
function writeWithSameMode(path: string, { piece, before: { stats, bom }, after }: Change): void {
  const openMode = piece.name === 'launcher' ? 0o755 : 0o666;
  // A new list of servers is private from the start, since the agent will put such tokens there.
  const descriptor = openSync(path, 'wx', stats || piece.name === 'server' ? 0o600 : openMode);
  try {
    if (stats) {
      const { uid, gid } = fstatSync(descriptor);
      if (uid !== stats.uid || gid !== stats.gid) fchownSync(descriptor, stats.uid, stats.gid);
      fchmodSync(descriptor, stats.mode & 0o7777);
    }
    writeFileSync(descriptor, bom + after);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** For tidying up, where a file that is already gone or a folder that is not empty is no failure. */
function ignoringSystemErrors(tidy: () => void): void {
  try {
    tidy();
  } catch (error) {
    if (!systemCode(error)) throw error;
  }
}
