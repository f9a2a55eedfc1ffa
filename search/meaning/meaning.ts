// What a search needs of meaning. It is loaded only where the model is installed.

import type { Database } from '../../sinks/duckdb/engine.js';
import type { Corpus } from '../index/corpus.js';
import type { SearchMatch } from '../match.js';
import type { Ranking } from '../rank/rank.js';
import type { Query } from '../text/parse-query.js';
import { type Embedder, loadEmbedder, ModelError } from './embedder.js';
import { type Fusion, fuse } from './fusion.js';
import { mayBeEnglish } from './language.js';
import { MODEL_ID } from './model-state.js';
import { readNearestMatches } from './nearest-matches.js';
import { nearnessOf, type Place } from './nearness.js';
import { loadPassages, type PassageTable } from './store/read-vectors.js';

export interface Meaning {
  /** `text` is the query with its slips corrected. Undefined if meaning has nothing to say of it. */
  join(corpus: Corpus, query: Query, text: string, byWords: ByWords): Promise<Fusion | undefined>;
  readMatches(places: ReadonlyMap<number, Place>): Promise<Map<number, SearchMatch>>;
}

type ByWords = (also: readonly number[]) => Ranking;

/** NOT, with its words or phrases. */
const RULED_OUT = /(?<!\S)NOT\s+(?:["“][^"“”]*["”]|\S+)(?:\s+OR\s+(?:["“][^"“”]*["”]|\S+))*/g;
const OPERATOR = /(?<!\S)OR(?!\S)|["“”*]/g;

/** By folder. The viewer and the MCP server open the archive again and again, and load the model once. */
const embedders = new Map<string, Promise<Embedder>>();

/** Reads the vectors and loads the model. Undefined if the model does not load. */
export async function openMeaning(
  db: Database,
  modelsDir: string,
  warn?: (sentence: string) => void,
): Promise<Meaning | undefined> {
  const [table, embedder] = await Promise.all([loadPassages(db, MODEL_ID), embedderIn(modelsDir, warn)]);
  return embedder && meaningOf(db, table, embedder);
}

export function meaningOf(db: Database, table: PassageTable, embedder: Pick<Embedder, 'embed'>): Meaning {
  return {
    async join(corpus, query, text, byWords) {
      const subject = (query.excluded.length > 0 ? text.replace(RULED_OUT, ' ') : text).replace(OPERATOR, ' ');
      if (table.sessionNos.length === 0 || !mayBeEnglish(subject)) return undefined;
      const [vector] = await embedder.embed([subject]);
      const isQuoted = query.clauses.some(({ required }) => required);
      return fuse(nearnessOf(corpus, table, vector as Float32Array), byWords, isQuoted);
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
