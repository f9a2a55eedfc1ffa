import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { ModelSource } from '../../library/write/embed.js';
import { loadPassages } from '../../search/meaning/store/read-vectors.js';
import type { World } from './world.js';

/** A model that knows no meaning: a text's vector is its hash, so it is near only itself. */
export class HashModel implements ModelSource {
  readonly texts: string[] = [];
  loads = 0;
  /** Awaited before each batch, with the number of texts so far. */
  before: (texts: number) => unknown = () => {};

  constructor(readonly id = 'hash') {}

  async load() {
    this.loads++;
    return {
      embed: async (texts: readonly string[]) => {
        await this.before(this.texts.length);
        this.texts.push(...texts);
        return texts.map(hashVector);
      },
    };
  }
}

export function hashVector(text: string): Float32Array {
  const values = Float32Array.from(createHash('sha512').update(text).digest(), (byte) => byte - 127.5);
  const length = Math.hypot(...values);
  return values.map((value) => value / length);
}

/** The session and `seq` of each passage that has the vector of this text. */
export function placesOf(world: World, text: string): Promise<string[]> {
  return world.open(async (db) => {
    const { sessionNos, firstPassages, seq, cosines } = await loadPassages(db, 'hash');
    const heads = await db.rows<{ no: number; id: string }>(
      'SELECT session_no AS no, native_id AS id FROM _etl.sessions',
    );
    const idOf = (passage: number) => {
      const no = sessionNos[firstPassages.findLastIndex((first) => first <= passage)];
      return heads.find((head) => head.no === no)?.id;
    };
    return [...cosines(hashVector(text))].flatMap((cosine, n) => (cosine > 0.99 ? `${idOf(n)}#${seq[n]}` : [])).sort();
  });
}

/** Whether any file in or under the archive's folder has these bytes. */
export function bytesOnDisk(world: World, bytes: ArrayBufferView): boolean {
  const wanted = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  return readdirSync(dirname(world.db), { recursive: true, withFileTypes: true }).some(
    (file) => file.isFile() && readFileSync(join(file.parentPath, file.name)).includes(wanted),
  );
}
