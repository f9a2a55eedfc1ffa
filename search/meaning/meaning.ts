// What a search needs of meaning. It is loaded only where the model is installed.

import type { Database } from '../../sinks/duckdb/engine.js';
import type { Corpus } from '../index/corpus.js';
import type { SearchMatch } from '../match.js';
import type { Query } from '../text/parse-query.js';
import { type Embedder, loadEmbedder, ModelError } from './embedder.js';
import { type ByWords, type Fusion, fuse } from './fusion.js';
import { damageAdvice, MODEL_ID } from './model-state.js';
import { readNearestMatches } from './nearest-matches.js';
import { nearnessOf, type Place } from './nearness.js';
import { loadPassages, type PassageTable } from './store/read-vectors.js';
import { meanOf, withoutSlips, wordingsOf } from './subject.js';

export interface Meaning {
  /** Undefined if meaning has nothing to say of the query. `corrected` is its text as search would spell it. */
  join(corpus: Corpus, query: Query, corrected: string, byWords: ByWords, limit: number): Promise<Fusion | undefined>;
  readMatches(places: ReadonlyMap<number, Place>): Promise<Map<number, SearchMatch>>;
}

/** By folder. The viewer and the MCP server open the archive again and again, and load the model once. */
const embedders = new Map<string, Promise<Embedder>>();

/** Reads the vectors and loads the model. Undefined if the model does not load. */
export async function openMeaning(
  db: Database,
  modelsDir: string,
  warn?: (sentence: string) => void,
): Promise<Meaning | undefined> {
  const [table, embedder] = await Promise.all([loadPassages(db, MODEL_ID), embedderIn(modelsDir, warn)]);
  return embedder && meaningOf(db, table, embedder, (cause) => warn?.(damageAdvice(modelsDir, cause)));
}

export function meaningOf(
  db: Database,
  table: PassageTable,
  embedder: Pick<Embedder, 'embed' | 'knownShare'>,
  onDamage: (cause: string) => void,
): Meaning {
  return {
    async join(corpus, query, corrected, byWords, limit) {
      const text = withoutSlips(query.text, corrected, (word) => embedder.knownShare(word) === 1);
      const wordings = wordingsOf({ ...query, text });
      if (table.sessionNos.length === 0 || wordings.length === 0) return undefined;
      // A search has no time to check hashes, so a damaged model may load, and fail only here.
      const vector = await embedder.embed(wordings).then(meanOf, () => undefined);
      if (!vector?.every(Number.isFinite)) {
        onDamage('it gives no vector');
        return undefined;
      }
      const nearness = nearnessOf(corpus, table, vector);
      return nearness.size === 0 ? undefined : fuse(query, nearness, byWords, limit);
    },
    readMatches: (places) => readNearestMatches(db, places),
  };
}

async function embedderIn(modelsDir: string, warn?: (sentence: string) => void): Promise<Embedder | undefined> {
  const loading = embedders.get(modelsDir) ?? loadEmbedder(modelsDir);
  embedders.set(modelsDir, loading);
  try {
    return await loading;
  } catch (error) {
    // It may be mended by the next search.
    embedders.delete(modelsDir);
    if (!(error instanceof ModelError)) throw error;
    warn?.(error.message);
    return undefined;
  }
}
