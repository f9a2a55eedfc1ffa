import type { Entry, Session } from '../model.js';
import { projectPath } from '../paths/logged-paths.js';
import { type Project, projectOf } from '../projects/projects.js';
import { openingOf, titleBeside } from '../text/opening.js';

/** An entry with all that follows from its place in the session. */
export interface PlacedEntry {
  readonly entry: Entry;
  /** Position among all entries, model calls included. */
  readonly place: number;
  /** Position among the public entries; null for a model call, and for a copy of another session's work. */
  readonly seq: number | null;
  /** Prompts so far, this one included. */
  readonly turn: number;
  readonly occurredAt: number | null;
  readonly path: string | null;
}

export interface Layout {
  readonly rows: readonly PlacedEntry[];
  readonly project: Project;
  readonly model: string | null;
  /** As the store names it, or else the session that did the last of the copied work. */
  readonly forkedFrom: string | null;
  /** The store's, unless it names no subject. */
  readonly title: string | null;
  /** The first words that say what the session is about, which stand in for a missing title. */
  readonly opening: string | null;
  readonly entryCount: number;
  readonly startedAt: number | null;
  readonly updatedAt: number | null;
}

/** Derives order, turns, times and paths from a merged session. They are never merged themselves, so they cannot drift. */
export function layOut({ facts, entries }: Session): Layout {
  const project = projectOf(facts);
  const own = entries.filter((entry) => entry.copyOf === null);
  const exact = span(own.map((entry) => (entry.kind === 'usage' ? null : entry.time)));
  const stated = facts.startedAt?.value ?? null;
  // A log can start without times and go on with them, and then its first time is not its start.
  const startsUntimed = own.find((entry) => entry.kind !== 'usage')?.time === null;
  const start = startsUntimed ? span([stated, exact.first]).first : (exact.first ?? stated);
  let entryCount = 0;
  let turn = 0;
  const rows = entries.map((entry, place): PlacedEntry => {
    if (entry.kind === 'prompt' && entry.copyOf === null) turn++;
    const occurredAt = entry.time ?? (start === null ? null : start + entryCount);
    const seq = entry.kind === 'usage' || entry.copyOf !== null ? null : entryCount++;
    return { entry, place, seq, turn, occurredAt, path: entry.path && projectPath(entry.path, project.dir) };
  });
  const times = rows.map((row) => (row.seq === null ? null : row.occurredAt));
  const opening = openingOf(own);
  return {
    rows,
    project,
    model: facts.model?.value ?? mainModel(own.filter(({ subagent }) => subagent === null)) ?? mainModel(own),
    forkedFrom: facts.forkedFrom?.value ?? entries.findLast(({ origin, copyOf }) => origin && copyOf)?.copyOf ?? null,
    title: titleBeside(facts.title?.value, opening),
    opening,
    entryCount,
    startedAt: start,
    // A chat has no exact times, so its `modifiedAt` always counts. Where a log has times, they are more exact.
    updatedAt: span([...times, exact.first === null ? (facts.modifiedAt?.value ?? null) : null]).last,
  };
}

function span(times: readonly (number | null)[]): { first: number | null; last: number | null } {
  let first: number | null = null;
  let last: number | null = null;
  for (const time of times) {
    if (time === null) continue;
    first = Math.min(first ?? time, time);
    last = Math.max(last ?? time, time);
  }
  return { first, last };
}

/** Several models can serve one task. The one that was given the most tokens did the work; the others assist. */
function mainModel(entries: readonly Entry[]): string | null {
  const tokens = new Map<string, number>();
  for (const { usage } of entries) {
    if (!usage?.model) continue;
    const given = (usage.inputTokens ?? 0) + (usage.cacheReadTokens ?? 0) + (usage.cacheWriteTokens ?? 0);
    tokens.set(usage.model, (tokens.get(usage.model) ?? 0) + given);
  }
  return [...tokens].sort((a, b) => b[1] - a[1])[0]?.[0] ?? null;
}
