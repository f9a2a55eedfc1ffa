import { afterAll, beforeAll } from 'vitest';
import * as s from '../../fixtures/stores.js';
import { Database } from '../../sinks/duckdb/engine.js';
import { World } from './world.js';

/** A step of a made-up session, which is given its id. A string is a prompt. */
export type Beat = string | ((id: string) => s.LogEvent);

export const ran =
  (command: string, exitCode: number | null = 0, output = '', rest: s.Fields = {}): Beat =>
  (id) =>
    s.terminal(id, command, {
      ...(exitCode === null ? {} : { exitCode }),
      ...(exitCode ? { status: 'FAILED' } : {}),
      output,
      ...rest,
    });
export const edited =
  (path: string, rest: s.Fields = {}): Beat =>
  (id) => ({ ...s.changed(id, s.change(path, 'old\n', `new ${id}\n`)), ...rest });
export const read =
  (path: string): Beat =>
  (id) =>
    s.viewed(id, path);
export const said =
  (text: string): Beat =>
  (id) =>
    s.result(id, text);

export interface History {
  readonly world: World;
  readonly db: Database;
}

/**
 * One archive for the tests of a file. A key is a session's id, or `id@folder` for a project other than `/src/shop`.
 * Each session starts a day after the one before.
 */
export function useHistory(
  sessions: Readonly<Record<string, readonly Beat[]>>,
  more?: (world: World) => void,
): History {
  const world = new World();
  let db: Database;
  beforeAll(async () => {
    const index = Object.entries(sessions).map(([key, beats], day) => {
      const [id = key, folder = '/src/shop'] = key.split('@');
      const events = beats.map((beat, n) =>
        typeof beat === 'string' ? s.prompt(`p${n}`, beat) : s.live(beat(`s${n}`)),
      );
      world.junie(id, events, s.T0 + day * 86_400_000);
      return s.indexRow(id, folder);
    });
    world.write('junie/index.jsonl', s.jsonl(index));
    more?.(world);
    await world.run();
    db = await Database.open(world.db, { access_mode: 'READ_ONLY' });
  });
  afterAll(() => {
    db?.close();
    world.dispose();
  });
  return {
    world,
    get db() {
      return db;
    },
  };
}
