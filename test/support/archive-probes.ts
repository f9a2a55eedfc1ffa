import { createHash } from 'node:crypto';
import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as s from '../../fixtures/stores.js';
import { openArchive } from '../../library/archive/archive.js';
import { loadSettings } from '../../library/settings/settings.js';
import { forget } from '../../library/write/forget.js';
import { importArchive } from '../../library/write/import.js';
import { attached } from './attached.js';
import type { World } from './world.js';

/** Writes a Junie session of these prompts. */
export function say(world: World, id: string, ...texts: string[]): void {
  world.junie(
    id,
    texts.map((text, n) => s.prompt(`r${n}`, text)),
  );
}

/** Writes Junie's index: for each session its project, and perhaps its title. */
export function index(world: World, rows: Readonly<Record<string, readonly [dir: string, title?: string]>>): void {
  world.write('junie/index.jsonl', s.jsonl(Object.entries(rows).map(([id, row]) => s.indexRow(id, ...row))));
}

/** Writes a chat that was handed to the Junie session `twin`. */
export function delegate(world: World, uid: string, twin: string, text: string): void {
  const chat = s.chat(uid, [s.asked(`${uid}-1`, text)], { model: 'agent_junie' });
  world.write(`jetbrains/IDEA2026.1/workspace/${uid}.xml`, s.workspace([chat]));
  world.write(`jetbrains/IDEA2026.1/aia-task-history/${uid}.agentsession`, `acp.registry.junie:${twin}`);
}

export async function texts(world: World): Promise<unknown[]> {
  return (await world.rows('SELECT text FROM entries ORDER BY session_id, seq')).flat();
}

/** Hidden sessions too. */
export async function storedIds(world: World): Promise<unknown[]> {
  return (await world.rows('SELECT session_id FROM _etl.sessions ORDER BY 1')).flat();
}

export async function hits(world: World, query: string): Promise<string[]> {
  const archive = await openArchive(world.db);
  const result = await archive.search(query).finally(archive.close);
  return result.hits.map((hit) => hit.session_id).sort();
}

export function digest(path: string): string {
  return createHash('sha256').update(readFileSync(path)).digest('hex');
}

/** The names in the archive's folder. */
export function beside(world: World): string[] {
  return readdirSync(dirname(world.db)).sort();
}

export const TIDY = ['history.duckdb', 'history.duckdb.checked', 'history.duckdb.lock'];

/** Whether any file in the archive's folder has these bytes. Entries are compressed, so look for a title. */
export function onDisk(world: World, text: string): boolean {
  return beside(world).some((name) => readFileSync(join(dirname(world.db), name)).includes(text));
}

/** Changes the archive behind our back, as another release or program would. */
export async function tamper(world: World, sql: string): Promise<void> {
  chmodSync(world.db, 0o600);
  await attached(world.db, (db) => db.script(sql), 'READ_WRITE');
  chmodSync(world.db, 0o400);
}

export async function forgetIn(world: World, ...ids: string[]) {
  return forget(await loadSettings({ db: world.db, config: world.config }), ids);
}

export async function importInto(world: World, file: string) {
  return importArchive(await loadSettings({ db: world.db, config: world.config }), file);
}
