import type { Command } from 'commander';
import { counted, localDay } from '../../library/display/format.js';
import { safeLine } from '../../pipeline/safe-text.js';
import type { SearchHit, SearchMatch, SearchResult } from '../../query/search-result.js';
import { style, terminalWidth } from './output.js';

/** Hits as a person reads them. `ids` has the short id of each session. */
export async function searchLines(
  result: SearchResult,
  ids: ReadonlyMap<string, string>,
  command: Command,
): Promise<string[]> {
  const { hits, total } = result;
  const idOf = (hit: SearchHit): string => safeLine(ids.get(hit.session_id) ?? hit.session_id);
  const lines = hits.flatMap((hit) => [
    style.bold(safeLine(hit.title ?? '(untitled)')),
    `  ${[style.cyan(idOf(hit)), localDay(hit.updated_at), safeLine(hit.project ?? ''), hit.partial && style.yellow('partial')].filter(Boolean).join('  ')}`,
    ...hit.matches.map((match) => `  ${style.dim(`#${match.seq} ${match.kind}:`)} ${highlighted(match)}`),
    '',
  ]);
  const count = `${hits.length < total ? `${hits.length} of ` : ''}${counted(total, 'session')}.`;
  const [best] = hits;
  if (!process.stdout.isTTY || !best) return [...lines, count];

  // Loaded only for a terminal: measuring the width of text takes longer to load than a search takes to run.
  const [{ fit }, { suggestion }, { quote }] = await Promise.all([
    import('../../library/display/fit.js'),
    import('../invocation.js'),
    import('shlex'),
  ]);
  const from = best.matches[0] ? ` --from ${best.matches[0].seq}` : '';
  const next = `Read the first: ${suggestion(command, `show ${quote(idOf(best))}${from}`)}`;
  return [...lines.map((line) => fit(line, terminalWidth())), style.dim(`${count} ${next}`)];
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
