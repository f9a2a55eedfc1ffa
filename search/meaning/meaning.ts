// What a search needs of meaning. It is loaded only where the model is installed.

import type { Database } from '../../sinks/duckdb/engine.js';
import type { Corpus } from '../index/corpus.js';
import { fieldOf } from '../index/documents.js';
import type { Excerpt } from '../rank/excerpts.js';
import type { Query } from '../text/parse-query.js';
import { type Embedder, loadEmbedder, ModelError } from './embedder.js';
import { type ByWords, type Fusion, fuse } from './fusion.js';
import { damageAdvice, MODEL_ID } from './model-state.js';
import { type Nearness, nearnessOf, type Place } from './nearness.js';
import { cutMessage } from './passages.js';
import { loadPassages, type PassageTable } from './store/read-vectors.js';
import { meanOf, seemsSpeltRight, withoutSlips, wordingsOf } from './subject.js';

/** Undefined if meaning has nothing to say of the query. `corrected` is its text as search would spell it. */
type Join = (corrected: string, byWords: ByWords, limit: number) => Promise<Fusion | undefined>;

export interface Meaning {
  /** Does what need not wait for the words to be looked up, and gives the rest. */
  begin(corpus: Corpus, query: Query): Promise<Join>;
  /** What shows a session's passage. No text is stored with the vectors, so it is cut again. */
  excerptAt(sessionNo: number, place: Place): Excerpt;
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
  return embedder && meaningOf(table, embedder, (cause) => warn?.(damageAdvice(modelsDir, cause)));
}

export function meaningOf(
  table: PassageTable,
  embedder: Pick<Embedder, 'embed' | 'knownShare'>,
  onDamage: (cause: string) => void,
): Meaning {
  const knows = (word: string): boolean => embedder.knownShare(word) === 1;
  const measure = async (corpus: Corpus, query: Query): Promise<Map<number, Nearness> | undefined> => {
    const wordings = wordingsOf(query);
    if (table.sessionNos.length === 0 || wordings.length === 0) return undefined;
    // A search has no time to check hashes, so a damaged model may load, and fail only here.
    const vector = await embedder.embed(wordings).then(meanOf, () => undefined);
    if (vector?.every(Number.isFinite)) return nearnessOf(corpus, table, vector);
    onDamage('it gives no vector');
    return undefined;
  };
  return {
    async begin(corpus, query) {
      const isEarly = seemsSpeltRight(query.text, knows);
      const early = isEarly ? await measure(corpus, query) : undefined;
      return async (corrected, byWords, limit) => {
        const text = withoutSlips(query.text, corrected, knows);
        const nearness = isEarly && text === query.text ? early : await measure(corpus, { ...query, text });
        return nearness?.size ? fuse(query, nearness, byWords, limit) : undefined;
      };
    },
    excerptAt(sessionNo, { seq, part }) {
      return { sessionNo, seq, field: fieldOf('prompt'), marks: [], pieceOf: (text) => cutMessage(text)[part] ?? text };
    },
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
