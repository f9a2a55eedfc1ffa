// A scheduler and an agent's hooks and servers lack the shell's variables, and may be set up before or after the model.
// So `install` notes a folder that only a variable leads to, in a file that no variable moves. The note is not kept
// beside the archive, since it names code to run, and an archive's folder may be someone else's.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { systemCode } from '../../pipeline/errors.js';
import { renameFileSync } from '../../pipeline/paths/rename-file.js';
import { absolutePath } from '../../pipeline/paths/typed-paths.js';
import { ownFolder } from '../../search/meaning/model-state.js';
import { fieldsOf, textOf } from '../../sources/io/fields.js';
import { configFolder } from '../../sources/system-folders.js';
import { PLATFORM_FOLDERS } from './folders.js';

export const usualModelsFolder = (): string => join(PLATFORM_FOLDERS.data, 'models');

/** `configured` is the config file's choice. */
export function modelsFolder(archive: string, configured: string | undefined): string {
  const named = process.env.DEJA_ETL_MODELS;
  if (named) return absolutePath(named);
  if (configured) return configured;
  const noted = textOf(readNotes()[archive]);
  return noted && existsSync(ownFolder(noted)) ? noted : usualModelsFolder();
}

/** Brings the note of this archive up to date, and drops those that lead to no model. */
export function noteModelsFolder(
  { db, modelsDir }: { db: string; modelsDir: string },
  warn: (line: string) => void,
): void {
  const before = readNotes();
  const notes = { ...before };
  const isPlain = modelsDir === usualModelsFolder() && !process.env.XDG_DATA_HOME;
  if (existsSync(ownFolder(modelsDir))) notes[db] = isPlain ? undefined : modelsDir;
  const live = Object.entries(notes).filter(
    ([, folder]) => typeof folder === 'string' && existsSync(ownFolder(folder)),
  );
  if (JSON.stringify(live) === JSON.stringify(Object.entries(before))) return;
  try {
    writeNotes(live);
  } catch (error) {
    if (!systemCode(error)) throw error;
    warn(
      `Cannot write ${notesPath()} (${systemCode(error)}). For agents to find the model, set "modelsDir" in the config file.`,
    );
  }
}

function writeNotes(live: readonly [archive: string, folder: unknown][]): void {
  const path = notesPath();
  if (live.length === 0) {
    rmSync(path, { force: true });
    return;
  }
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(`${path}.new`, `${JSON.stringify(Object.fromEntries(live), null, 2)}\n`, { mode: 0o600 });
  renameFileSync(`${path}.new`, path);
}

function notesPath(): string {
  const home = homedir();
  const folder = configFolder({ home, accountHome: home, platform: process.platform, variables: {} });
  return join(folder, 'deja-etl', 'models.json');
}

/** Folders by archive. A file that is damaged is written anew by the next `install`. */
function readNotes(): Record<string, unknown> {
  const path = notesPath();
  try {
    return existsSync(path) ? fieldsOf(JSON.parse(readFileSync(path, 'utf8'))) : {};
  } catch {
    return {};
  }
}
