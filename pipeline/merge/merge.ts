import { groupBy } from '../lists.js';
import type { Claim, Entry, Facts, Session } from '../model.js';
import { foldersOf, withFolders } from '../projects/folders.js';

/**
 * Merges one reading of a session into its archived copy. It is pure, and drops no entry but those that
 * the reading shows to be `repeats` of another, and the stand-ins for a log that has come.
 *
 * @param cleanUnit The unit that was just read without damage, if any: it stops supplying the entries that it lacks.
 */
export function mergeSession(archived: Session | undefined, incoming: Session, cleanUnit: string | null): Session {
  if (!archived) return { id: incoming.id, facts: incoming.facts, entries: incoming.entries };
  return {
    id: archived.id,
    facts: mergeFacts(archived.facts, incoming.facts),
    entries: withoutNeedlessStandIns(mergeEntries(archived.entries, incoming, cleanUnit)),
  };
}

/**
 * Nothing joins a line of a prompt history exactly to its prompt in the log, so a session has one or the other.
 * Sub-agents' logs and side calls hold no prompts, and can outlive the session's own log.
 */
function withoutNeedlessStandIns(entries: Entry[]): Entry[] {
  const hasLog = entries.some(({ standIn, subagent, kind }) => !standIn && subagent === null && kind !== 'usage');
  return hasLog ? entries.filter(({ standIn }) => !standIn) : entries;
}

/**
 * A missing fact never overwrites a known one, and neither does one from a weaker or older source. Folders add up, and
 * one that loses its claim to be the project's is still a folder that the session worked in.
 */
export function mergeFacts(known: Facts, incoming: Facts): Facts {
  const merged: Record<string, Claim<unknown> | undefined> = { ...known };
  for (const [name, claim] of Object.entries<Claim<unknown> | undefined>({ ...incoming })) {
    const held = merged[name];
    if (claim && (!held || compareRanks(claim.rank, held.rank) >= 0)) merged[name] = claim;
  }
  const folders = foldersOf(incoming);
  return folders.length === 0 ? merged : withFolders(merged, [...foldersOf(known), ...folders]);
}

/**
 * The result follows the incoming order, and each absent entry stays behind the entry that it followed. So a new key
 * lands before the next incoming key that is already archived, else at the end. Between two such keys, what
 * different logs hold is put in time order, so that it does not matter which was read first.
 */
function mergeEntries(archived: readonly Entry[], reading: Session, cleanUnit: string | null): Entry[] {
  const { entries: incoming } = reading;
  const repeats = new Set(reading.repeats);
  const matches = matchEntries(archived, incoming);
  const matched = new Set(matches);
  const leading: Entry[] = [];
  const followers = new Map<Entry, Entry[]>();
  let run = leading;
  for (const entry of archived) {
    if (matched.has(entry)) {
      run = [];
      followers.set(entry, run);
    } else if (!repeats.has(entry.key)) run.push(entry);
  }

  const merged: Entry[] = [];
  let absent = leading;
  let next = 0;
  /** An entry without a time stays with its neighbours. */
  let time = incoming.find((entry) => entry.time !== null)?.time ?? null;
  /** Passes on the absent entries that come before this new one; without one, all of them. */
  const passAbsent = (added?: Entry): void => {
    for (let entry = absent[next]; entry && !(added && ranBefore(added, time, entry)); entry = absent[++next])
      merged.push(withoutSupplier(entry, cleanUnit));
  };
  incoming.forEach((entry, index) => {
    const known = matches[index];
    time = entry.time ?? time;
    passAbsent(known ? undefined : entry);
    merged.push(known ? mergeEntry(withoutSupplier(known, cleanUnit), entry, cleanUnit !== null) : entry);
    if (known) [absent, next] = [followers.get(known) ?? [], 0];
  });
  passAbsent();
  return merged;
}

/** One agent's entries in one log keep its order, whatever its clock did. */
function ranBefore(a: Entry, time: number | null, b: Entry): boolean {
  return time !== null && b.time !== null && time < b.time && (a.subagent !== b.subagent || !shareLog(a, b));
}

function shareLog(a: Entry, b: Entry): boolean {
  return a.suppliers.some((supplier) => b.suppliers.includes(supplier));
}

