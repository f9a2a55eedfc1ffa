import { withEllipsis } from '../pipeline/text/ellipsis.js';
import { safeLine } from '../pipeline/text/safe-text.js';
import type { DigestGroup, DigestResult, DigestSession } from '../query/digest/results.js';
import { costNotes, costText } from './cost.js';
import { lineCounts } from './entry-label.js';
import { counted, grouped, localDay, localMinute } from './format.js';
import { codeSpan, plain } from './markdown.js';
import { titleOf } from './session-label.js';

/** How the pieces of a digest are written. Each is given text that is safe and on one line. */
export interface DigestStyle {
  prose(text: string): string;
  code(text: string): string;
  /** Says where to read on. What is passed on has no use for it. */
  place?(step: { readonly session_id: string; readonly seq?: number }): string;
}

export interface DigestSection {
  readonly name: string;
  readonly items: readonly string[];
}

const MOST = { sessions: 15, commits: 40, pull_requests: 20, files: 8, failing: 5 };

export function digestTitle({ from, to }: DigestResult): string {
  const isMidnight = (time: string): boolean => localMinute(time).endsWith(' 00:00');
  const start = from && (isMidnight(from) ? localDay(from) : localMinute(from));
  const end = to && (isMidnight(to) ? localDay(new Date(Date.parse(to) - 1).toISOString()) : localMinute(to));
  if (start && end) return start === end ? `Work on ${start}` : `Work from ${start} to ${end}`;
  return start ? `Work since ${start}` : end ? `Work up to ${end}` : 'Work';
}

/** What to say of a digest without groups. */
export function noWork(digest: DigestResult): string {
  const last = digest.last_active_at && ` The last was on ${localDay(digest.last_active_at)}.`;
  return `No ${digestTitle(digest).toLowerCase()} was found.${last ?? ''}`;
}

export function groupHeading({ project, branch }: DigestGroup, { prose, code }: DigestStyle): string {
  return prose(cut(project ?? 'No project', 80)) + (branch === null ? '' : ` on ${code(cut(branch, 120))}`);
}

/** `2 sessions · 1 commit · 3 files, +10 -2 · ~$1.20` */
export function groupTotals(group: DigestGroup): string {
  const { sessions, commits, files } = group;
  const sum = (field: 'lines_added' | 'lines_removed'): number => files.reduce((all, file) => all + file[field], 0);
  const lines = lineCounts({ lines_added: sum('lines_added'), lines_removed: sum('lines_removed') });
  return [
    counted(sessions.length, 'session'),
    commits.length > 0 && counted(commits.length, 'commit'),
    files.length > 0 && [counted(files.length, 'file'), lines].filter(Boolean).join(', '),
    group.estimated_cost_usd !== null && costText(group),
  ]
    .filter(Boolean)
    .join(' · ');
}

/** Those that have something to say. */
export function groupSections(group: DigestGroup, { prose, code, place }: DigestStyle): DigestSection[] {
  const section = <Field extends keyof typeof MOST>(
    name: string,
    field: Field,
    words: (item: DigestGroup[Field][number]) => (string | false | null | undefined)[],
  ): DigestSection => {
    const all: readonly DigestGroup[Field][number][] = group[field];
    // Saying that one is left out takes the room of the item itself.
    const cutOff = all.length > MOST[field] + 1 ? all.length - MOST[field] : 0;
    const isRanked = field === 'files' || field === 'failing';
    const shown = isRanked ? all.slice(0, all.length - cutOff) : all.slice(cutOff);
    const items = new Set(shown.map((item) => words(item).filter(Boolean).join(' ')));
    if (cutOff > 0) items.add(`and ${grouped(cutOff)} ${isRanked ? 'more' : 'earlier'}`);
    return { name, items: [...items] };
  };
  return [
    section('Pull requests', 'pull_requests', ({ title, url }) => [title && prose(cut(title, 160)), safeLine(url)]),
    section('Commits', 'commits', ({ commit, subject }) => [code(commit.slice(0, 10)), prose(cut(subject, 160))]),
    section('Sessions', 'sessions', (session) => [prose(topicOf(session, group)), place?.(session)]),
    section('Files', 'files', (file) => [code(cut(file.path, 160)), lineCounts(file)]),
    section('Still failing', 'failing', (run) => [
      code(cut(run.command, 120)) + (run.error ? `: ${code(cut(run.error, 160))}` : ''),
      run.before_last_edit && '(not run since the last edit)',
      place?.(run),
    ]),
  ].filter(({ items }) => items.length > 0);
}

/** Commits say best how a session went on. Without them, its request does. */
function topicOf({ session_id, title, asked }: DigestSession, { commits }: DigestGroup): string {
  const name = titleOf({ title });
  if (asked === null) return cut(name, 120);
  const hasCommit = commits.some((commit) => commit.session_id === session_id);
  return hasCommit ? `${cut(name, 120)} (continued)` : `${cut(name, 60)} (continued: ${cut(asked, 120)})`;
}

function cut(text: string, most: number): string {
  return withEllipsis(safeLine(text), most);
}

const MARKDOWN: DigestStyle = {
  // At the start of an item, these would open a list of their own.
  prose: (text) => plain(text).replace(/^(\d*)([-+.)])/, '$1\\$2'),
  code: codeSpan,
};

/** For a stand-up, or as a pull request's description. */
export function digestMarkdown(digest: DigestResult): string {
  const groups = digest.groups.flatMap((group) => [
    `## ${groupHeading(group, MARKDOWN)}`,
    plain(groupTotals(group)),
    ...groupSections(group, MARKDOWN).map(({ name, items }) =>
      [`**${name}**\n`, ...items.map((item) => `- ${item}`)].join('\n'),
    ),
  ]);
  const title = (digest.from ?? digest.to) ? [`# ${digestTitle(digest)}`] : [];
  return [...title, ...groups, ...costNotes(digest.groups, digest).map(plain)].join('\n\n');
}
