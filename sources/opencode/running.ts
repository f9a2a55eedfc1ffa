import type { Batch, Found } from '../../pipeline/ports.js';
import { ReadReport } from '../../pipeline/read-report.js';

/** One session of these stores. The others are listed, and not read. */
export async function* readOne(stores: readonly Found[], id: string | null): AsyncIterable<Batch> {
  const report = new ReadReport();
  for (const { parts } of stores) {
    for await (const part of parts?.(report) ?? []) if (part.name.endsWith(`/${id}`)) yield* part.read(report);
  }
}
