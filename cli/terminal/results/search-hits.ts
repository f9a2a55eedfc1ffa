import type { Command } from 'commander';
import { hitMarks } from '../../../display/findings.js';
import { counted } from '../../../display/format.js';
import { titleOf } from '../../../display/session-label.js';
import type { SearchHit, SearchResult } from '../../../query/search-result.js';
import type { SearchMatch } from '../../../search/match.js';
import { style, terminalWidth } from '../output.js';
import { fitted } from './heading.js';
import { placeOf, readFirstHint, type ShortIds } from './place.js';

/** Hits as a person reads them. */
export function searchLines(result: SearchResult, ids: ShortIds, command: Command): string[] {
  const { hits, total } = result;
  const lines = hits.flatMap((hit) => [
    style.bold(titleOf(hit)),
    `  ${placeOf({ ...hit, occurred_at: hit.updated_at }, ids)}${marksOf(hit)}`,
    ...hit.matches.map((match) => `  ${style.dim(`#${match.seq} ${match.kind}:`)} ${highlighted(match)}`),
    '',
  ]);
  const count = `${hits.length < total ? `${hits.length} of ` : ''}${counted(total, 'session')}.`;
  const [best] = hits;
  if (!process.stdout.isTTY || !best) return [...lines, count];

  const hint = readFirstHint(command, { ...best, seq: best.matches[0]?.seq }, ids);
  return [...lines.map(fitted), style.dim(`${count} ${hint}`)];
}

function marksOf(hit: SearchHit): string {
  const marks = hitMarks(hit).join(', ');
  return marks && `  ${style.yellow(marks)}`;
}

/** A snippet is safe to print as it is. Its front goes if the terminal would otherwise cut off the first match. */
function highlighted({ snippet, highlights }: SearchMatch): string {
  const lead = Math.floor(terminalWidth() / 4);
  const pieces = highlights.map(([from, to], n) => {
    const before = snippet.slice(highlights[n - 1]?.[1] ?? 0, from);
    const shown =
      n === 0 && from > 2 * lead
        ? `…${before
            .slice(-lead)
            .replace(/^\S*\s/, '')
            .toWellFormed()}`
        : before;
    return shown + style.bold(style.yellow(snippet.slice(from, to)));
  });
  return pieces.join('') + snippet.slice(highlights.at(-1)?.[1] ?? 0);
}
