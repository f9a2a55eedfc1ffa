import { isDeepStrictEqual } from 'node:util';
import { admissionOf } from '../../pipeline/merge/admission.js';
import { mergeFacts } from '../../pipeline/merge/merge.js';
import { splitSessionId } from '../../pipeline/model.js';
import { listIn } from '../../sinks/duckdb/schema/meta.js';
import { type Outline, readOutlines } from '../../sinks/duckdb/write/outlines.js';
import { type NewSuppliers, resupply } from '../../sinks/duckdb/write/resupply.js';
import { type OtherArchive, transfer } from '../../sinks/duckdb/write/transfer.js';
import type { Writer } from '../../sinks/duckdb/write/writer.js';
import { staleIn } from './derivations.js';
import { type ArchiveIds, resupplied, suppliersOf } from './import-suppliers.js';
import type { WriteJob } from './writing.js';

/**
 * Deals with the sessions of an undamaged archive for which the result of the merge is known without their text, and
 * returns their numbers there. One that we hold in the same revision can only change its suppliers. One that we lack is copied, if it
 * was derived as we would derive it. What depends on other sessions, such as copies of forgotten work, is settled later.
 */
export async function takeShortcuts(
  other: OtherArchive,
  writer: Writer,
  job: WriteJob,
  ids: ArchiveIds,
): Promise<Set<number>> {
  const stale = staleIn(other.meta, job.derivations);
  if (stale.some(({ key }) => key === 'order_version')) return new Set();
  const isArchived = ({ id }: Outline): boolean => writer.sessions.standing(id) !== 'absent';
  const admitted = admittedOf(await readOutlines(other.db), isArchived, writer, job);

  const shared = admitted.filter(isArchived).map(({ id }) => id);
  const ours = new Map((await readOutlines(writer.db, shared)).map((outline) => [outline.id, outline]));
  const known = admitted.flatMap((theirs) => {
    const changes = newSuppliersOf(theirs, ours.get(theirs.id), ids);
    return changes ? { no: theirs.no, changes } : [];
  });
  await resupply(
    writer,
    known.flatMap(({ changes }) => changes),
  );

  const sessions = admitted.filter((outline) => !isArchived(outline));
  const isAlike = !stale.some(({ key, revise }) => revise || key === 'index_version');
  const suppliersFor = (list: string): string => suppliersOf(listIn(list), undefined, ids).join(' ');
  const copied = isAlike && sessions.length > 0 && (await transfer(writer, { from: other, sessions, suppliersFor }));
  return new Set([...known, ...(copied ? sessions : [])].map(({ no }) => no));
}

/** Those that nothing speaks against. The merge deals with the others. */
function admittedOf(all: readonly Outline[], isArchived: (one: Outline) => boolean, writer: Writer, job: WriteJob) {
  const forgotten = listIn(job.meta?.forgotten_sources);
  const keptOut = writer.exclusions.reasons;
  return all.filter((outline) => {
    const { id, facts } = outline;
    if (forgotten.includes(splitSessionId(id).source)) return false;
    const candidate = { session: { id, facts, entries: [] }, isArchived: isArchived(outline), projectUnread: false };
    return admissionOf(candidate, job, keptOut).verdict === 'admit' && !keptOut.has(id);
  });
}

/** Null unless that is all that their copy changes in ours. */
function newSuppliersOf(theirs: Outline, ours: Outline | undefined, ids: ArchiveIds): NewSuppliers[] | null {
  if (theirs.digest !== ours?.digest) return null;
  if (!isDeepStrictEqual(mergeFacts(ours.facts, mergeFacts(theirs.facts, ours.facts)), ours.facts)) return null;
  const listsOf = ({ suppliers }: Outline): string[][] => suppliers.map((list) => listIn(list));
  const lists = resupplied(listsOf(theirs), listsOf(ours), ids);
  const changes = lists?.map((list, n) => ({
    no: ours.no,
    before: ours.suppliers[n] as string,
    after: list.join(' '),
  }));
  return changes?.filter(({ before, after }) => before !== after) ?? null;
}
