// What `search`, `how`, `fix` and `blame` say of their results. Stored text in it is for the caller to make safe.
import { hasTraits } from '../pipeline/kinds.js';
import type { Fix, FixOutcome, WorkingCommand } from '../query/commands/results.js';
import type { SearchHit, SearchResult } from '../query/search-result.js';
import type { FileHistory } from '../query/sessions/results.js';
import type { UnknownProject } from '../query/sessions/unknown-projects.js';
import { changeName, lineCounts } from './entry-label.js';
import { counted, grouped } from './format.js';

/** These have no full stop, so that each can be a heading too. */
export const NOTHING_FOUND = {
  sessions: 'No session matches',
  how: 'No command with these words has worked',
  fix: 'No session shows a fix for this error',
  blame: (path: string) => `No session read or changed ${path}`,
} as const;

/** `otherwise` is the advice where no project has a name like it. */
export function describeUnknownProject({ selector, near }: UnknownProject, otherwise: string): string {
  return `No session belongs to the project "${selector}". ${near === undefined ? otherwise : `Did you mean "${near}"?`}`;
}

/** The other spellings of a query: the one with the clear corrections, and the one that has the doubtful ones too. */
export function otherQueries({ corrected, suggestion }: SearchResult): { lead: string; query: string }[] {
  return [
    ...(corrected === null ? [] : [{ lead: 'Also searched for', query: corrected }]),
    ...(suggestion === null || suggestion === corrected ? [] : [{ lead: 'Did you mean', query: suggestion }]),
  ];
}

const FOUND_BY: Readonly<Record<SearchHit['found_by'], string | false>> = {
  typed: false,
  correction: 'found by a correction',
  meaning: 'found by meaning',
  id: 'found by its id',
};

/** How a hit differs from one that has every word as typed. One by meaning has none, which says more than `partial`. */
export function hitMarks({ partial, found_by }: Pick<SearchHit, 'partial' | 'found_by'>): string[] {
  return [partial && found_by !== 'meaning' && 'partial', FOUND_BY[found_by]].filter((mark) => mark !== false);
}

/** How the hits differ from what was asked for. */
export function searchNotes(result: SearchResult): string[] {
  const { total, total_as_typed, corrected } = result;
  const missed = total === 0 ? '.' : ` as typed.${corrected === null ? ' These come nearest.' : ''}`;
  return [
    ...(total_as_typed === 0 ? [NOTHING_FOUND.sessions + missed] : []),
    ...otherQueries(result).map(({ lead, query }) => `${lead}: ${query}`),
  ];
}

/** `worked 3×, failed 1×`. */
export function runRecord({ worked, confirmed, failed }: WorkingCommand): string {
  const doubt = worked > confirmed ? ` (${grouped(worked - confirmed)} without an exit code of its own)` : '';
  return `worked ${grouped(worked)}×${doubt}${failed > 0 ? `, failed ${grouped(failed)}×` : ''}`;
}

export function errorName({ partial, kind }: Pick<Fix, 'partial' | 'kind'>): string {
  return `${partial ? 'A similar' : 'The'} error${hasTraits(kind, 'person') ? ', as you pasted it' : ''}`;
}

/** What came of the steps that followed an error. */
export const FIX_OUTCOMES: Readonly<Record<FixOutcome, string>> = {
  passed: 'Then it was gone',
  changed: 'Then it failed in another way',
  untested: 'No later run shows whether that helped',
};

/** What a session did with the files, given as one phrase: `Edited db/Pool.kt (2 edits, +3 -1, 1 read)`. */
export function describeFileWork(history: FileHistory, files: string): string {
  const { edits, proposals, reads, changes } = history;
  const unchanged = proposals > 0 ? 'Proposed a change to' : 'Read';
  const verb = edits === 0 ? unchanged : changeName(changes.length === 1 ? (changes[0] ?? null) : null);
  const counts = [
    edits > 0 && counted(edits, 'edit'),
    lineCounts(history),
    proposals > 0 && counted(proposals, 'proposal'),
    reads > 0 && counted(reads, 'read'),
  ];
  return `${verb} ${files} (${counts.filter(Boolean).join(', ')})`;
}
