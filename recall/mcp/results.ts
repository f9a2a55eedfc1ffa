import type { RestrictedArchive } from '../../library/archive/archive.js';
import type { Fix } from '../../query/commands/results.js';
import type { FilterOptions } from '../../query/filter-options.js';
import type { SessionLabel } from '../../query/sessions/results.js';
import { cite, code, exchangeAt, outcomeSentence, remedyOf } from '../cite.js';
import { clip, excerpt, listed } from '../frame.js';
import type { Answer } from './pages.js';

// The limits do not depend on the page, so that every page is cut from the same list.
const RESULTS = 20;
const FIXES = 6;
const DIFFS_A_FIX = 2;

export async function recall(archive: RestrictedArchive, q: string, filter: FilterOptions): Promise<Answer> {
  if (q === '') {
    const { sessions } = await archive.list({ ...filter, limit: RESULTS });
    const blocks = sessions.map((session) => item(session, session.updated_at, []));
    return { subject: 'Latest sessions', blocks, otherwise: 'There are no sessions.' };
  }
  const { hits, total, total_as_typed, suggestion, corrected } = await archive.search(q, { ...filter, limit: RESULTS });
  const outlines = await archive.outlines({ hits, limit: RESULTS });
  const blocks = hits.map((hit) => {
    const outline = outlines.find(({ session_id }) => session_id === hit.session_id);
    const matches = hit.matches.slice(0, hit.partial ? 1 : 2);
    const answer = outline && exchangeAt(outline, matches[0]?.seq ?? 0)?.answer;
    const isAnswered = matches.some(({ kind }) => kind === 'answer' || kind === 'result');
    return item(hit, hit.updated_at, [
      hit.partial && 'Has only some of the words.',
      ...matches.map(({ kind, entry_id, snippet }) => `${kind} ${entry_id}: ${excerpt(snippet, 260)}`),
      answer && !isAnswered && `Answer: ${excerpt(answer, 260)}`,
    ]);
  });
  const subject = `Sessions that match, ${total > hits.length ? `the best ${hits.length} of ${total}` : 'best first'}`;
  const advice = suggestion === null ? 'Try fewer or other words.' : `Try "${excerpt(suggestion, 200)}".`;
  if (corrected !== null && blocks.length > 0)
    blocks.unshift(`A word is in no session, so "${excerpt(corrected, 200)}" was searched for too.`);
  else if (suggestion !== null && blocks.length > 0) blocks.unshift(`A word is in no session. ${advice}`);
  else if (total_as_typed === 0 && blocks.length > 0)
    blocks.unshift('No session matches as typed. These come nearest.');
  return { subject, blocks, otherwise: `No session matches. ${advice}` };
}

export async function how(archive: RestrictedArchive, q: string, filter: FilterOptions): Promise<Answer> {
  const { commands } = await archive.how(q, { ...filter, limit: RESULTS });
  const blocks = commands.map((found) => {
    const { command, directory, worked, confirmed, failed } = found;
    const runs = `worked ${worked}×${confirmed === 0 ? ' (no exit code confirms it)' : ''}, failed ${failed}×`;
    const where = directory === null ? '' : ` in ${excerpt(directory, 150)}`;
    return `- \`${clip(command, 600)}\`${where}: ${runs}\n  Last: ${origin(found, found.occurred_at)}`;
  });
  return { subject: 'Commands that worked', blocks, otherwise: 'No command with those words has worked.' };
}

export async function fix(archive: RestrictedArchive, q: string, filter: FilterOptions): Promise<Answer> {
  const { fixes } = await archive.fix(q, { ...filter, limit: FIXES });
  const blocks = fixes.map((found) =>
    item(found, found.occurred_at, [
      `${found.partial ? 'Similar error' : 'Error'} ${found.entry_id}: ${excerpt(found.error, 240)}`,
      found.command && `From: ${code(found.command, 160)}`,
      ...remediesOf(found),
      outcomeSentence(found.outcome, found.rerun?.command ?? null, 160),
      found.answer && `Answer: ${excerpt(found.answer, 300)}`,
    ]),
  );
  return { subject: 'What followed this error', blocks, otherwise: 'No session met this error and acted on it.' };
}

export async function blame(archive: RestrictedArchive, q: string, filter: FilterOptions): Promise<Answer> {
  const blocks = (await archive.fileHistory(q, { ...filter, limit: RESULTS })).map((found) => {
    const { edits, proposals, lines_added, lines_removed, paths, entry_id, asked } = found;
    const done =
      edits > 0 ? `Changed (+${lines_added} -${lines_removed})` : proposals > 0 ? 'Proposed a patch' : 'Read';
    return item(found, found.occurred_at, [
      `${done} ${entry_id}: ${listed(paths, 200)}`,
      ...asked.slice(0, 2).map((prompt) => `Asked: ${excerpt(prompt, 200)}`),
    ]);
  });
  return { subject: 'Sessions that touched it, latest first', blocks, otherwise: 'No session read or changed it.' };
}

function remediesOf({ steps }: Fix): string[] {
  if (steps.length === 0) return [];
  const remedies = [...new Set(steps.map(({ path, command }) => remedyOf(path, command, 160)))];
  const diffs = steps.flatMap(({ path, diff }) => (diff ? { path, diff } : [])).slice(-DIFFS_A_FIX);
  const changedLines = (diff: string): string => diff.match(/^[-+].*/gm)?.join('\n    ') ?? '';
  return [
    `Next: ${listed(remedies, 400)}`,
    ...diffs.map(({ path, diff }) => `${excerpt(path ?? '', 120)}:\n    ${clip(changedLines(diff), 300)}`),
  ];
}

export function origin(session: SessionLabel, time: string | null): string {
  return cite(session, time) + (session.project === null ? '' : ` in ${excerpt(session.project, 60)}`);
}

function item(
  session: SessionLabel,
  time: string | null,
  lines: readonly (string | false | null | undefined)[],
): string {
  return [`- ${origin(session, time)}`, ...lines.filter(Boolean)].join('\n  ');
}
