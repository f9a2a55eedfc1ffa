import { groupBy } from '../../pipeline/lists.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { type FilterSql, filterSql } from '../filter.js';
import type { Evidence } from '../sessions/results.js';
import { archivePricesDate } from '../stats/cost.js';
import { strangersAmong } from './checkouts.js';
import { type Committer, findCommitters } from './committers.js';
import { draftsOf } from './drafts.js';
import { inFolder, type Whereabouts } from './folder.js';
import { type Credit, creditsOf, DAY, EDITS_REACH, movedInto, namesOf, spanOf } from './match.js';
import type { LineCounts, WhyResult, WhySession } from './results.js';
import { readEdits, readScripts, type Writing } from './steps.js';
import { type Change, rangeTarget, readTarget, type Target } from './target.js';
import { describePart, type Part, readLabels } from './turns.js';

interface Traced {
  readonly change: Change;
  readonly credits: readonly Credit[];
  readonly committer: Committer | undefined;
}

/** Commands cannot be narrowed by file before their text is read, so they are read for a shorter time. */
const SCRIPTS_REACH = 2 * DAY;
/** Nor can the edits of a file whose lines went elsewhere. They are read only where nothing else is found. */
const MOVES_REACH = DAY / 4;
const EVIDENCE: readonly Evidence[] = ['lines', 'hash', 'message'];

/** The sessions that wrote a commit, a range or some lines of a repository. */
export function findWhy(where: Whereabouts, typed: string, limit: number): Promise<WhyResult> {
  return inFolder(where, (folder) => whyIn(folder, where, typed, limit));
}

async function whyIn(folder: string, { db, filter }: Whereabouts, typed: string, limit: number): Promise<WhyResult> {
  const sql = await filterSql(db, filter);
  let target = await readTarget(typed, folder);
  let traced = await trace(db, sql, target);
  const [first] = traced;
  if (target.kind === 'commit' && first?.change.commit?.isMerge && !first.committer) {
    const { hash } = first.change.commit;
    target = await rangeTarget(target.root, `${hash}^..${hash}`);
    traced = await trace(db, sql, target);
  }

  const parts = partsOf(traced);
  const labels = await readLabels(
    db,
    parts.map(({ sessionNo }) => sessionNo),
  );
  const sessions: WhySession[] = [];
  for (const part of parts.slice(0, limit)) {
    const label = labels.get(part.sessionNo);
    if (label) sessions.push(await describePart(db, label, part));
  }
  const commits = traced.flatMap((one) => {
    if (!one.change.commit) return [];
    const { hash, subject, authored } = one.change.commit;
    const session_ids = partsOf([one]).flatMap(({ sessionNo }) => labels.get(sessionNo)?.session_id ?? []);
    return { commit: hash, subject, authored_at: new Date(authored).toISOString(), ...count(one.credits), session_ids };
  });
  const credits = traced.flatMap((one) => one.credits);
  const open = credits.filter(({ writing }) => !writing);
  const unmatched = [...groupBy(open, ({ path }) => path)]
    .map(([path, own]) => ({ path, lines: own.length }))
    .sort((a, b) => b.lines - a.lines);
  const found = { commits, sessions, more: parts.length > limit, unmatched };
  return { target: typed, kind: target.kind, ...count(credits), ...found, ...(await archivePricesDate(db, sessions)) };
}

async function trace(db: Database, sql: FilterSql, { root, changes }: Target): Promise<Traced[]> {
  const commits = changes.flatMap(({ commit }) => commit ?? []);
  const files = changes.flatMap<{ path: string }>(({ files, wanted }) =>
    wanted ? [...wanted, ...files.filter(({ path }) => wanted.some((line) => line.path === path))] : files,
  );
  const reach = (some: readonly Change[], time: number) => some.map((change) => spanOf(change, time));
  const [edits, committers] = await Promise.all([
    readEdits(db, sql, [...new Set(files.flatMap(namesOf))], reach(changes, EDITS_REACH)),
    findCommitters(db, sql, commits),
  ]);
  const match = (writings: readonly Writing[]): Traced[] => {
    const byName = groupBy(writings, ({ name }) => name);
    return changes.map((change) => {
      const committer = change.commit ? committers.get(change.commit) : undefined;
      return { change, committer, credits: creditsOf(change, byName, committer?.session_no) };
    });
  };
  let writings = edits;
  let traced = match(writings);

  const open = traced.filter(({ credits }) => credits.some(({ writing }) => !writing));
  const names = open.flatMap(({ credits }) => credits.filter(({ writing }) => !writing).flatMap(namesOf));
  const unexplained = open.map(({ change }) => change);
  const unclaimed = open
    .filter(({ change, credits }) => change.commit && credits.every(({ writing }) => !writing))
    .map(({ change }) => change);
  const orphans = unclaimed.flatMap(({ files }) => files);
  const [scripts, recent, drafts] = await Promise.all([
    readScripts(db, sql, [...new Set(names)], reach(unexplained, SCRIPTS_REACH)),
    readEdits(db, sql, null, reach(unclaimed, MOVES_REACH)),
    draftsOf(db, sql, orphans, reach(unclaimed, MOVES_REACH)),
  ]);
  const moved = [...orphans.flatMap((file) => movedInto(file, recent)), ...drafts];
  if (scripts.length + moved.length > 0) {
    writings = [...writings, ...scripts, ...moved];
    traced = match(writings);
  }

  const credits = traced.flatMap((one) => one.credits);
  const strangers = await strangersAmong(db, root, commits.at(-1)?.hash ?? null, credits);
  for (const { session_no } of committers.values()) strangers.delete(session_no);
  if (strangers.size > 0) traced = match(writings.filter(({ session_no }) => !strangers.has(session_no)));
  return traced.map(shownOf);
}

/** Without what the filter leaves out. Whoever committed a line is named only if no edit explains it. */
function shownOf({ change, credits, committer }: Traced): Traced {
  const writers = new Set(credits.flatMap(({ writing }) => writing?.session_no ?? []));
  const isBeside = change.wanted && writers.size > 0 && !writers.has(committer?.session_no ?? -1);
  return {
    change,
    credits: credits.map((credit) => (credit.writing?.shown ? credit : { ...credit, writing: undefined })),
    committer: committer?.shown && !isBeside ? committer : undefined,
  };
}

function partsOf(traced: readonly Traced[]): Part[] {
  const written = traced.flatMap(({ credits }) =>
    credits.flatMap(({ writing, path }) => (writing ? { step: writing, path, evidence: EVIDENCE.slice(0, 1) } : [])),
  );
  const committed = traced.flatMap(({ committer }) =>
    committer ? { step: committer, path: null, evidence: committer.evidence } : [],
  );
  return [...groupBy([...written, ...committed], ({ step }) => step.session_no)]
    .map(([sessionNo, all]) => {
      const lines = all.filter(({ path }) => path !== null);
      const evidence = EVIDENCE.filter((kind) => all.some((mark) => mark.evidence.includes(kind)));
      return { sessionNo, evidence, lines: lines.length, marks: lines.length > 0 ? lines : all };
    })
    .sort((a, b) => b.lines - a.lines || b.evidence.length - a.evidence.length || a.sessionNo - b.sessionNo);
}

function count(credits: readonly Credit[]): LineCounts {
  return { lines: credits.length, lines_matched: credits.filter(({ writing }) => writing).length };
}
