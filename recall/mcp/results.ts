import { NOTHING_FOUND, runRecord, searchNotes } from '../../display/findings.js';
import { fixStory } from '../../display/fix-story.js';
import { describeBlamed, lineIgnored, requestWords } from '../../display/why.js';
import type { RestrictedArchive } from '../../library/archive/archive.js';
import type { WhyOptions } from '../../library/archive/options.js';
import { warnOnce } from '../../library/warn-once.js';
import { hasTraits } from '../../pipeline/kinds.js';
import { isAbsolute } from '../../pipeline/paths/logged-paths.js';
import type { FixStep } from '../../query/commands/results.js';
import type { FilterOptions } from '../../query/filter-options.js';
import { linesNamed } from '../../query/sessions/file-match.js';
import type { SessionLabel } from '../../query/sessions/results.js';
import { answerLine, cite, code, exchangeAt, outcomeSentence, remedyOf } from '../cite.js';
import { clip, excerpt, listed } from '../frame.js';
import type { Answer } from './pages.js';

// The limits do not depend on the page, so that every page is cut from the same list.
const RESULTS = 20;
const FIXES = 6;
const DIFFS_A_FIX = 2;

const FOUND_BY = {
  correction: 'Found by a correction of the spelling.',
  meaning: 'Found by meaning: it has none of the words.',
  id: 'Found by its id.',
} as const;

export async function recall(archive: RestrictedArchive, q: string, filter: FilterOptions): Promise<Answer> {
  if (q === '') {
    const { sessions } = await archive.list({ ...filter, limit: RESULTS });
    const blocks = sessions.map((session) => item(session, session.updated_at, []));
    return { subject: 'Latest sessions', blocks, otherwise: `${NOTHING_FOUND.sessions}.` };
  }
  const result = await archive.search(q, { ...filter, limit: RESULTS, onWarning: warnOnce });
  const { hits, total, suggestion, corrected } = result;
  const outlines = await archive.outlines({ hits, limit: RESULTS });
  const blocks = hits.map((hit) => {
    const outline = outlines.find(({ session_id }) => session_id === hit.session_id);
    const matches = hit.matches.slice(0, hit.partial ? 1 : 2);
    const answer = outline && exchangeAt(outline, matches[0]?.seq ?? 0)?.answer;
    const isAnswered = matches.some(({ kind }) => hasTraits(kind, 'answer'));
    return item(hit, hit.updated_at, [
      hit.found_by === 'typed' ? hit.partial && 'Has only some of the words.' : FOUND_BY[hit.found_by],
      ...matches.map(({ kind, entry_id, snippet }) => `${kind} ${entry_id}: ${excerpt(snippet, 260)}`),
      answer && !isAnswered && answerLine(answer, 260),
    ]);
  });
  const subject = `Sessions that match, ${total > hits.length ? `the best ${hits.length} of ${total}` : 'best first'}`;
  const advice = suggestion === null ? 'Try fewer or other words.' : `Try "${excerpt(suggestion, 200)}".`;
  const notes =
    corrected !== null
      ? [`A word may be misspelt, so "${excerpt(corrected, 200)}" was searched for too.`]
      : suggestion !== null
        ? [`A word may be misspelt. ${advice}`]
        : searchNotes(result);
  return {
    subject,
    blocks: blocks.length > 0 ? [...notes, ...blocks] : [],
    otherwise: `${NOTHING_FOUND.sessions}. ${advice}`,
  };
}

export async function how(archive: RestrictedArchive, q: string, filter: FilterOptions): Promise<Answer> {
  const { commands } = await archive.how(q, { ...filter, limit: RESULTS });
  const blocks = commands.map((found) => {
    const { command, directory } = found;
    const where = directory === null ? '' : ` in ${excerpt(directory, 150)}`;
    return `- \`${clip(command, 600)}\`${where}: ${runRecord(found)}\n  Last: ${origin(found, found.occurred_at)}`;
  });
  return { subject: 'Commands that worked', blocks, otherwise: `${NOTHING_FOUND.how}.` };
}

export async function fix(archive: RestrictedArchive, q: string, filter: FilterOptions): Promise<Answer> {
  const { fixes } = await archive.fix(q, { ...filter, limit: FIXES });
  const blocks = fixes.map((found) => {
    const { lead, answer } = fixStory(found);
    return item(found, found.occurred_at, [
      `${found.partial ? 'Similar error' : 'Error'} ${found.entry_id}: ${excerpt(found.error, 240)}`,
      found.command && `From: ${code(found.command, 160)}`,
      ...remediesOf(lead),
      outcomeSentence(found.outcome, found.rerun?.command ?? null, 160),
      answer && answerLine(answer, 300),
    ]);
  });
  return { subject: 'What followed this error', blocks, otherwise: `${NOTHING_FOUND.fix}.` };
}

export async function blame(archive: RestrictedArchive, q: string, filter: FilterOptions): Promise<Answer> {
  const ofLines = linesNamed(q) && (await archive.blame(q, { ...inRepository(filter), limit: RESULTS }));
  const ignored = ofLines?.line_ignored;
  const sessions = ofLines && !ignored ? ofLines.sessions : await archive.fileHistory(q, { ...filter, limit: RESULTS });
  const blocks = sessions.map((found) =>
    item(found, found.occurred_at, [
      `${describeBlamed(found, listed(found.paths, 200))}, from entry ${found.entry_id}`,
      ...requestWords(found, 2).map(([label, text]) => `${label}: ${excerpt(text, 200)}`),
    ]),
  );
  if (ignored && blocks.length > 0) blocks.unshift(excerpt(lineIgnored(ignored), 400));
  const subject = ofLines && !ignored ? 'Sessions that wrote it' : 'Sessions that touched it, latest first';
  return { subject, blocks, otherwise: `${NOTHING_FOUND.blame('it')}.` };
}

/** A project's folder names the repository. It is no filter, since the work may have been done in another checkout. */
export function inRepository({ project, ...filter }: FilterOptions): WhyOptions {
  return typeof project === 'string' && isAbsolute(project) ? { ...filter, repo: project } : { ...filter, project };
}

function remediesOf(steps: readonly FixStep[]): string[] {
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

export function item(
  session: SessionLabel,
  time: string | null,
  lines: readonly (string | false | null | undefined)[],
): string {
  return [`- ${origin(session, time)}`, ...lines.filter(Boolean)].join('\n  ');
}
