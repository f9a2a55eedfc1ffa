import { commitName, describePart, describeShare, inTellingOrder, mainTurns, turnWords } from '../../display/why.js';
import type { RestrictedArchive } from '../../library/archive/archive.js';
import type { FilterOptions } from '../../query/filter-options.js';
import { excerpt, listed } from '../frame.js';
import type { Answer } from './pages.js';
import { inRepository, item } from './results.js';

const TURNS = 3;

export async function why(archive: RestrictedArchive, q: string, filter: FilterOptions): Promise<Answer> {
  const result = await archive.why(q, inRepository(filter));
  const blocks = inTellingOrder(result).map((session) => {
    const commits = result.commits.filter(({ session_ids }) => session_ids.includes(session.session_id));
    return item(session, session.turns[0]?.occurred_at ?? null, [
      describePart(session),
      commits.length > 0 && `In: ${listed(commits.map(commitName), 300)}`,
      ...mainTurns(session, TURNS).flatMap((turn, n, turns) => [
        `Entry ${turn.entry_id}: ${listed(turn.paths, 120) || 'the commit'}`,
        ...turnWords(turn, turns[n - 1]).map(([label, text]) => `${label}: ${excerpt(text, 200)}`),
      ]),
    ]);
  });
  return {
    subject: 'Sessions that wrote it',
    blocks: blocks.length > 0 ? [...describeShare(result).map((note) => excerpt(note, 400)), ...blocks] : [],
    otherwise: 'No session is known to have written it.',
  };
}