/** Mends a session whose logs an earlier release put in the order in which it read them. */
export function withLogsInOrder(session: Session): Session {
  const own = session.entries.filter((one) => one.subagent === null && one.time !== null && one.suppliers.length > 0);
  if (!own.some((entry, at) => ranBefore(entry, entry.time, own[at - 1] ?? entry))) return session;
  // What was removed at the source stays with the entry that it followed.
  let log = '';
  const logs = groupBy(session.entries, ({ suppliers }) => (log = suppliers.join(' ') || log));
  const woven = [...logs.values()].reduce<Entry[]>(
    (all, entries) => mergeEntries(all, { ...session, entries }, null),
    [],
  );
  return { ...session, entries: woven };
}

/** For each incoming entry, the archived one that it is a version of. */
function matchEntries(archived: readonly Entry[], incoming: readonly Entry[]): (Entry | undefined)[] {
  const free = new Map(archived.map((entry) => [entry.key, entry]));
  const take = (entry: Entry | undefined): Entry | undefined => (entry && free.delete(entry.key) ? entry : undefined);
  const byKey = incoming.map((entry) => take(free.get(entry.key)));
  // A prompt is keyed by its id in a plain chat and by its text in an agent chat, and a chat can turn from one into the
  // other; Junie's log and state file differ in the same way. Two aliases never match each other: two prompts with ids
  // of their own are two turns, whatever they say.
  const byAlias = groupBy(archived, ({ alias }) => alias);
  return incoming.map((entry, index) => {
    if (byKey[index]) return byKey[index];
    const namesakes = [free.get(entry.alias ?? ''), ...(byAlias.get(entry.key)?.toReversed() ?? [])];
    return take(namesakes.find((known) => known && free.has(known.key) && !areTwoSteps(known, entry)));
  });
}

/** Calls whose id is only a counter share it as their alias. A step that has an origin has an exact time. */
function areTwoSteps(a: Entry, b: Entry): boolean {
  return a.kind !== 'prompt' && a.origin !== null && b.origin !== null && a.time !== b.time;
}

function mergeEntry(known: Entry, incoming: Entry, clean: boolean): Entry {
  // A tie is the same update read again, perhaps under other redaction rules, so a clean reading is taken.
  const order = compareRanks(rankOf(incoming), rankOf(known));
  const isCorrection = clean && corrects(incoming, known);
  const winner = order > 0 || (order === 0 && clean) || isCorrection ? incoming : known;
  const times = [known.time, incoming.time].filter((time) => time !== null);
  return {
    ...winner,
    key: known.key,
    origin: winner.origin ?? known.origin ?? incoming.origin,
    subagent: fullerName(winner, winner === known ? incoming : known),
    doneBy: winner.doneBy ?? known.doneBy,
    copyOf: known.copyOf,
    alias: known.alias === null ? null : (incoming.alias ?? known.alias),
    time: (isCorrection ? incoming.time : null) ?? (times.length > 0 ? Math.min(...times) : null),
    suppliers: [...new Set([...known.suppliers, ...incoming.suppliers])].sort(),
  };
}

/** A later reader that has read as far knows better, even when a step began or that it is still running. */
function corrects({ revision: later }: Entry, { revision: earlier }: Entry): boolean {
  const isAsFar = compareRanks([later.time ?? 0, later.ordinal], [earlier.time ?? 0, earlier.ordinal]) >= 0;
  return later.reader > earlier.reader && isAsFar;
}

/** A sub-agent's log can outlive the file that told its type or its job, and then gives only a part of its name. */
function fullerName({ subagent, revision }: Entry, other: Entry): string | null {
  const isPart = subagent !== null && revision.reader === other.revision.reader && other.subagent?.includes(subagent);
  return isPart ? other.subagent : subagent;
}

function withoutSupplier(entry: Entry, unit: string | null): Entry {
  if (unit === null || !entry.suppliers.includes(unit)) return entry;
  return { ...entry, suppliers: entry.suppliers.filter((supplier) => supplier !== unit) };
}

function rankOf({ status, revision }: Entry): number[] {
  return [Number(status !== 'running'), revision.time ?? 0, revision.ordinal, revision.reader, revision.size];
}

function compareRanks(a: readonly number[], b: readonly number[]): number {
  for (let n = 0; n < Math.max(a.length, b.length); n++) {
    const difference = (a[n] ?? 0) - (b[n] ?? 0);
    if (difference !== 0) return difference;
  }
  return 0;
}
