import { IndexWriter } from '../../search/index/index-writer.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import type { Meta } from '../../sinks/duckdb/schema/meta.js';
import { type WriteResult, Writer } from '../../sinks/duckdb/write/writer.js';
import { type Derivation, staleIn } from './derivations.js';

export interface DeriveJob {
  readonly meta: Meta;
  readonly derivations: readonly Derivation[];
  readonly runId: string;
  readonly signal?: AbortSignal | undefined;
}

/**
 * Lets `work` change a snapshot of this release's format, and brings these derivations up to date.
 * The stored sessions are mended after the work, so that those which it changes are indexed only once.
 */
export async function withDerivations<Result>(
  db: Database,
  { meta, derivations, runId, signal }: DeriveJob,
  work: (writer: Writer) => Promise<Result>,
): Promise<WriteResult & { result: Result }> {
  const writer = await Writer.open(db, new IndexWriter(db, signal), runId);
  try {
    const stale = staleIn(meta, derivations);
    for (const { key, version, reset } of stale) {
      await reset?.(writer, meta[key]);
      writer.saveMeta({ [key]: version });
    }
    const result = await work(writer);
    const { sessions } = writer;
    await sessions.flush();
    const revisions = sessions.wasEmpty ? [] : stale.flatMap(({ revise }) => revise ?? []);
    if (revisions.length > 0) {
      await sessions.revise('all', (session) => revisions.reduce((mended, revise) => revise(mended), session), signal);
    }
    // What an erased session held is no longer known, so anything may have depended on it.
    for (const one of derivations) await one.update?.(writer, stale.includes(one) || sessions.erasedAny);
    return { ...(await writer.finish()), result };
  } finally {
    await writer.close();
  }
}
